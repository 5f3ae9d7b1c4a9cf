"""File formats for corpora."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from lowres_ner.errors import UsageError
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

    `options` names the keys that may follow its name, as in "conll:tag=4". `in_folder` gives the files to read if
    a folder is one corpus in this format. `from_object` reads data in memory, or gives None for another kind.
    A `binary` format's `match` looks at bytes, and is asked before the file is taken for text.
    If the format fixes each record's part, as `meta["part"]`, then `parts` tells which of "train", "valid" and
    "test" a file holds, and gives none for a file in another format.

    To be written it needs one of four: `lines`, the text of one document, which can be appended to a file;
    `write`, the pieces of a whole file; `write_bytes`, a whole binary file; or `files`, the names and texts of a
    folder's files. `suffix` ends the name of a file that is written.
    """

    name: str
    description: str = ""
    suffix: str = ""
    match: Callable[[InputFile], Match] | None = None
    read: Callable[[InputFile], Iterator[Document]] | None = None
    lines: Callable[[Document, Output], str] | None = None
    write: Callable[[Iterable[Document], Output], Iterator[str]] | None = None
    files: Callable[[Iterable[Document], Output], Iterator[tuple[str, str]]] | None = None
    write_bytes: Callable[[Iterable[Document], Output], bytes] | None = None
    binary: bool = False
    options: tuple[str, ...] = ()
    in_folder: Callable[[Path, Report], list[Path]] | None = None
    from_object: Callable[[object, InputFile], Iterator[Document] | None] | None = None
    parts: Callable[[Path], Sequence[str]] | None = None

    @property
    def writable(self) -> bool:
        return bool(self.lines or self.write or self.write_bytes or self.files)

    def reader(self, options: str = "") -> Callable[[InputFile], Iterator[Document]]:
        """`read` with these options, which are written "token=2,tag=4"."""
        if (read := self.read) is None:
            raise UsageError(f'the format "{self.name}" can be written, but not read.')
        chosen = {}
        for option in filter(None, options.split(",")):
            key, _, value = map(str.strip, option.partition("="))
            if key not in self.options or not value:
                known = ", ".join(f"{name}=..." for name in self.options) or "none"
                raise UsageError(f'{quote(option)} is no option of the format "{self.name}". It takes: {known}.')
            chosen[key] = value

        def read_with_options(file: InputFile) -> Iterator[Document]:
            file.options = chosen
            return read(file)

        return read_with_options

    def encoded(self, documents: Iterable[Document], output: Output) -> Iterator[bytes]:
        """The bytes of one file, piece by piece, for any format that is not a folder."""
        if self.write_bytes:
            yield self.write_bytes(documents, output)
        elif self.write:
            yield from map(str.encode, self.write(documents, output))
        elif self.lines:
            yield from (self.lines(document, output).encode() for document in documents)


def best_format(formats: Iterable[Format], file: InputFile, at_least: Match) -> Format | None:
    """The format that fits the file best, if one fits well enough. Of two that fit alike, the earlier."""
    best, chosen = Match.NO, None
    for candidate in sorted(formats, key=lambda format: not format.binary):
        if candidate.match and candidate.read and (fit := candidate.match(file)) > best:
            best, chosen = fit, candidate
            if best == Match.EXACT:
                break
    return chosen if best >= at_least else None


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
