"""Text extractors: they read files such as PDFs and Word documents, and may write redacted copies of them."""

import io
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lowres_ner.plugin.language import Language
from lowres_ner.text import Document

HEAD_BYTES = 65_536


@dataclass(frozen=True, slots=True)
class Replacement:
    """A stretch of a document's text that is to be hidden, and the placeholder that stands in its place."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class RedactedText:
    """The text of one extracted document, and its replacements, which are in order and do not overlap."""

    original: str
    replacements: Sequence[Replacement] = ()

    @property
    def text(self) -> str:
        """The text with its replacements made."""
        pieces, done = [], 0
        for replacement in self.replacements:
            pieces += [self.original[done : replacement.start], replacement.text]
            done = replacement.end
        return "".join([*pieces, self.original[done:]])


@dataclass(frozen=True, slots=True)
class Picture:
    """A photo, stamp or signature in a file. `id` is the same whenever that file is read. `preview` is a small PNG."""

    id: str
    page: int | None
    preview: bytes


@dataclass(frozen=True)
class RedactedCopy:
    """How to write a redacted copy that looks like its original. Each function may raise a DataError.

    Attributes:
        suffix: The end of the copy's name.
        write: Gives the copy's bytes from the original's path, its language, one `RedactedText` for each document
            that was extracted from it, and the ids of the pictures to keep. It fails if the file now reads otherwise.
        read_back: Gives all the text that can be found in the bytes of a copy, to be searched for what was hidden.
        pictures: Lists the original's pictures. A copy has only those that are kept.
    """

    suffix: str
    write: Callable[[Path, Language, Sequence[RedactedText], Collection[str]], bytes]
    read_back: Callable[[bytes, Language], str]
    pictures: Callable[[Path, Language], Iterable[Picture]]


@dataclass(frozen=True)
class TextExtractor:
    """Turns a file into documents that hold the text which its reader sees.

    Attributes:
        name: Its name in the registry.
        suffixes: The ends of the names of its files, such as ".pdf".
        extract: Yields the documents, each with its file and its true page number as `source`. `meta["notes"]` lists
            sentences on what was read by OCR or left out. `meta["tables"]` lists tables, each as rows of cells, each
            cell as `[start, end]`. If some pages fail, it yields all the others and then raises one DataError.
        recognises: Tells its kind of file from the first `HEAD_BYTES` bytes, whatever the suffix.
        copy: How to write a redacted copy. Without it, redaction gives plain text.
    """

    name: str
    suffixes: tuple[str, ...]
    extract: Callable[[Path, Language], Iterator[Document]]
    recognises: Callable[[bytes], bool] | None = None
    copy: RedactedCopy | None = None


def extractor_for_content(head: bytes, extractors: Iterable[TextExtractor]) -> TextExtractor | None:
    """The extractor that recognises a file which starts with these bytes."""
    return next((found for found in extractors if found.recognises and found.recognises(head[:HEAD_BYTES])), None)


def extractor_for_file(path: Path, extractors: Iterable[TextExtractor]) -> TextExtractor | None:
    """The extractor that recognises a file's content, or else the one that claims its suffix."""
    extractors = list(extractors)
    try:
        # A pipe cannot be read twice.
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            head = file.read(HEAD_BYTES)
    except OSError:  # Whoever reads the file says why it cannot be opened.
        head = b""
    by_suffix = (found for found in extractors if path.suffix.lower() in found.suffixes)
    return extractor_for_content(head, extractors) or next(by_suffix, None)
