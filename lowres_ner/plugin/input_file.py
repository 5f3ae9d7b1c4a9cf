"""The one place where a corpus file's bytes become text, within the stated limits."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin.findings import Finding, Level, Report
from lowres_ner.plugin.language import Language
from lowres_ner.text import Source

MAX_DOCUMENT, MAX_TOKENS = 20_000_000, 5_000_000
MAX_LINE = 100_000_000
MAX_WHOLE_FILE = 500_000_000
MAX_UNPACKED = 2_000_000_000
# Text packs about 5 to 1. A small file may pack as well as it likes.
MAX_PACKING_RATIO, ALWAYS_UNPACKED = 200, 64_000_000
HEAD = 65_536

# Bytes that are not UTF-8 are decoded to surrogates, so that the error can name their line.
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
_NOT_PLAIN = 'this is a PDF, Office or zip file. Save a spreadsheet as CSV UTF-8, or use "lowres-ner extract".'


def check_text(text: str, file: str, line: int) -> None:
    """Refuse text, starting at this line, that was not UTF-8."""
    if found := _NOT_TEXT.search(text):
        raise DataError(
            f"this is not UTF-8 text (found the byte 0x{ord(found[0]) & 0xFF:02X}). Save the file as UTF-8.",
            Source(file, line + text.count("\n", 0, found.start())),
        )


def numbered_lines(stream: IO[str], file: str) -> Iterator[tuple[int, str]]:
    """Lines with their ends. Only CR and LF end one: U+2028 and U+0085 are text."""
    for number, line in enumerate(iter(partial(stream.readline, MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise DataError(f"this line has over {MAX_LINE:,} characters. Split it.", Source(file, number))
        if _NOT_TEXT.search(line):
            check_text(line, file, number)
        yield number, line


def decode(stream: IO[bytes] | gzip.GzipFile) -> io.TextIOWrapper:
    return io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape", newline="")


@dataclass
class InputFile:
    """A file that a format reads, gzipped or not, and the way to say what was found in it.

    Without `labelled`, only the texts are wanted, so unfinished records count too. With `keep_going`, a bad
    record is reported and skipped. With `keep_source`, a record that names its own source keeps it.
    """

    path: Path
    report: Report
    language: Language | None = None
    labelled: bool = True
    keep_going: bool = False
    keep_source: bool = True

    @cached_property
    def name(self) -> str:
        return printable(self.path)

    @property
    def suffix(self) -> str:
        """In lower case, without ".gz"."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def head(self) -> str:
        """The start of the text, from its first line that is not blank, to tell its shape by."""
        with self._open() as stream:
            head = ""
            while not head and (block := stream.read(HEAD)):
                if block.startswith(("PK\x03\x04", "%PDF-")):
                    raise DataError(_NOT_PLAIN, self.name)
                check_text(block, self.name, 1)
                head = block.lstrip("\r\n") if block.strip() else ""
            return head + stream.read(HEAD - len(head))

    @cached_property
    def head_lines(self) -> list[str]:
        lines = re.split("\r\n|\r|\n", self.head)
        return lines[:-1] if len(self.head) == HEAD and len(lines) > 1 else lines

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line with its number and its line end."""
        with self._open() as stream:
            yield from numbered_lines(stream, self.name)

    def text(self, limit: int = MAX_WHOLE_FILE) -> str:
        """The whole text, with its line ends as they are."""
        if self._size > 4 * limit or (self._size > limit and self._length() > limit):
            raise DataError(f"a file read whole may have {limit:,} characters. Split this one.", self.name)
        with self._open() as stream:
            text = stream.read()
        check_text(text, self.name, 1)
        return text

    def document_text(self) -> str:
        """The whole text, where it is to be one document."""
        return self.text(MAX_DOCUMENT)

    @staticmethod
    def check_size(where: Source | None, characters: int = 0, tokens: int = 0) -> None:
        """Refuse a document that is too long. A reader may ask as one grows, before it fills the memory."""
        if characters > MAX_DOCUMENT or tokens > MAX_TOKENS:
            limit = f"{MAX_TOKENS:,} tokens" if tokens > MAX_TOKENS else f"{MAX_DOCUMENT:,} characters"
            fix = "Split it into sentences or shorter texts." if tokens else "Split it."
            raise DataError(f"this document has over {limit}. {fix}", where)

    def at(self, line: int | None) -> Source:
        return Source(self.name, line)

    def say(self, kind: str, message: str, line: int | None = None, level: Level = "warning") -> None:
        """Report something about the labels. Whoever wants only the texts is not troubled with it."""
        if self.labelled:
            self.report(Finding(level, kind, message, self.at(line)))

    def refuse(self, kind: str, message: str, line: int | None) -> None:
        """Stop at a bad record, or with `keep_going` report it and return."""
        if not self.keep_going:
            raise DataError(message, self.at(line))
        self.report(Finding("error", kind, message, self.at(line)))

    @cached_property
    def _piped(self) -> bytes | None:
        """What a pipe held, since it cannot be opened twice."""
        if not self.path.exists():
            raise DataError("there is no such file. Check the path.", self.name)
        if self.path.is_dir():
            raise DataError("this is a folder. Name a file in it.", self.name)
        if self.path.is_file():
            return None
        with self.path.open("rb") as stream:
            content = stream.read(MAX_WHOLE_FILE + 1)
        if len(content) > MAX_WHOLE_FILE:
            raise DataError(f"a pipe may carry {MAX_WHOLE_FILE:,} bytes. Save it as a file.", self.name)
        return content

    def _bytes(self) -> IO[bytes]:
        try:
            return self.path.open("rb") if self._piped is None else io.BytesIO(self._piped)
        except OSError as error:
            raise DataError(f"this cannot be read ({error.strerror}).", self.name) from error

    @cached_property
    def _gzipped(self) -> bool:
        with self._bytes() as stream:
            return stream.read(2) == b"\x1f\x8b"

    @cached_property
    def _size(self) -> int:
        """Unpacking once beforehand finds a cut or oversized archive before any of it is used."""
        with self._bytes() as stream:
            packed = stream.seek(0, io.SEEK_END)
            if not self._gzipped:
                return packed
            stream.seek(0)
            limit = min(MAX_UNPACKED, max(ALWAYS_UNPACKED, MAX_PACKING_RATIO * packed))
            try:
                size = gzip.GzipFile(fileobj=stream).seek(limit + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise DataError(f"this gzip file is damaged ({error}). Get it again.", self.name) from error
        if size > limit:
            raise DataError(f"this unpacks to over {limit:,} bytes. If that is right, unpack it.", self.name)
        return size

    def _length(self) -> int:
        with self._open() as stream:
            return sum(map(len, iter(partial(stream.read, HEAD), "")))

    def _open(self) -> IO[str]:
        if not (self._size and self._gzipped):
            return decode(io.BytesIO() if self._gzipped else self._bytes())
        return decode(gzip.GzipFile(self.path) if self._piped is None else gzip.GzipFile(fileobj=self._bytes()))
