"""Spreadsheets saved as CSV or TSV: a token a row, or a sentence a row with lists in its cells."""

import ast
import csv
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from lowres_ner.errors import DataError
from lowres_ner.plugin import InputFile, Match, quote
from lowres_ner.text import Document
from lowres_ner_formats.huggingface import TaggedRecords
from lowres_ner_formats.records import BadRecord, Record, whole_characters
from lowres_ner_formats.tags import TagReader, looks_like_tag
from lowres_ner_formats.tokens import from_tokens

# Headings, without case, spaces and signs. The first that a table has is taken.
_TOKENS = ("word", "token", "words", "tokens", "form")
_TEXTS = ("text", "sentence")
_TAGS = ("nertags", "nertag", "ner", "netag", "biotag", "iobtag", "tag", "tags", "label", "labels", "entity")
_SENTENCES = ("sentenceid", "sentid", "sentenceidx", "sentenceno", "sentno", "sentencenumber", "sentence", "sent")
_TITLE_ROWS = 20
_MAX_CELL = 100_000_000
_ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?[0-9]{1,9}+"""
# numpy prints its lists without commas.
_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM})[\s,]*+)*+\]")


@dataclass(frozen=True)
class _Layout:
    delimiter: str
    skipped_lines: int
    headings: list[str]
    token: int
    tag: int
    sentence: int | None
    sample: list[str]


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower().replace("#", "no"))


def _column(headings: list[str], names: tuple[str, ...]) -> int | None:
    return next((headings.index(name) for name in names if name in headings), None)


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    """Each line alone, so that one stray quotation mark cannot hide the rest."""
    return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]


def _layout(file: InputFile) -> _Layout | None:
    lines = file.head_lines
    for delimiter in ",;\t|":
        for index, row in enumerate(_split(lines[:_TITLE_ROWS], delimiter)):
            headings = list(map(_plain, row))
            tag, token = _column(headings, _TAGS), _column(headings, _TOKENS + _TEXTS)
            if tag is None or token is None or any(map(looks_like_tag, (row[-1], row[tag]))):
                continue
            sample = [r[tag].strip() for r in _split(lines[index + 1 :], delimiter) if len(r) > tag]
            # Texts with a class each are no tagged corpus.
            if headings[token] in _TEXTS and not any(map(looks_like_tag, re.findall(r"[\w-]+", " ".join(sample)))):
                continue
            sentence = _column(headings, tuple(name for name in _SENTENCES if name != headings[token]))
            skipped = sum(bool(line.strip()) for line in lines[: index + 1])
            return _Layout(delimiter, skipped, [cell.strip() for cell in row], token, tag, sentence, sample)
    for delimiter in ",;":
        rows = [row for row in _split(lines[:200], delimiter) if any(row)]
        sample = [row[1].strip() for row in rows if len(row) == 2]
        if len(rows) > 1 and 2 * sum(map(looks_like_tag, sample)) > len(rows):
            return _Layout(delimiter, 0, ["word", "tag"], 0, 1, None, sample)
    return None


def match(file: InputFile) -> Match:
    layout = _layout(file)
    if layout is None:
        return Match.NO
    # A line of prose could read like headings.
    tagged = any(map(looks_like_tag, re.findall(r"[\w-]+", " ".join(layout.sample))))
    return Match.EXACT if tagged or file.suffix in (".csv", ".tsv") else Match.MAYBE


def _rows(file: InputFile, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """The rows under the headings, each with the line that it starts on."""
    lines = file.lines()
    skipped = islice((number for number, line in lines if line.strip()), layout.skipped_lines)
    before = max(skipped, default=0)
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    # A script that writes tabs leaves a quotation mark bare; a spreadsheet doubles and encloses it.
    bare = re.compile(r'(^|\t)"(?=\t|\r?$)' if layout.delimiter == "\t" else "(?!)()")
    texts = (bare.sub(r'\1""""', line) if '"' in line else line for _, line in lines)
    reader = csv.reader(texts, delimiter=layout.delimiter, strict=True, skipinitialspace=True)
    start = before + 1
    try:
        for row in reader:
            cells = [cell.strip(" \t\N{NO-BREAK SPACE}") for cell in row]
            if any(cells[len(layout.headings) :]):
                message = f"this row has {len(cells)} cells, not {len(layout.headings)}. Put a cell that holds"
                file.refuse("bad-record", f"{message} {quote(layout.delimiter)} in quotation marks.", start)
            elif not layout.skipped_lines or cells != layout.headings:
                yield start, cells + [""] * (len(layout.headings) - len(cells))
            start = before + reader.line_num + 1
    except csv.Error as error:
        message = f'a quotation mark is not closed ({error}). Write one that is a token as """".'
        raise DataError(message, file.at(start)) from error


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


