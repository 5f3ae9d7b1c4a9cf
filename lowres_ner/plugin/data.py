"""Named data sets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from lowres_ner.plugin.language import Language
from lowres_ner.text import Document


@dataclass(frozen=True)
class SourceCorpus:
    """Labelled documents in another language, to learn from beside the corpus itself. They are never scored."""

    name: str
    language: Language
    script: str
    documents: Sequence[Document]
    terms: str = ""


@dataclass(frozen=True)
class Splits:
    """A labelled corpus in its three parts. `test` may be empty."""

    train: Sequence[Document]
    valid: Sequence[Document]
    test: Sequence[Document]
    name: str = ""
    terms: str = ""
    schema: str | None = None
    starter: bool = False
    sources: Sequence[SourceCorpus] = ()


@dataclass(frozen=True)
class DataFile:
    """One file at a pinned address. `name` is its name under `$LOWRES_NER_DATA/<data set>/`."""

    name: str
    url: str
    sha256: str


@dataclass(frozen=True)
class Dataset:
    """A corpus that `--data` can name: files to download, or a function that generates it.

    The keys of `files` are "train", "valid" and "test", or "all" for one file that is to be split.
    """

    name: str
    language: str
    description: str
    terms: str
    files: Mapping[str, DataFile] = field(default_factory=dict)
    generate: Callable[[], Splits] | None = None
    schema: str | None = None
