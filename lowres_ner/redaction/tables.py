"""Hiding the cells of a table whose column or row has a heading such as "name" or "date of birth"."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal, Reason
from lowres_ner.redaction.types import PERSON

_Row = Sequence[Sequence[int]]
_FIELDS = {"BORN": "BIRTHDATE", "ADDRESS_FIELD": "ADDRESS", "NUMBER": "ID", "NAME_FIELD": PERSON}
_LONGEST_HEADING = 6
_FEWEST_DIGITS = {"BIRTHDATE": 2, "ID": 4}
_LINE, _CELL = re.compile(r"[^\n\r]+"), re.compile(r"(?:^|(?<=[\t|]))[^\t|]*")


def find_private_cells(page: Page) -> Iterator[Proposal]:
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


def _heading(page: Page, start: int, end: int) -> str:
    words = page.covering(start, end)
    if len(words) > _LONGEST_HEADING or any(map(str.isdigit, page.text[start:end])):
        return ""
    cues = frozenset[str]().union(*map(page.cues, words))
    named = PERSON if words and all(map(page.in_role, words)) else ""
    return next((label for cue, label in _FIELDS.items() if cue in cues), named)


def _typed_tables(text: str) -> Iterator[list[_Row]]:
    """The tables of a plain text: lines in a row that tabs or bars part into equally many cells."""
    if "\t" not in text and "|" not in text:
        return
    rows = (
        [(line.start() + cell.start(), line.start() + cell.end()) for cell in _CELL.finditer(line[0])]
        for line in _LINE.finditer(text)
    )
    for size, table in groupby(rows, len):
        if size > 1:
            yield list(table)
