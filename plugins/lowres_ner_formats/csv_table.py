"""Tables saved as CSV or TSV."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

from lowres_ner.errors import DataError
from lowres_ner.plugin import Format, InputFile, Match, quote
from lowres_ner.text import Document
from lowres_ner_formats.entity_table import write_csv
from lowres_ner_formats.table import read_table
from lowres_ner_formats.table_layout import OPTIONS, Layout, no_headings_message, with_headings, without_headings

_MAX_CELL = 100_000_000


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    """Each line alone, so that one stray quotation mark cannot hide the rest."""
    return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]


def _layout(file: InputFile) -> tuple[str, Layout] | None:
    """The delimiter, and the layout of the lines that are not blank."""
    tables = {delimiter: _split(file.head_lines, delimiter) for delimiter in ",;\t|" if delimiter in file.head}
    for delimiter, rows in tables.items():
        filled = [row for row, line in zip(rows, file.head_lines, strict=True) if line.strip()]
        if layout := with_headings(filled, file.options):
            return delimiter, layout
    for delimiter in () if file.options else ",;":
        if layout := without_headings(tables.get(delimiter, [])):
            return delimiter, layout
    return None


def match(file: InputFile) -> Match:
    if not (found := _layout(file)):
        return Match.NO
    return Match.EXACT if found[1].is_labelled or file.suffix in (".csv", ".tsv") else Match.MAYBE


def _rows(file: InputFile, delimiter: str, layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """The rows under the headings, each with the line that it starts on."""
    lines = file.lines(check=False)
    above = list(islice(((number, line) for number, line in lines if line.strip()), layout.first_row))
    before, headings = above[-1] if above else (0, "")
    if not file.intact(headings, before):
        return
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    # A script that writes tabs leaves a quotation mark bare; a spreadsheet doubles and encloses it.
    of_texts = layout.row_holds == "spans"
    bare = re.compile(r'(^|\t)"(?=\t|\r?$)' if delimiter == "\t" and not of_texts else "(?!)()")
    texts = (bare.sub(r'\1""""', line) if '"' in line else line for _, line in lines)
    # Offsets count the spaces before a text, unless the headings show that every delimiter has one after it.
    padded = not of_texts or f"{delimiter} " in headings
    reader = csv.reader(texts, delimiter=delimiter, strict=True, skipinitialspace=padded)
    start, width = before + 1, len(layout.headings)
    try:
        for row in reader:
            if any(map(str.strip, row[width:])):
                message = f"this row has {len(row)} cells, not {width}. Put a cell that holds {quote(delimiter)}"
                file.refuse("bad-record", f"{message} in quotation marks.", start)
            else:
                yield start, row[:width]
            start = before + reader.line_num + 1
    except csv.Error as error:
        message = f'a quotation mark is not closed ({error}). Write one that is a token as """".'
        raise DataError(message, file.at(start)) from error


def read(file: InputFile) -> Iterator[Document]:
    if not (found := _layout(file)):
        raise DataError(no_headings_message(file.options), file.name)
    return read_table(file, found[1], _rows(file, *found))


FORMAT = Format("csv", "A spreadsheet, as CSV or TSV", ".csv", match, read, write=write_csv, options=OPTIONS)
