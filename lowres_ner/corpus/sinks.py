"""Where a tagging job's documents go: straight to a stream, or through a resumable output to a file or folder."""

import logging
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from lowres_ner import cluster
from lowres_ner.corpus.cursors import InputCursor, Positioned
from lowres_ner.corpus.reading import read
from lowres_ner.corpus.resuming import ResumableOutput
from lowres_ner.corpus.writing import fill, open_output, write
from lowres_ner.errors import LowresNerError
from lowres_ner.files import discard, is_stream, remove
from lowres_ner.plugin import Format, Language, Output, Schema
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")


@dataclass
class ErrorLog:
    """Takes a job's errors, and logs each once, also when a resumed job meets it again."""

    messages: dict[str, None] = field(default_factory=dict)

    def __call__(self, error: LowresNerError | str) -> None:
        if str(error) not in self.messages and cluster.rank() == 0:
            log.error("%s", error)
        self.messages[str(error)] = None


@dataclass(frozen=True)
class Destination:
    """Where and how to write. With no `out`, to stdout."""

    out: Path | None
    format: Format
    language: Language
    schema: Schema
    force: bool


class Sink(Protocol):
    @property
    def start(self) -> InputCursor:
        """Where in the input to begin."""

    def write(self, tagged: Iterator[Positioned]) -> int:
        """Write all the documents, and return how many the output has."""


@dataclass
class StreamingSink:
    """Writes each document as it comes."""

    to: Destination
    start: InputCursor = field(default_factory=InputCursor)
    count: int = 0

    def write(self, tagged: Iterator[Positioned]) -> int:
        write(self._counted(tagged), self.to.out, self.to.format.name, language=self.to.language, schema=self.to.schema)
        sys.stdout.flush()
        return self.count

    def _counted(self, tagged: Iterator[Positioned]) -> Iterator[Document]:
        for _, document in tagged:
            self.count += 1
            yield document


@dataclass
class ResumableSink:
    """Gathers the documents in a resumable output, and writes them to the scratch path once all are there."""

    to: Destination
    work: ResumableOutput
    scratch: Path

    @property
    def start(self) -> InputCursor:
        return self.work.progress.cursor

    def write(self, tagged: Iterator[Positioned]) -> int:
        self.work.extend(tagged)
        count = self.work.progress.documents
        if self.work.progress.errors and not count:
            remove(self.scratch)  # Nothing could be read, and an empty file would pass for a result.
        elif self.to.format.name == "jsonl" and self.scratch.suffix != ".gz":
            shutil.copyfile(self.work.path, self.scratch)
        else:
            with logged(each=None) as report:
                documents = read(self.work.path, "jsonl") if count else iter(())
                fill(self.scratch, self.to.format, documents, Output(report, self.to.language, self.to.schema))
        return count


@contextmanager
def open_sink(
    to: Destination, inputs: Sequence[object], models: Sequence[object], job: Mapping[str, object], errors: ErrorLog
) -> Iterator[Sink]:
    """The sink for a destination. An unfinished job there is continued if it had the same `job` identity."""
    if to.out is None or is_stream(to.out):
        yield StreamingSink(to)
        return
    with open_output(to.out, to.format, inputs, models, to.force) as scratch:
        work = ResumableOutput(to.out, job, to.force)
        for message in work.progress.errors:
            errors(message)
        work.progress.errors = errors.messages
        yield ResumableSink(to, work, scratch)
    discard(work.folder)
