"""Excel workbooks, which openpyxl reads. Each visible sheet is a table."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from copy import copy
from itertools import chain, islice
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.plugin import Finding, Format, InputFile, Match, quote
from lowres_ner.text import Document
from lowres_ner_formats.binary import MAX_HELD, Unpacked, damaged
from lowres_ner_formats.entity_table import MAX_ROWS, write_xlsx
from lowres_ner_formats.table import read_table
from lowres_ner_formats.table_layout import OPTIONS, no_headings_message, with_headings, without_headings

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HEAD_ROWS = 1000
_ERRORS = ("#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!")
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-Fa-f])_")

_Rows = Iterator[tuple[int, list[str]]]


def match(file: InputFile) -> Match:
    if file.suffix in (".xlsx", ".xlsm") or (file.suffix == ".xls" and file.signature.startswith(_OLD_OFFICE)):
        return Match.EXACT
    if file.signature.startswith(b"PK\x03\x04"):
        with file.open() as stream, damaged(file, "zip"), zipfile.ZipFile(stream) as archive:
            return Match.EXACT if "xl/workbook.xml" in archive.namelist() else Match.NO
    return Match.NO


def _cell_text(file: InputFile, value: object, row: int) -> str:
    """A cell as it was typed, as far as the workbook still knows that."""
    if isinstance(value, str) and value not in _ERRORS:
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return str(value).removesuffix(".0")
    text = str(value).removesuffix(" 00:00:00")
    kind = "a date" if isinstance(value, datetime.date | datetime.time | datetime.timedelta) else "a failed formula"
    file.say("changed-cell", f"{quote(text)} is {kind}. If it was typed as text, format it so and type it again.", row)
    return text


def _rows(file: InputFile, sheet: Any, unpacked: Unpacked) -> _Rows:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut the sheet short.
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    while True:
        with damaged(file, "XLSX"), warnings.catch_warnings(action="ignore"):
            batch = list(islice(rows, 100))
        if not batch:
            return
        for number, values in batch:
            if number > MAX_ROWS:
                raise DataError(f"a sheet has over {MAX_ROWS:,} rows, more than Excel allows. Split it.", file.name)
            cells = ["" if value is None else _cell_text(file, value, number) for value in values]
            # A workbook stores each string once, so a small one can spell a huge table.
            unpacked.add(len(cells) + sum(map(len, cells)))
            while cells and not cells[-1]:
                cells.pop()
            yield number, cells


def _hidden(archive: zipfile.ZipFile, sheet: Any) -> tuple[set[int], set[int]]:
    """The numbers of a sheet's hidden rows and columns, which openpyxl does not give as it streams."""
    from defusedxml.ElementTree import iterparse

    rows: set[int] = set()
    columns: set[int] = set()
    row = last_column = 0
    with archive.open(sheet._worksheet_path) as xml:
        for _, element in iterparse(xml):
            name, hidden = element.tag.rpartition("}")[2], element.get("hidden") in ("1", "true")
            if name == "row":
                row = int(element.get("r", row + 1))
                rows.update([row] if hidden else [])
                element.clear()
            elif name == "col" and hidden:
                first = max(int(element.get("min")), last_column)
                last_column = max(last_column, min(int(element.get("max")), 16_384))
                columns.update(range(first, last_column + 1))
    return rows, columns


def _texts(file: InputFile, rows: _Rows, hidden_rows: set[int], hidden_columns: set[int]) -> Iterator[Document]:
    """A text to tag for each row of a sheet that is no corpus, with tabs between its cells."""
    left_out = 0
    for number, cells in rows:
        shown = [] if number in hidden_rows else [c for n, c in enumerate(cells, 1) if n not in hidden_columns]
        left_out += sum(map(bool, cells)) - sum(map(bool, shown))
        if (text := "\t".join(shown)).strip():
            yield Document(text, source=file.at(number))
    if left_out:
        message = f"{left_out} cell(s) in hidden rows or columns are left out."
        file.report(Finding("warning", "hidden-cells", message, file.at(None)))


def _sheets(file: InputFile, workbook: Any) -> Iterator[tuple[InputFile, Any]]:
    """The sheets to read, each with a file whose page is the sheet's number if there are several."""
    chosen, titles = file.options.get("sheet"), [sheet.title for sheet in workbook.worksheets]
    if chosen and chosen not in titles:
        raise DataError(f"there is no sheet {quote(chosen)}, but {quote(', '.join(titles), 200)}.", file.name)
    for number, sheet in enumerate(workbook.worksheets, 1):
        part = copy(file)
        part.page = number if len(titles) > 1 else None
        if sheet.title == chosen or (not chosen and sheet.sheet_state == "visible"):
            yield part, sheet
        elif not chosen:
            message = f"the hidden sheet {quote(sheet.title)} is left out."
            file.report(Finding("warning", "sheet-skipped", message, part.at(None)))


def _documents(file: InputFile, archive: zipfile.ZipFile, workbook: Any) -> Iterator[Document]:
    unpacked, tables, skipped = Unpacked(file), 0, []
    for part, sheet in _sheets(file, workbook):
        rows = _rows(part, sheet, unpacked)
        head = list(islice(rows, _HEAD_ROWS))
        cells = [row for _, row in head]
        layout = with_headings(cells, file.options) or (None if "tag" in file.options else without_headings(cells))
        if layout and (file.labelled or (layout.is_labelled and layout.row_holds != "entity")):
            tables += 1
            yield from read_table(part, layout, chain(head[layout.first_row :], rows))
        elif not file.labelled:
            with damaged(file, "XLSX"):
                hidden = _hidden(archive, sheet)
            yield from _texts(part, chain(head, rows), *hidden)
        elif any(cells):
            skipped.append((part, sheet.title))
    if file.labelled and not tables:
        raise DataError(no_headings_message(file.options), file.name)
    for part, title in skipped:
        part.say("sheet-skipped", f"the sheet {quote(title)} is left out: it has no column of words and of tags.")


def read(file: InputFile) -> Iterator[Document]:
    from openpyxl import load_workbook

    if file.signature.startswith(_OLD_OFFICE):
        message = "this is an old Excel file, or has a password. Open it, and save it as XLSX without a password."
        raise DataError(message, file.name)
    with file.open() as stream:
        with damaged(file, "XLSX"), warnings.catch_warnings(action="ignore"):
            archive = zipfile.ZipFile(stream)
            # Python unpacks no more of a part than the size that the archive states.
            Unpacked(file, MAX_HELD).add(sum(part.file_size for part in archive.infolist()))
            workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        yield from _documents(file, archive, workbook)


FORMAT = Format(
    "xlsx", "An Excel workbook", ".xlsx", match, read, write_bytes=write_xlsx, binary=True, options=(*OPTIONS, "sheet")
)
