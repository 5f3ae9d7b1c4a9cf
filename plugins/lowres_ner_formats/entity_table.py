"""A table with a row for each entity, as CSV or XLSX, for a spreadsheet program."""

import csv
import io
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from lowres_ner.plugin import Finding, Output, Schema, registry
from lowres_ner.text import Document, Offsets, Source, Span
from lowres_ner_formats.records import dumps

COLUMNS = ("file", "page", "line", "id", "text", "label", "type", "start", "end", "score", "meta")
# Excel's limits on a sheet, and on a cell in UTF-16 units.
MAX_ROWS, MAX_CELL = 1_048_576, 32_767
# How many characters of a very long sentence are shown on each side of an entity.
CONTEXT = 500
_XLSX_WIDTHS = {
    "file": 24, "page": 6, "line": 6, "id": 10, "text": 30, "label": 10, "type": 18, "sentence": 80,
    "start": 8, "end": 8, "score": 7, "meta": 20,
}  # fmt: skip
# Excel would run a formula, drop leading zeros, round a long number, and take 12E3 for 12000.
_CHANGED_BY_EXCEL = re.compile(r"[\t\r\n]|\s*(?:[=+@＝＋－＠-]|(?:0\d+|\d{12,}|\d+[eE]\d+)\s*$)")


def _rows(document: Document, output: Output) -> Iterator[dict[str, Any]]:
    schema, source = output.schema or Schema("", []), document.source or Source("")
    place = (source.file, source.page, source.line, None if document.id is None else str(document.id))
    meta = dumps(dict(document.meta)) if document.meta else ""
    for span in document.entities:
        cells = (*place, span.text, span.label, schema[span.label].title, span.start, span.end, span.score, meta)
        yield dict(zip(COLUMNS, cells, strict=True))


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and _CHANGED_BY_EXCEL.match(cell) else cell for cell in cells
    )
    return line.getvalue()


def write_csv(documents: Iterable[Document], output: Output) -> Iterator[str]:
    # Without the mark, Excel does not read the file as UTF-8.
    yield "\N{BYTE ORDER MARK}" + _csv_line(COLUMNS)
    for document in documents:
        yield from (_csv_line(row.values()) for row in _rows(document, output))


def _sentence(text: str, sentences: list[Offsets], span: Span) -> str:
    """The sentence that holds a span, or all those that it touches."""
    first = bisect_right(sentences, span.start, key=lambda sentence: sentence[1])
    last = bisect_left(sentences, span.end, key=lambda sentence: sentence[0]) - 1
    start, end = (sentences[first][0], sentences[last][1]) if first <= last else (span.start, span.end)
    before = "…" if start < span.start - CONTEXT else ""
    after = "…" if end > span.end + CONTEXT else ""
    return before + text[max(start, span.start - CONTEXT) : min(end, span.end + CONTEXT)] + after


def _fitted(text: str, column: str, document: Document, output: Output) -> str:
    if 2 * len(text) <= MAX_CELL or len(units := text.encode("utf-16-le")) <= 2 * MAX_CELL:
        return text
    message = f'a "{column}" is cut short in the table, since a cell holds {MAX_CELL:,} characters. JSONL holds it all.'
    output.report(Finding("warning", "cell-cut", message, document.source))
    return units[: 2 * (MAX_CELL - 1)].decode("utf-16-le", "ignore") + "…"


def write_xlsx(documents: Iterable[Document], output: Output) -> bytes:
    """Every text is a text cell, so Excel neither runs nor changes it. A full sheet goes on in another."""
    from xlsxwriter import Workbook

    language = output.language or registry.languages.find("und")
    # In memory, since scratch files would leave the texts in the temporary folder.
    workbook = Workbook(stream := io.BytesIO(), {"in_memory": True, "use_zip64": True})
    heading, text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
    score = workbook.add_format({"num_format": "0.00"})

    def add_sheet() -> Any:
        count = len(workbook.worksheets())
        sheet = workbook.add_worksheet(f"Entities {count + 1}" if count else "Entities")
        for index, (column, width) in enumerate(_XLSX_WIDTHS.items()):
            sheet.set_column(index, index, width)
            sheet.write_string(0, index, column, heading)
        sheet.freeze_panes(1, 0)
        return sheet

    sheet, number = add_sheet(), 0
    for document in documents:
        sentences = language.sentences(document.text) if document.entities else []
        for span, row in zip(document.entities, _rows(document, output), strict=True):
            if (number := number + 1) == MAX_ROWS:
                sheet, number = add_sheet(), 1
            row["sentence"] = _sentence(document.text, sentences, span)
            for index, column in enumerate(_XLSX_WIDTHS):
                if isinstance(value := row[column], str) and value:
                    _write_text(sheet, number, index, _fitted(value, column, document, output), text)
                elif value not in (None, ""):
                    sheet.write_number(number, index, value, score if column == "score" else None)
    workbook.close()
    return stream.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    # XlsxWriter copies a string of this shape into the file as markup. In two runs, it escapes it.
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
