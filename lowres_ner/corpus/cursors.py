"""The source of a tagging job: its documents in order, each with the cursor from which a killed job goes on."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import Inputs, OnError, list_files, read_inputs
from lowres_ner.errors import UsageError
from lowres_ner.files import StrPath, digest
from lowres_ner.plugin import Language, record
from lowres_ner.text import Document


@dataclass(frozen=True)
class InputCursor:
    """A point in the input: `done` documents into file number `file`, whose texts have this checksum."""

    file: int = 0
    done: int = 0
    checksum: int = 0


Positioned = tuple[InputCursor, Document]
"""A document with the cursor just past it."""


@dataclass(frozen=True)
class DocumentSource:
    """Files and documents to read in order. None stands for stdin."""

    named: Sequence[StrPath]
    items: Sequence[Path | Document | None]
    language: Language
    format: str | None
    on_error: OnError

    @classmethod
    def of(cls, inputs: Inputs | None, language: Language, format: str | None, on_error: OnError) -> "DocumentSource":
        given: list[StrPath | Document] = [] if inputs is None else listed(inputs)
        named = [item for item in given if not isinstance(item, Document)]
        items: list[Path | Document | None] = [None] if inputs is None else []
        for _, run in groupby(given, lambda item: isinstance(item, Document)):
            alike = list(run)
            items += [item for item in alike if isinstance(item, Document)]
            items += list_files([item for item in alike if not isinstance(item, Document)], on_error)
        return cls(named, items, language, format, on_error)

    @property
    def is_stdin(self) -> bool:
        return len(self.items) == 1 and self.items[0] is None

    def identity(self) -> str:
        """A hash that changes when an input does. What stdin and pipes carry is checked as it is read."""
        return digest(_identity(item) for item in self.items if item is not None)

    def after(self, start: InputCursor) -> Iterator[Positioned]:
        """The documents that follow the cursor."""
        for number in range(start.file, len(self.items)):
            skip, done, checksum = start.done if number == start.file else 0, 0, 0
            for document in read_inputs(self.items[number], self.language, format=self.format, on_error=self.on_error):
                done, checksum = done + 1, zlib.crc32(document.text.encode(errors="surrogatepass"), checksum)
                if done == skip and checksum != start.checksum:
                    break
                if done > skip:
                    yield InputCursor(number, done, checksum), document
            if done < skip or (done == skip and skip and checksum != start.checksum):
                raise UsageError(
                    "this input is not what the unfinished job had read. Give it the same input, or delete the "
                    ".unfinished folder beside --out."
                )


def _identity(item: Path | Document) -> object:
    if isinstance(item, Document):
        return repr(record(item))
    if not item.is_file():
        return str(item)
    status = item.stat()
    return [str(item.resolve()), status.st_size, status.st_mtime_ns]
