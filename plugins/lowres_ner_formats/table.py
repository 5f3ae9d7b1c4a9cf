"""The rows of a spreadsheet, from CSV or XLSX: a token a row, or a record a row with lists in its cells."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from lowres_ner.errors import DataError
from lowres_ner.plugin import InputFile, quote
from lowres_ner.text import Document
from lowres_ner_formats.huggingface import TaggedRecords
from lowres_ner_formats.jsonl import SPAN_KEYS, span_document
from lowres_ner_formats.label_studio import Tasks, is_regions
from lowres_ner_formats.records import BadRecord, Record, build_each, parse_value, whole_characters
from lowres_ner_formats.sentences import Sentence, tagged_documents
from lowres_ner_formats.table_layout import Layout, plain_heading
from lowres_ner_formats.tags import TagReader

_ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?[0-9]{1,9}+"""
# numpy prints its lists without commas.
_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM})[\s,]*+)*+\]")
_LOOKS_LIKE_SPANS = re.compile(r"""^\s*+\[\s*+(?:[\[(]\s*+[0-9]+\s*,|\{|\]\s*$)|["']start["']\s*:""")
_MAX_PYTHON_LIST = 1_000_000

NumberedRows = Iterable[tuple[int, list[str]]]


def read_table(file: InputFile, layout: Layout, rows: NumberedRows) -> Iterator[Document]:
    """The documents in the rows under the headings."""
    if layout.row_holds == "entity":
        raise DataError("this lists entities without their texts. Name the corpus that it came from.", file.name)
    rows = _padded(layout, rows)
    if layout.row_holds == "token":
        return tagged_documents(file, TagReader(file, layout.sample), _sentences(file, layout, rows))
    records = ((line, row) for line, row in rows if "".join(row).strip() and file.intact("".join(row), line))
    return _span_rows(file, layout, records) if layout.row_holds == "spans" else _sentence_rows(file, layout, records)


def _padded(layout: Layout, rows: NumberedRows) -> NumberedRows:
    """Rows as wide as the headings, without repeats of those."""
    for line, row in rows:
        # Offsets count the spaces around a text.
        cells = row if layout.row_holds == "spans" else [cell.strip(" \t\N{NO-BREAK SPACE}") for cell in row]
        cells += [""] * (len(layout.headings) - len(cells))
        if not layout.first_row or cells != layout.headings:
            yield line, cells


def _items(cell: str) -> list[object]:
    """A list as Python, numpy or JSON prints it, or as words with spaces between."""
    if not _LIST.fullmatch(cell):
        return list(cell.split())
    try:
        return list(json.loads(cell))
    except ValueError:
        pass
    try:
        with warnings.catch_warnings(action="ignore"):
            # Item by item, since the syntax tree of a long list takes hundreds of times its size.
            items = re.findall(_ITEM, cell)
            return [item[1:-1] if item[0] in "'\"" and "\\" not in item else ast.literal_eval(item) for item in items]
    except (ValueError, SyntaxError) as error:
        raise BadRecord(f"{quote(cell)} is not a list. Write it like ['a', 'b'].") from error


def _sentence_rows(file: InputFile, layout: Layout, rows: NumberedRows) -> Iterator[Document]:
    records = TaggedRecords(file, " ".join(layout.sample) + " ", options={})

    def document(row: list[str], line: int) -> Document | None:
        fields: Record = {
            "id" if plain_heading(heading) == "id" else heading: cell
            for index, (heading, cell) in enumerate(zip(layout.headings, row, strict=False))
            if heading and cell and index not in (layout.token, layout.tag)
        }
        if row[layout.tag].startswith("[") and not _LIST.fullmatch(row[layout.token]):
            raise BadRecord(f"{quote(row[layout.token])} is not a list, as its tags are. Correct it.")
        fields |= {"tokens": _items(row[layout.token]), "ner_tags": _items(row[layout.tag]) or None}
        return records.document(whole_characters(fields), line)

    yield from build_each(file, rows, document)
    records.finish()


def _spans_in(cell: str) -> object:
    """A list of spans as JSON has it, or as Python prints it."""
    try:
        return parse_value(cell)
    except BadRecord:
        if len(cell) <= _MAX_PYTHON_LIST:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError), warnings.catch_warnings(action="ignore"):
                return parse_value(json.dumps(ast.literal_eval(cell)))
        raise


def _span_rows(file: InputFile, layout: Layout, rows: NumberedRows) -> Iterator[Document]:
    """Label Studio's CSV, which has JSON-MIN's rows, and other tables of texts with their spans."""
    known = {plain_heading(key): key for key in ("id", "text", "annotation_id", "annotator", *SPAN_KEYS)}
    keys = [known.get(plain_heading(heading), heading) for heading in layout.headings]
    tasks, span_columns = Tasks(file), set[str]()

    def document(row: list[str], line: int) -> Document | None:
        fields: Record = {key: cell for key, cell in zip(keys, row, strict=False) if key and cell}
        for key, cell in fields.items():
            if key != "text" and (key in span_columns or _LOOKS_LIKE_SPANS.search(cell)):
                span_columns.add(key)
                fields[key] = _spans_in(cell)
        if re.fullmatch("[0-9]{1,18}", name := _number(str(fields.get("id")).strip())):
            fields["id"] = int(name)
        if "annotation_id" in keys or any(map(is_regions, fields.values())):
            return tasks.document(fields, line)
        return span_document(file, fields, line)

    return build_each(file, rows, document)


def _number(cell: str) -> str:
    """A sentence's number as a spreadsheet may spell it: 7, 7.0, 07 and other scripts' digits are one."""
    found = re.fullmatch(r"(\d{1,18})(?:[.,]0+)?", cell)
    return str(int(found[1])) if found else cell


def _sentences(file: InputFile, layout: Layout, rows: NumberedRows) -> Iterator[Sentence]:
    sentence, name = Sentence(), None
    for line, row in chain(rows, [(0, [])]):
        # A sentence's number is on each of its rows or on the first. Without any, an empty row ends it.
        number = _number(row[layout.sentence]) if row and layout.sentence is not None else ""
        if not (intact := file.intact("".join(row), line)) and not number.isprintable():
            number = ""
        if sentence.tokens and number and (name is None or name.isdigit() != number.isdigit()):
            message = f"the sentence number goes from {quote(name or '')} to {quote(number)}. Is that right?"
            file.say("sentence-number", message, line)
        blank = not row or not (row[layout.token] or row[layout.tag])
        if not row or (number and number != name) or (blank and name is None):
            if sentence.tokens:
                yield sentence
            sentence = Sentence(id=number or None)
        name = number or name
        if not intact:
            sentence.bad_lines.append(line)
        if not blank:
            if not row[layout.token]:
                file.say("empty-token", "this row has a tag but no word.", line)
            sentence.add(file, row[layout.token], row[layout.tag], line)
