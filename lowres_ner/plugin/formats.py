"""File formats for corpora, and extractors for the text of other files."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from lowres_ner.plugin.language import Language
from lowres_ner.text import Document


@dataclass(frozen=True)
class Format:
    name: str


@dataclass(frozen=True)
class TextExtractor:
    """Turns a file with one of these suffixes (".pdf") into documents that keep their file and page."""

    name: str
    suffixes: tuple[str, ...]
    extract: Callable[[Path, Language], Iterator[Document]]
