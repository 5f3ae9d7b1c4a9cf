"""The text of a file that has no fixed pages, gathered a paragraph a line, with its tables and notes."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import InputFile, Language
from lowres_ner.text import Document, Source
from lowres_ner_documents import notes, quality

MAX_BYTES, MAX_NESTING, MAX_CELLS = 200_000_000, 250, 2_000_000
_MAX_SPAN = 64  # Word's own limit on a table's columns is 63.
_SAMPLE = 500_000  # Characters enough to tell a legacy font by. The check takes 100 bytes for each.
Row = list[range]
"""The numbers of the paragraphs in each of a row's columns."""


@dataclass(slots=True)
class Paragraph:
    """`start` is its offset in the whole text. It is set at the end, and never for a blank paragraph."""

    pieces: list[str] = field(default_factory=list)
    length: int = 0
    start: int | None = None
    gap: bool = False
    """Set after a picture or a note's mark, which keeps two words apart."""


class Flow:
    """Collects a file's visible text. A reader adds to `current`, the paragraph that it is in."""

    def __init__(self, name: str) -> None:
        self.source = Source(name)
        self.paragraphs: list[Paragraph] = []
        self.tables: list[list[Row]] = []
        self.left_out: Counter[str] = Counter()
        self.notes: list[str] = []
        self.covered: list[tuple[Paragraph, int, int]] = []
        """The stretches of paragraphs that a picture may lie over."""
        self.current: Paragraph | None = None
        self._size = self._cells = 0

    def paragraph(self) -> Paragraph:
        """The current paragraph, which is begun if there is none."""
        if self.current is None:
            self.paragraphs.append(paragraph := Paragraph())
            self.current = paragraph
        return self.current

    def add(self, text: str, visible: bool = True) -> None:
        if not visible:
            self.left_out[notes.HIDDEN] += len(text.strip())
        elif text:
            paragraph = self.paragraph()
            if paragraph.gap and paragraph.pieces and paragraph.pieces[-1][-1].isalnum() and text[0].isalnum():
                text = " " + text
            self._size += len(text) + (not paragraph.pieces)
            InputFile.check_size(self.source, self._size)
            paragraph.pieces.append(text)
            paragraph.length += len(text)
            paragraph.gap = False

    def add_gap(self) -> None:
        if self.current:
            self.current.gap = True

    def add_lines(self, text: str) -> None:
        for line in text.splitlines():
            self.end_paragraph()
            self.add(line)
        self.end_paragraph()

    def end_paragraph(self) -> int:
        """End the current paragraph, and give the number that the next one will have."""
        self.current = None
        return len(self.paragraphs)

    def add_table(self) -> list[Row]:
        self.tables.append([])
        return self.tables[-1]

    def add_cell(self, row: Row, first: int, columns: int = 1) -> None:
        """End a cell that began with paragraph number `first`."""
        columns = min(max(columns, 1), _MAX_SPAN)
        row += [range(first, self.end_paragraph())] * columns
        self._cells += columns
        if self._cells > MAX_CELLS:
            raise DataError(f"its tables have over {MAX_CELLS:,} cells. Split it.", self.source)

    def check_nesting(self, depth: int) -> None:
        if depth > MAX_NESTING:
            message = f"it is nested over {MAX_NESTING} levels deep. Save it again, or as plain text."
            raise DataError(message, self.source)

    def text(self) -> str:
        lines, start = [], 0
        for paragraph in self.paragraphs:
            if (line := "".join(paragraph.pieces)).strip():
                lines.append(line)
                paragraph.start, start = start, start + len(line) + 1
        return "\n".join(lines)

    def document(self, language: Language) -> Document:
        if not (text := self.text()):
            if self.left_out[notes.HIDDEN]:
                raise DataError("all of its text is hidden. Unhide what is to be read, and save it again.", self.source)
            raise DataError(
                "there is no text in it. If it holds scans, save it as a PDF to have them read.", self.source
            )
        found = [*notes.left_out_notes(self.left_out), *dict.fromkeys(self.notes)]
        if fault := quality.fault(text[:_SAMPLE].replace("\t", " "), language):
            found.append(f"Check this text, for {fault}. If so, save it as a PDF to have it read by OCR.")
        covered = [[at + start, at + end] for own, start, end in self.covered if (at := own.start) is not None]
        if covered:
            found.append("A picture or box may cover some text. That text was read, and redaction hides it.")
        return notes.noted_document(text, self.source, found, tables=self._table_offsets(len(text)), covered=covered)

    def _table_offsets(self, length: int) -> list[list[list[list[int]]]]:
        sizes = (0 if paragraph.start is None else paragraph.length + 1 for paragraph in self.paragraphs)
        starts = [0, *accumulate(sizes)] if self.tables else []

        def offsets(cell: range) -> list[int]:
            start = min(starts[cell.start], length)
            return [start, max(start, starts[cell.stop] - 1)]

        return [[list(map(offsets, row)) for row in table if row] for table in self.tables if any(table)]


def whole_number(value: str | None, default: int = 0) -> int:
    """An attribute's number, or the default where it is missing or is none."""
    digits = (value or "").removeprefix("-")
    return int(value or 0) if digits.isdecimal() and len(digits) < 12 else default


def read_bytes(path: Path) -> bytes:
    """The content of a file that is parsed whole."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1) if not path.is_file() or path.stat().st_size <= MAX_BYTES else None
    if content is None or len(content) > MAX_BYTES:
        raise DataError(f"it has over {MAX_BYTES:,} bytes. Split it.", printable(path))
    if not content.strip():
        raise DataError("this file is empty. Check that it is the right one.", printable(path))
    return content
