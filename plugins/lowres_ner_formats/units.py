"""Offsets that another tool counted in other units: UTF-16, or with another length for a line end."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import regex

from lowres_ner.errors import UsageError
from lowres_ner.plugin import InputFile
from lowres_ner.text import UNSPACED, Span
from lowres_ner_formats.records import BadRecord
from lowres_ner_formats.spans import checked

_ASTRAL = "[\U00010000-\U0010ffff]"
_LINE_ENDS = {None: "(?!)", 1: "\r\n", 2: "(?<!\r)\n"}
_UNSPACED = "".join(rf"\p{{Script={code}}}" for code in (*sorted(UNSPACED - {"Tibt"}), "Hira", "Kana"))
# Between two letters of a script without spaces, an entity may well start.
_INSIDE_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]{{2}}")


class Unit(NamedTuple):
    """A way of counting. `line_end` is the length that every line end had, if not the one that it has now."""

    utf16: bool = False
    line_end: int | None = None

    def __str__(self) -> str:
        ends = {None: "", 1: ", with CRLF as one", 2: ", with each line end as two"}[self.line_end]
        return ("UTF-16 units" if self.utf16 else "code points") + ends

    def convert(self, text: str, spans: Iterable[Span]) -> list[Span]:
        """Spans that were counted in this way, in code points of the text."""
        ends, shifts = [], [0]
        for found in re.finditer(_LINE_ENDS[self.line_end] + (f"|{_ASTRAL}" if self.utf16 else ""), text):
            shifts.append(shifts[-1] + (-1 if found[0] == "\r\n" else 1))
            ends.append(found.end() + shifts[-1])

        def convert(offset: int) -> int:
            before = bisect_right(ends, offset)
            if ends[before : before + 1] == [offset + 1] and shifts[before + 1] > shifts[before]:
                raise BadRecord(f"the offset {offset}, in {self}, lies inside a character. Correct it.")
            return offset - shifts[before]

        return [replace(span, start=convert(span.start), end=convert(span.end)) for span in spans]


def from_utf16(text: str, spans: Iterable[Span]) -> list[Span]:
    return Unit(utf16=True).convert(text, spans)


def _readings(text: str, spans: list[Span], units: Iterable[Unit]) -> Iterator[tuple[Unit, list[Span]]]:
    """Each different way in which the spans lie in the text and cover what they quote."""
    seen = []
    for unit in units:
        with suppress(BadRecord):
            if (reading := checked(text, unit.convert(text, spans))) not in seen:
                seen.append(reading)
                yield unit, reading


def by_quoted_text(file: InputFile, line: int, text: str, spans: list[Span]) -> list[Span]:
    """Spans in code points, unless the copies of their text show another unit."""
    try:
        return checked(text, spans)
    except BadRecord:
        units = [Unit(utf16, end) for end in _LINE_ENDS for utf16 in (False, True)]
        if not (all(span.text for span in spans) and (found := next(_readings(text, spans, units[1:]), None))):
            raise
    _note(file, line, found[0])
    return found[1]


def by_word_edges(file: InputFile, line: int, text: str, spans: list[Span], utf16: bool = False) -> list[Span]:
    """Spans in the unit that puts them on the edges of words. With `utf16`, only line ends are in doubt.

    doccano's editor counts UTF-16 units and takes CRLF for one, but scripts that write its format count code points.
    """
    if (crlf := file.options.get("crlf")) not in (None, "1", "2"):
        raise UsageError(f"crlf={crlf} is no length of a line end. Give 1 or 2.")
    ends = {None: (None, 1), "1": (1,), "2": (None,)}[crlf]
    units = [Unit(wide, end) for end in ends for wide in (False, True) if wide or not utf16]
    if "\r\n" not in text and not re.search(_ASTRAL, text):
        return checked(text, spans)
    if not (readings := dict(_readings(text, spans, units))):
        return checked(text, units[0].convert(text, spans))
    faults = {unit: _off_edges(text, reading) for unit, reading in readings.items()}
    best, *tied = (unit for unit in readings if faults[unit] == min(faults.values()))
    if tied and tied[0].line_end != best.line_end:
        raise BadRecord(
            "these offsets could count a line end (CRLF) as one character or as two. Pass --format doccano:crlf=1 "
            "if they were made in doccano's editor, or else --format doccano:crlf=2."
        )
    if tied:
        raise BadRecord(
            "these offsets could count UTF-16 units or code points, which differ after an emoji. Pass "
            "--format doccano-utf16 if they were made in doccano's editor, or else --format jsonl."
        )
    if readings[best] != spans:
        _note(file, line, best)
    return readings[best]


def _off_edges(text: str, spans: list[Span]) -> int:
    edges = [edge for span in spans for edge in (span.start, span.end) if 0 < edge < len(text)]
    blank = sum(text[span.start].isspace() + text[span.end - 1].isspace() for span in spans)
    return blank + sum(bool(_INSIDE_WORD.match(text, edge - 1)) for edge in edges)


def _note(file: InputFile, line: int, unit: Unit) -> None:
    kind = "offsets" if unit.line_end else "utf-16"
    file.say(kind, f"these offsets fit the text as {unit}, and are read so.", line, "note")
