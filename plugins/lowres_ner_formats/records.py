"""JSON records, from a file that holds one a line or a list of them."""

import json
import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from copy import copy
from typing import Any, TypeVar

from lowres_ner.errors import DataError
from lowres_ner.plugin import InputFile, quote
from lowres_ner.text import Source

MAX_NESTING = 100
Record = dict[str, Any]
R = TypeVar("R")
T = TypeVar("T")

# spaCy's examples are pairs: ["text", {"entities": [...]}].
_PAIR = r'\[\s*+"(?:[^"\\]|\\.)*+"\s*+,\s*+\{'
_START = re.compile(rf'\s*+(\[\s*+)?(\{{\s*+["}}]|{_PAIR})|\s*+{_PAIR}|\s*+\[\s*+\]\s*$')
_NOT_BY_LINE = re.compile(rf"\s*+(?!{_PAIR})(\[|\{{[ \t]*[\r\n])")
_SPACE = re.compile(r"\s*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_TOO_DEEP = f"this record is nested over {MAX_NESTING} levels deep. Flatten it."


def _finite(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise ValueError(f"{quote(digits)} is too large a number")
    return number


# pandas writes NaN for a missing value, which no other program would read back.
_DECODER = json.JSONDecoder(parse_float=_finite, parse_constant=lambda _: None)


class BadRecord(Exception):
    """One record cannot be read. Whoever catches this knows the file and line."""


def is_json(file: InputFile) -> bool:
    return bool(_START.match(file.head))


def as_record(value: object) -> object:
    """A pair of a text and its annotations as one record. Any other value stays as it is."""
    match value:
        case [str(text), dict(annotations)]:
            return {**annotations, "text": text}
    return value


def _checked(value: object, raw: str) -> Record:
    if not isinstance(value := as_record(value), dict):
        raise BadRecord(f"{quote(raw.strip())} is not a JSON object. Each record must be one.")
    if raw.count("[") + raw.count("{") > MAX_NESTING:
        level: list[Any] = [value]
        for _ in range(MAX_NESTING):
            inner = (item for held in level for item in (held.values() if isinstance(held, dict) else held))
            if not (level := [item for item in inner if isinstance(item, dict | list)]):
                break
        else:
            raise BadRecord(_TOO_DEEP)
    return whole_characters(value) if _SURROGATE_ESCAPE.search(raw) else value


def whole_characters(record: Record) -> Record:
    """The record, if no escape in it left half a character."""
    try:
        json.dumps(record, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise BadRecord(
            f"{error.object[error.start]!a} is half of a character (a lone surrogate), probably an "
            "emoji that was cut in two. Remove it or restore its other half."
        ) from error
    return record


def _complaint(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    detail = f"{error.msg}: column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
    return f"this is not valid JSON ({detail}). Correct it, or export the file again."


def parse_value(raw: str) -> object:
    """Any JSON value, within the limits of a record."""
    try:
        return _checked({"": _DECODER.decode(raw)}, raw)[""]
    except (ValueError, RecursionError) as error:
        raise BadRecord(_complaint(error)) from error


def _line_values(file: InputFile) -> Iterator[tuple[int, object, str]]:
    for number, line in file.lines():
        # Files that were joined end to end have a byte order mark in the middle.
        if raw := line.lstrip("\N{BYTE ORDER MARK}").strip():
            try:
                yield number, _DECODER.decode(raw), raw
            except (ValueError, RecursionError) as error:
                file.refuse("bad-record", _complaint(error), number)


def _whole_values(file: InputFile) -> Iterator[tuple[int, object, str]]:
    """The items of a list, or objects that spread over lines, each with the line that it starts on."""
    text = file.text(check=False)

    def skip(position: int) -> int:
        return _SPACE.match(text, position).end()  # type: ignore[union-attr]

    position, line, counted = skip(0), 1, 0
    if listed := text.startswith("[", position):
        position = skip(position + 1)
    try:
        while not (text.startswith("]", position) if listed else position == len(text)):
            line, counted = line + text.count("\n", counted, position), position
            value, end = _DECODER.raw_decode(text, position)
            if file.intact(raw := text[position:end], line):
                yield line, value, raw
            position = skip(end)
            if listed and text.startswith(",", position):
                position = skip(position + 1)
            elif listed and not text.startswith("]", position):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, position)
        if listed and skip(position + 1) < len(text):
            raise json.JSONDecodeError("Extra data", text, skip(position + 1))
    except (ValueError, RecursionError) as error:
        # The records after this place cannot be found again, so the error is the whole file's.
        stopped, line = getattr(error, "pos", position), getattr(error, "lineno", line)
        _quiet(file, keep_going=False).intact(text[stopped : stopped + 1], line)
        raise DataError(_complaint(error), file.at(line)) from error


def _quiet(file: InputFile, keep_going: bool) -> InputFile:
    """The same file, reporting nothing. It is copied, since a pipe cannot be opened anew."""
    quiet = copy(file)
    quiet.report, quiet.keep_going = lambda _: None, keep_going
    return quiet


def first_record(file: InputFile) -> Record:
    """The first record that can be read, to tell the file's shape by. Empty if there is none."""
    if not is_json(file):
        return {}
    start = file.head.find("{")
    if '"' not in file.head[:start]:
        with suppress(ValueError, RecursionError):
            return dict(_DECODER.raw_decode(file.head, start)[0])
    # It may be a pair, damaged, or longer than the head.
    with suppress(DataError):
        value = as_record(next(_values(_quiet(file, keep_going=True)), (0, None))[1])
        return value if isinstance(value, dict) else {}
    return {}


def _values(file: InputFile) -> Iterator[tuple[int, object, str]]:
    return _whole_values(file) if _NOT_BY_LINE.match(file.head) else _line_values(file)


def read_records(file: InputFile, build: Callable[[Record, int], T | None]) -> Iterator[T]:
    """What `build` makes of each JSON record and its line. It may skip one, or raise BadRecord."""
    values = ((line, (value, raw)) for line, value, raw in _values(file))
    return build_each(file, values, lambda found, line: build(_checked(*found), line))


def build_each(file: InputFile, rows: Iterable[tuple[int, R]], build: Callable[[R, int], T | None]) -> Iterator[T]:
    """What `build` makes of each row and its number. A BadRecord is the error of that row alone."""
    for line, row in rows:
        try:
            document = build(row, line)
        except BadRecord as error:
            file.refuse("bad-record", str(error), line)
        else:
            if document is not None:
                yield document


def _is_source(value: Any) -> bool:
    if not (isinstance(value, dict) and isinstance(value.get("file"), str)):
        return False
    return all(key in ("line", "page") and isinstance(value[key], int | None) for key in value.keys() - {"file"})


def identity(file: InputFile, line: int, record: Record, used: Collection[str]) -> Record:
    """A record's `id`, `meta` and `source`. Keys that the format has not `used` are kept as metadata.

    So is a source that is not to be kept, since a split keeps the records of one source together.
    """
    rest = {key: value for key, value in record.items() if key not in used}
    name = rest.pop("id") if type(rest.get("id")) in (str, int) else None
    source = file.at(line)
    if file.keep_source and _is_source(rest.get("source")):
        source = Source(**rest.pop("source"))
    meta = rest.pop("meta") if isinstance(rest.get("meta"), dict) else {}
    others = {key: value for key, value in rest.items() if value is not None}
    return {"id": name, "meta": others | meta, "source": source}


def dumps(value: object) -> str:
    """JSON on one line, also for programs that end a line at the Unicode line separators."""
    line = json.dumps(value, ensure_ascii=False)
    for separator in "\x85\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line
