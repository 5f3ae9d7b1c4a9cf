"""File formats for corpora."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from lowres_ner.plugin.findings import Finding, Report, quote
from lowres_ner.plugin.input_file import InputFile
from lowres_ner.plugin.language import Language
from lowres_ner.plugin.schema import Schema
from lowres_ner.text import Document, Span


class Match(IntEnum):
    """How well a file's shape fits a format. The best fit reads it.

    MAYBE is enough where a corpus is expected, but not where the file could as well be plain text.
    EXACT is for a mark that only this format has.
    """

    NO = 0
    MAYBE = 1
    YES = 2
    EXACT = 3


@dataclass(frozen=True)
class Output:
    """What a writer may need. It tells `report` of every span that its format cannot hold."""

    report: Report
    language: Language | None = None
    schema: Schema | None = None

    def lose(self, document: Document, span: Span, why: str) -> None:
        what = f"the {span.label} span {span.start}-{span.end} {quote(span.text)}"
        self.report(Finding("warning", "span-left-out", f"{what} is left out: {why}.", document.source))


@dataclass(frozen=True)
class Format:
    """A file format. To be read it needs `read`, and `match` to be picked without --format.

    To be written it needs one of three: `lines`, the text of one document, which can be appended to a file;
    `write`, the pieces of a whole file; or `files`, the names and texts of a folder's files.
    `suffix` ends the name of a file that is written.
    """

    name: str
    description: str = ""
    suffix: str = ""
    match: Callable[[InputFile], Match] | None = None
    read: Callable[[InputFile], Iterator[Document]] | None = None
    lines: Callable[[Document, Output], str] | None = None
    write: Callable[[Iterable[Document], Output], Iterator[str]] | None = None
    files: Callable[[Iterable[Document], Output], Iterator[tuple[str, str]]] | None = None


def record(document: Document) -> dict[str, Any]:
    """A document as a JSONL record. What it does not have is left out, but for its id."""
    entities = [
        {"start": span.start, "end": span.end, "label": span.label, "text": span.text}
        | ({} if span.score is None else {"score": float(span.score)})
        for span in document.entities
    ]
    fields: dict[str, Any] = {"id": document.id, "text": document.text, "entities": entities}
    if document.meta:
        fields["meta"] = dict(document.meta)
    if source := document.source:
        place = {"file": source.file, "line": source.line, "page": source.page}
        fields["source"] = {key: value for key, value in place.items() if value is not None}
    if document.tokens is not None:
        fields["tokens"] = list(map(list, document.tokens))
    return fields