def _sentence_rows(file: InputFile, layout: _Layout) -> Iterator[Document]:
    records = TaggedRecords(file)
    for line, row in _rows(file, layout):
        if not any(row):
            continue
        fields: Record = {
            "id" if _plain(heading) == "id" else heading: cell
            for index, (heading, cell) in enumerate(zip(layout.headings, row, strict=False))
            if heading and cell and index not in (layout.token, layout.tag)
        }
        try:
            if row[layout.tag].startswith("[") and not _LIST.fullmatch(row[layout.token]):
                raise BadRecord(f"{quote(row[layout.token])} is not a list, as its tags are. Correct it.")
            fields |= {"tokens": _items(row[layout.token]), "ner_tags": _items(row[layout.tag]) or None}
            document = records.document(whole_characters(fields), line)
        except BadRecord as error:
            file.refuse("bad-record", str(error), line)
        else:
            if document is not None:
                yield document
    records.finish()


def _number(cell: str) -> str:
    """A sentence's number as a spreadsheet may spell it: 7, 7.0, 07 and other scripts' digits are one."""
    found = re.fullmatch(r"(\d{1,18})(?:[.,]0+)?", cell)
    return str(int(found[1])) if found else cell


def _token_rows(file: InputFile, layout: _Layout) -> Iterator[Document]:
    reader = TagReader(file, filter(None, layout.sample))
    rows: list[tuple[str, str, int]] = []
    name = None
    for line, row in chain(_rows(file, layout), [(0, [])]):
        # A sentence's number is on each of its rows or on the first. Without any, an empty row ends it.
        number = _number(row[layout.sentence]) if row and layout.sentence is not None else ""
        if rows and number and (name is None or name.isdigit() != number.isdigit()):
            message = f"the sentence number goes from {quote(name or '')} to {quote(number)}. Is that right?"
            file.say("sentence-number", message, line)
        blank = not row or not (row[layout.token] or row[layout.tag])
        if rows and (not row or (number and number != name) or (blank and name is None)):
            tokens, tags, lines = zip(*rows, strict=True)
            yield from_tokens(file, lines[0], tokens, reader.spans(tokens, tags, lines), id=name)
            rows = []
        name = number or name
        if not blank:
            if not row[layout.token]:
                file.say("empty-token", "this row has a tag but no word.", line)
            if not rows:
                start, size = file.at(line), 0
            rows.append((row[layout.token], row[layout.tag], line))
            size += len(row[layout.token])
            file.check_size(start, size, len(rows))
    reader.finish()


def read(file: InputFile) -> Iterator[Document]:
    layout = _layout(file)
    if layout is None:
        raise DataError('no row has the headings of a tagged table. Name its columns "word" and "tag".', file.name)
    if {"start", "end"} <= set(map(_plain, layout.headings)) and _plain(layout.headings[layout.token]) in _TEXTS:
        raise DataError("this lists entities without their texts. Name the corpus that it came from.", file.name)
    cells = list(filter(None, layout.sample))
    listed = sum(cell.startswith("[") or (" " in cell and all(map(looks_like_tag, cell.split()))) for cell in cells)
    return _sentence_rows(file, layout) if 2 * listed >= len(cells) else _token_rows(file, layout)
