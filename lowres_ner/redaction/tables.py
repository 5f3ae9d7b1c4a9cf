"""Hiding the cells of tables and the fields of forms that have a heading such as "name" or "date of birth"."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from lowres_ner.redaction.page import SENTENCE_ENDS, Page
from lowres_ner.redaction.proposals import Proposal, Reason
from lowres_ner.redaction.types import PERSON

_Row = Sequence[Sequence[int]]
_FIELDS = {"BORN": "BIRTHDATE", "ADDRESS_FIELD": "ADDRESS", "NUMBER": "ID", "NAME_FIELD": PERSON}
_LONGEST_HEADING, _LONGEST_NAME, _LONGEST_ADDRESS, _LONGEST_ABBREVIATION = 6, 4, 30, 3
_FEWEST_DIGITS = {"BIRTHDATE": 2, "ID": 4}
_LINE = re.compile(r"[^\n\r]+")
_CELLS = {
    "\t|": re.compile(r"(?:^|(?<=[\t|]))[^\t|]*"),
    # In prose, a space follows a comma.
    ",;": re.compile(r'(?:^|(?<=[,;]))(?:"[^"]*"|[^,;]|[,;](?=\s))*'),
}


def find_private_cells(page: Page) -> Iterator[Proposal]:
    yield from _labelled_fields(page)
    for table in (*page.document.meta.get("tables", ()), *_typed_tables(page.text)):
        headings = [[_heading(page, *cell) for cell in row] for row in table]
        # A form has each value beside its heading, and a list has a row of headings above its values.
        is_form = sum(any(row[:1]) for row in headings) > 1 and not any(any(row[1::2]) for row in headings)
        above: dict[int, str] = {}
        for row, labels in zip(table, headings, strict=True):
            is_data = bool(above) and not is_form
            for column, (start, end) in enumerate(row):
                beside = labels[column - 1] if column and (is_form or len(table) == 1) else ""
                label, words = beside or above.get(column), page.covering(start, end)
                digits = sum(map(str.isdigit, page.text[start:end]))
                if label and words and not labels[column] and digits >= _FEWEST_DIGITS.get(label, 0):
                    yield Proposal(*page.span(words), label, Reason.COLUMN)
            if not is_form and (not is_data or sum(map(bool, labels)) > 1):
                above = {column: label for column, label in enumerate(labels) if label}


def _labelled_fields(page: Page) -> Iterator[Proposal]:
    """What follows "Address:" up to the end of its sentence, and "Name:" up to any punctuation."""
    for colon in range(1, len(page) - 1):
        if page.key(colon) not in (":", "："):
            continue
        for cue, longest in (("ADDRESS_FIELD", _LONGEST_ADDRESS), ("NAME_FIELD", _LONGEST_NAME)):
            stop = colon + 1
            while cue in page.cues(colon - 1) and stop - colon <= longest and _goes_on(page, stop, cue):
                stop += 1
            if stop > colon + 1:
                yield Proposal(*page.span(range(colon + 1, stop)), _FIELDS[cue], Reason.COLUMN)


def _goes_on(page: Page, index: int, cue: str) -> bool:
    if page.opens_line(index) or page.key(index + 1) in (":", "：") or page.key(index) in ";؛|":
        return False
    if cue == "NAME_FIELD":
        return page.key(index)[0].isalpha() and not page.is_small(index)
    abbreviated = len(page.key(index - 1)) <= _LONGEST_ABBREVIATION and not page.opens_line(index + 1)
    return page.key(index) not in SENTENCE_ENDS or abbreviated


def _heading(page: Page, start: int, end: int) -> str:
    words = page.covering(start, end)
    if len(words) > _LONGEST_HEADING or any(map(str.isdigit, page.text[start:end])):
        return ""
    cues = frozenset[str]().union(*map(page.cues, words))
    named = PERSON if words and all(map(page.in_role, words)) else ""
    return next((label for cue, label in _FIELDS.items() if cue in cues), named)


def _typed_tables(text: str) -> Iterator[list[_Row]]:
    """The tables of a plain text: lines in a row that tabs, bars or a CSV file's signs part into equally many cells."""
    for walls, cells in _CELLS.items():
        if not any(wall in text for wall in walls):
            continue
        rows = (
            [(line.start() + cell.start(), line.start() + cell.end()) for cell in cells.finditer(line[0])]
            for line in _LINE.finditer(text)
        )
        for size, found in groupby(rows, len):
            if size > 1 and (len(table := list(found)) > 1 or "," not in walls):
                yield list(table)
