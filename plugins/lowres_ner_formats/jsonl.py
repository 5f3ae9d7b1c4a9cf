"""A text and its spans in a JSON record: this project's JSONL, doccano's shapes and Prodigy's."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any

from lowres_ner.plugin import Format, InputFile, Match, Output, quote, record
from lowres_ner.text import Document, Offsets, Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats.records import BadRecord, Record, dumps, first_record, identity, is_json, read_records

_SPAN_KEYS = ("entities", "spans", "label", "labels", "annotations", "ents")
_Unit = Callable[[InputFile, int, str, list[Span]], list[Span]]


def _span(item: object) -> Span:
    match item:
        case [start, end, label]:
            return rules.make_span(start, end, label)
        case {"start_offset": start, "end_offset": end, "label": label}:
            return rules.make_span(start, end, label)
        case {"start": start, "end": end, **rest}:
            label = rest.get("label", rest.get("type"))
            return rules.make_span(start, end, label, rest.get("score"), rest.get("text"))
    raise BadRecord(f'{quote(item)} is not a span. Write {{"start": 0, "end": 5, "label": "PER"}}.')


def _span_key(fields: Record) -> str | None:
    """The key that holds the spans. Another of these keys may hold the classes of the whole text."""
    lists = [key for key in _SPAN_KEYS if isinstance(fields.get(key), list)]
    filled = [key for key in lists if any(not isinstance(item, str) for item in fields[key])]
    if len(filled) > 1:
        raise BadRecord(f'both "{filled[0]}" and "{filled[1]}" hold spans. Keep one of them.')
    return next(iter(filled or lists), None)


def _tokens(value: Any, text: str) -> list[Offsets] | None:
    """Offsets from pairs or from Prodigy's objects. None for any other kind of tokens."""
    try:
        pairs = [(item["start"], item["end"]) if isinstance(item, dict) else item for item in value]
        offsets = [(start, end) for start, end in pairs]
    except (TypeError, KeyError, ValueError):
        return None
    edges = [0, *(edge for pair in offsets for edge in pair), len(text)]
    if not all(type(edge) is int for edge in edges):
        return None
    if any(left > right for left, right in pairwise(edges)):
        raise BadRecord('the "tokens" overlap or lie outside the text. Correct their offsets or remove them.')
    return [(start, end) for start, end in offsets if start < end]


def _document(file: InputFile, unit: _Unit, fields: Record, line: int) -> Document | None:
    text_key = "data" if "text" not in fields and isinstance(fields.get("data"), str) else "text"
    text, key = fields.get(text_key), _span_key(fields)
    items = fields[key] if key else []
    if not isinstance(text, str):
        held = "".join(
            f" The span {s.start}-{s.end} ({quote(s.label)}) is out of range." for s in map(_span, items[:1])
        )
        raise BadRecord(f'this record has no string under "text".{held} Add its text.')
    answer = fields.get("answer") if "_task_hash" in fields or key in ("spans", None) else None
    if answer in ("reject", "ignore"):
        if rules.unfinished(file, line, f'the answer was "{answer}" ({len(items)} spans)'):
            return None
    elif answer != "accept" and (key is None or "_task_hash" in fields):
        why = "nobody has answered this task" if key else 'this record has no "entities"'
        if rules.unfinished(file, line, why):
            return None
    spans: list[Span] = []
    with rules.if_wanted(file):
        by_user: dict[str, list[Span]] = {}
        for item in items:
            by_user.setdefault(str(item.get("user")) if isinstance(item, dict) else "", []).append(_span(item))
        spans = unit(file, line, text, rules.one_annotator(file, line, list(by_user.values()) or [[]]))
    tokens = _tokens(fields.get("tokens"), text)
    used = (text_key, key or "", "" if tokens is None else "tokens")
    return Document(text, spans, tokens=tokens, **identity(file, line, fields, used))


def _utf16(file: InputFile, line: int, text: str, spans: list[Span]) -> list[Span]:
    return rules.checked(text, rules.from_utf16(text, spans))


def _off_edges(text: str, spans: list[Span]) -> int:
    edges = [edge for span in spans for edge in (span.start, span.end) if 0 < edge < len(text)]
    blank = sum(text[span.start].isspace() + text[span.end - 1].isspace() for span in spans)
    return blank + sum(text[edge - 1 : edge + 1].isalnum() for edge in edges)


def _doccano_unit(file: InputFile, line: int, text: str, spans: list[Span]) -> list[Span]:
    """doccano's editor counts UTF-16 units, but scripts that write its format count code points."""
    if not rules.units_differ(text, spans):
        return rules.checked(text, spans)
    readings = {}
    with suppress(BadRecord):
        readings["UTF-16 units"] = _utf16(file, line, text, spans)
    with suppress(BadRecord):
        readings["code points"] = rules.checked(text, spans)
    if not readings:
        return rules.checked(text, spans)
    faults = {unit: _off_edges(text, reading) for unit, reading in readings.items()}
    best, *tied = (unit for unit in readings if faults[unit] == min(faults.values()))
    if tied:
        raise BadRecord(
            "these offsets could count UTF-16 units or code points, which differ after an emoji. Pass "
            "--format doccano-utf16 if they were made in doccano's editor, or else --format jsonl."
        )
    file.say("utf-16", f"these offsets fit the words as {best}, and are read so.", line, "note")
    return readings[best]


def _read(unit: _Unit, file: InputFile) -> Iterator[Document]:
    return read_records(file, partial(_document, file, unit))


def _match(file: InputFile) -> Match:
    return Match.YES if is_json(file) or file.suffix in (".jsonl", ".ndjson", ".json") else Match.NO


def _match_doccano(file: InputFile) -> Match:
    match first_record(file):
        case {"entities": [{"start": _}, *_]} | {"spans": _} | {"annotation_id": _} | {"data": dict()}:
            return Match.NO
        case {"label": [dict(), *_]} | {"labels": [dict(), *_]} | {"tokens": _}:
            return Match.NO
        case {"label": list()} | {"labels": list()} | {"annotations": list()} | {"relations": list()}:
            return Match.EXACT
        case {"entities": [{"start_offset": _}, *_]}:
            return Match.EXACT
    return Match.NO


def _lines(document: Document, output: Output) -> str:
    return dumps(record(document)) + "\n"


_read_code_points = partial(_read, rules.in_either_unit)
FORMATS = [
    Format("jsonl", "A JSON object a line, with text and entities", ".jsonl", _match, _read_code_points, _lines),
    Format("prodigy", "Prodigy's JSONL", read=_read_code_points),
    Format("doccano", "doccano's JSONL", match=_match_doccano, read=partial(_read, _doccano_unit)),
    Format("doccano-utf16", "doccano's JSONL, counting UTF-16 units", read=partial(_read, _utf16)),
]
