"""A text and its spans in a JSON record: this project's JSONL, doccano's shapes and Prodigy's.

The spans may also be spaCy's, Flair's or those of the transformers pipeline.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any

from lowres_ner.plugin import Format, InputFile, Match, Output, quote, record
from lowres_ner.text import Document, Offsets, Span
from lowres_ner_formats import spans as rules
from lowres_ner_formats import units
from lowres_ner_formats.records import BadRecord, Record, dumps, first_record, identity, is_json, read_records
from lowres_ner_formats.tags import PREFIXED

SPAN_KEYS = ("entities", "spans", "label", "labels", "annotations", "ents")
_Unit = Callable[[InputFile, int, str, list[Span]], list[Span]]


def _span(item: object) -> Span:
    match item:
        case [start, end, label]:
            return rules.make_span(start, end, label)
        case {"start_offset": start, "end_offset": end, "label": label}:
            return rules.make_span(start, end, label)
        case {"start_pos": start, "end_pos": end, "labels": [{"value": label} as best, *_], **rest}:  # Flair
            return rules.make_span(start, end, label, best.get("confidence"), rest.get("text"))
        case {"start": start, "end": end, **rest}:
            label = next((rest[key] for key in ("label", "type", "entity_group", "entity") if key in rest), None)
            return rules.make_span(start, end, label, rest.get("score"), rest.get("text"))
    raise BadRecord(f'{quote(item)} is not a span. Write {{"start": 0, "end": 5, "label": "PER"}}.')


def _is_class(item: object) -> bool:
    return isinstance(item, str) or (isinstance(item, dict) and item.keys() == {"value", "confidence"})


def _join_subwords(text: str, items: list[Any]) -> list[Any]:
    """Whole entities, if these are the tagged subwords of a transformers pipeline that does not aggregate them."""
    if not all(isinstance(item, dict) and "entity" in item and "word" in item for item in items):
        return items
    joined: list[Record] = []
    for span in map(_span, items):
        prefix, label = (found[1], found[2]) if (found := PREFIXED.fullmatch(span.label)) else ("I", span.label)
        last = joined[-1] if joined else {}
        if prefix in "IMEL" and last.get("label") == label and not text[last["end"] : span.start].strip():
            last["end"] = span.end
        elif span.label != "O":
            joined.append({"start": span.start, "end": span.end, "label": label, "score": span.score})
    return joined


def _span_key(fields: Record) -> str | None:
    """The key that holds the spans. Another of these keys may hold the classes of the whole text."""
    lists = [key for key in SPAN_KEYS if isinstance(fields.get(key), list)]
    filled = [key for key in lists if not all(map(_is_class, fields[key]))]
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
        for item in _join_subwords(text, items):
            by_user.setdefault(str(item.get("user")) if isinstance(item, dict) else "", []).append(_span(item))
        spans = unit(file, line, text, rules.one_annotator(file, line, list(by_user.values()) or [[]]))
    tokens = _tokens(fields.get("tokens"), text)
    used = (text_key, key or "", "" if tokens is None else "tokens")
    return Document(text, spans, tokens=tokens, **identity(file, line, fields, used))


def _read(unit: _Unit, file: InputFile) -> Iterator[Document]:
    return read_records(file, partial(_document, file, unit))


def span_document(file: InputFile, fields: Record, line: int) -> Document | None:
    """The document of a record with a text and its spans, which may come from any kind of file."""
    return _document(file, units.by_quoted_text, fields, line)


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


_read_code_points = partial(_read, units.by_quoted_text)
FORMATS = [
    Format("jsonl", "A JSON object a line, with text and entities", ".jsonl", _match, _read_code_points, _lines),
    Format("prodigy", "Prodigy's JSONL", read=_read_code_points),
    Format(
        "doccano", "doccano's JSONL", match=_match_doccano, read=partial(_read, units.by_word_edges), options=("crlf",)
    ),
    Format(
        "doccano-utf16",
        "doccano's JSONL, counting UTF-16 units",
        read=partial(_read, partial(units.by_word_edges, utf16=True)),
        options=("crlf",),
    ),
]
