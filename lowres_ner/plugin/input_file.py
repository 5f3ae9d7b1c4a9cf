"""A file that a format reads, as text or as bytes, within the stated limits."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO, cast

from lowres_ner.errors import DataError
from lowres_ner.files import StrPath, printable
from lowres_ner.plugin.decoding import check_text, decode, find_damage, unchecked_lines
from lowres_ner.plugin.findings import Finding, Level, Report
from lowres_ner.plugin.language import Language
from lowres_ner.text import Source

MAX_DOCUMENT, MAX_TOKENS = 20_000_000, 5_000_000
MAX_WHOLE_FILE = 500_000_000
MAX_UNPACKED = 2_000_000_000
# Text packs about 5 to 1. A small file may pack as well as it likes.
MAX_PACKING_RATIO, ALWAYS_UNPACKED = 200, 64_000_000
HEAD = 65_536
MAX_SMALL_FILE = 20_000_000

_NOT_PLAIN = 'this is a PDF, Office or zip file, and no corpus. To get its text, use "lowres-ner extract".'
_OLD_OFFICE = (
    'this is an old Word file (.doc), and no corpus. Save it as .docx, and get its text with "lowres-ner extract".'
)


def read_text(path: StrPath, limit: int = MAX_SMALL_FILE) -> str:
    """The text of a small file that a user wrote, such as a list or a recipe, with LF for every line end.

    A file that is missing, is not text or has over `limit` characters is a `DataError` that names it.
    """
    return re.sub("\r\n?", "\n", InputFile(Path(path), lambda _: None).text(limit))


@dataclass
class InputFile:
    """A file that a format reads, gzipped or not, and the way to say what was found in it.

    Without `labelled`, only the texts are wanted, so unfinished records count too. With `keep_going`, a bad
    record is reported and skipped. With `keep_source`, a record that names its own source keeps it.
    `options` are those that followed the format's name, as in "conll:tag=4". `page` is the sheet that is being
    read, in a file that has several.
    """

    path: Path
    report: Report
    language: Language | None = None
    labelled: bool = True
    keep_going: bool = False
    keep_source: bool = True
    options: Mapping[str, str] = field(default_factory=dict)
    page: int | None = None

    @cached_property
    def name(self) -> str:
        return printable(self.path)

    @cached_property
    def suffix(self) -> str:
        """In lower case, without ".gz"."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def signature(self) -> bytes:
        """The first bytes, which tell most binary formats."""
        with self.open() as stream:
            return stream.read(8)

    @cached_property
    def head(self) -> str:
        """The start of the text, from its first line that is not blank, to tell its shape by."""
        if self.signature.startswith((b"PK\x03\x04", b"%PDF-")):
            raise DataError(_NOT_PLAIN, self.name)
        if self.signature.startswith(b"\xd0\xcf\x11\xe0"):
            raise DataError(_OLD_OFFICE, self.name)
        with decode(self.open()) as stream:
            block, first_line = stream.read(HEAD), 1
            while block.isspace():
                first_line += block.count("\n")
                block = stream.read(HEAD)
            head = block.lstrip("\r\n")
            head += stream.read(HEAD - len(head))
        # A stray byte is the fault of its own record. If most lines have one, the file as a whole is not text.
        if find_damage(block):
            lines = list(filter(str.strip, re.split("[\r\n]", block)))
            enough = len(lines) > 2 or len(block) < HEAD
            if enough and 2 * sum(find_damage(line) is not None for line in lines) > len(lines):
                check_text(block, self.name, first_line)
        return head

    @cached_property
    def head_lines(self) -> list[str]:
        """The whole lines of `head`, without their ends."""
        lines = re.split("\r\n|\r|\n", self.head)
        return lines[:-1] if len(self.head) == HEAD and len(lines) > 1 else lines

    def lines(self, check: bool = True) -> Iterator[tuple[int, str]]:
        """Each line with its number and its line end. One that is not text is refused as a bad record.

        Where a record has several lines, pass `check=False` and ask `intact` about the record.
        """
        if self.head or self._size:
            with decode(self.open()) as stream:
                lines = unchecked_lines(stream, self.name)
                yield from ((number, line) for number, line in lines if self.intact(line, number)) if check else lines

    def intact(self, text: str, line: int) -> bool:
        """Whether a record's text, which starts at this line, was decoded whole. If not, it is refused."""
        if damage := find_damage(text):
            self.refuse("bad-record", damage[0], line + damage[1])
        return not damage

    def text(self, limit: int = MAX_WHOLE_FILE, check: bool = True) -> str:
        """The whole text, with its line ends as they are. `check` is as for `lines`."""
        if self._size > 4 * limit or (self._size > limit and self._length() > limit):
            raise DataError(f"a file read whole may have {limit:,} characters. Split this one.", self.name)
        with decode(self.open()) as stream:
            text = stream.read()
        if check:
            check_text(text, self.name, 1)
        return text

    def open(self) -> IO[bytes]:
        """The file's bytes, unpacked if it is gzipped. The stream can seek."""
        if not (self._size and self._gzipped):
            return io.BytesIO() if self._gzipped else self._bytes()
        unpacked = gzip.GzipFile(self.path) if self._held is None else gzip.GzipFile(fileobj=self._bytes())
        return cast(IO[bytes], unpacked)

    @cached_property
    def max_unpacked(self) -> int:
        """How many bytes this file may unpack to, whether gzip or its own format packed it."""
        with self._bytes() as stream:
            return min(MAX_UNPACKED, max(ALWAYS_UNPACKED, MAX_PACKING_RATIO * stream.seek(0, io.SEEK_END)))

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
        return Source(self.name, line, self.page)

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
    def _held(self) -> bytes | None:
        """What a pipe held, since it cannot be opened twice, or a small file, which is quicker to open only once."""
        if self.path.is_file():
            return self.path.read_bytes() if self.path.stat().st_size <= HEAD else None
        if not self.path.exists():
            raise DataError("there is no such file. Check the path.", self.name)
        if self.path.is_dir():
            raise DataError("this is a folder. Name a file in it.", self.name)
        with self.path.open("rb") as stream:
            content = stream.read(MAX_WHOLE_FILE + 1)
        if len(content) > MAX_WHOLE_FILE:
            raise DataError(f"a pipe may carry {MAX_WHOLE_FILE:,} bytes. Save it as a file.", self.name)
        return content

    def _bytes(self) -> IO[bytes]:
        try:
            return self.path.open("rb") if self._held is None else io.BytesIO(self._held)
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
            if not self._gzipped:
                return stream.seek(0, io.SEEK_END)
            limit = self.max_unpacked
            try:
                size = gzip.GzipFile(fileobj=stream).seek(limit + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise DataError(f"this gzip file is damaged ({error}). Get it again.", self.name) from error
        if size > limit:
            raise DataError(f"this unpacks to over {limit:,} bytes. If that is right, unpack it.", self.name)
        return size

    def _length(self) -> int:
        with decode(self.open()) as stream:
            return sum(map(len, iter(partial(stream.read, HEAD), "")))
