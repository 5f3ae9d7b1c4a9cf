"""CSV with a row for each entity, for a spreadsheet program."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from lowres_ner.plugin import Output, Schema
from lowres_ner.text import Document, Source
from lowres_ner_formats.records import dumps

COLUMNS = ("file", "page", "line", "id", "text", "label", "type", "start", "end", "score", "meta")
# Excel would run a formula, drop leading zeros, round a long number, and take 12E3 for 12000.
_CHANGED_BY_EXCEL = re.compile(r"[\t\r\n]|\s*(?:[=+@＝＋－＠-]|(?:0\d+|\d{12,}|\d+[eE]\d+)\s*$)")


def _row(cells: Iterable[object]) -> str:
    row = io.StringIO()
    csv.writer(row).writerow(
        f"'{cell}" if isinstance(cell, str) and _CHANGED_BY_EXCEL.match(cell) else cell for cell in cells
    )
    return row.getvalue()


def write(documents: Iterable[Document], output: Output) -> Iterator[str]:
    # Without the mark, Excel does not read the file as UTF-8.
    yield "\N{BYTE ORDER MARK}" + _row(COLUMNS)
    schema = output.schema or Schema("", [])
    for document in documents:
        source = document.source or Source("")
        place = (source.file, source.page, source.line, None if document.id is None else str(document.id))
        meta = dumps(dict(document.meta)) if document.meta else ""
        for span in document.entities:
            title = schema[span.label].title
            yield _row((*place, span.text, span.label, title, span.start, span.end, span.score, meta))
