"""Rows of named values, from Parquet, Arrow or memory: `datasets` objects, pandas frames and lists of dicts."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from lowres_ner.plugin import InputFile, quote
from lowres_ner.text import Document
from lowres_ner_formats import gliner
from lowres_ner_formats.huggingface import TaggedRecords, has_tokens
from lowres_ner_formats.jsonl import SPAN_KEYS, span_document
from lowres_ner_formats.records import MAX_NESTING, BadRecord, Record, as_record, build_each

_SAMPLE_ROWS = 100


def _plain(value: Any, feature: Any, depth: int = 0) -> Any:
    """A value as JSON would hold it, with the name in place of the number of each of the `feature`'s ClassLabels."""
    if value is None or type(value) in (str, bool):
        return value
    if depth > MAX_NESTING:
        raise BadRecord(f"this row is nested over {MAX_NESTING} levels deep. Flatten it.")
    match feature:
        case {"feature": inner, "_type": str()} | [inner]:
            feature = inner
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [item if type(item) is str else _plain(item, feature, depth + 1) for item in value]
    if isinstance(value, Mapping):
        features = feature if isinstance(feature, dict) else {}
        return {str(key): _plain(item, features.get(key), depth + 1) for key, item in value.items()}
    if type(value) is int and isinstance(feature, dict) and isinstance(names := feature.get("names"), list):
        # `datasets` writes -1 where nobody gave a label.
        if value >= len(names):
            raise BadRecord(f"the label {value} has no name: the data set has {len(names)} names. Correct it.")
        return str(names[value]) if value >= 0 else None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if isinstance(value, int) else None if isinstance(value, bytes) else str(value)


def _record(row: object, features: object) -> Record:
    if not isinstance(fields := as_record(_plain(row, features)), dict):
        raise BadRecord(f"{quote(row)} is not a row of named values. Give a dict with tokens and ner_tags.")
    for key, value in fields.items():
        if isinstance(value, list) and value and all(item is None for item in value):
            fields[key] = None
        # Before version 4, `datasets` stored a list of objects as an object of lists.
        elif key in SPAN_KEYS and isinstance(value, dict) and all(isinstance(held, list) for held in value.values()):
            if len(set(map(len, value.values()))) > 1:
                raise BadRecord(f"the lists under {quote(key)} differ in length. Give each span all its values.")
            fields[key] = [dict(zip(value, items, strict=True)) for items in zip(*value.values(), strict=True)]
    return fields


def read_rows(file: InputFile, rows: Iterable[object], features: object = None) -> Iterator[Document]:
    """A document for each row, whose number is its line. `features` is a data set's description, as JSON has it."""
    rows = iter(rows)
    sample = list(islice(rows, _SAMPLE_ROWS))
    tagged = TaggedRecords(file, repr([features, *sample]))

    def document(row: object, number: int) -> Document | None:
        fields = _record(row, features)
        if gliner.TOKENS in fields:
            return gliner.document(file, fields, number)
        if file.options or has_tokens(fields):
            return tagged.document(fields, number)
        if "text" not in fields:
            columns = quote(", ".join(fields), 200)
            raise BadRecord(f'this row has no "tokens" and no "text", but {columns}. Rename its columns.')
        return span_document(file, fields, number)

    yield from build_each(file, enumerate(chain(sample, rows), 1), document)
    tagged.finish()


def from_object(data: Any, file: InputFile) -> Iterator[Document] | None:
    """The documents of a `datasets` object, a pandas frame or a list of rows. Neither library is imported."""
    if hasattr(data, "features") and hasattr(data, "with_format"):
        return read_rows(file, data.with_format(None), data.features.to_dict() if data.features else None)
    if hasattr(data, "iloc") and hasattr(data, "columns"):
        return read_rows(file, data.to_dict("records"))
    if isinstance(data, list | tuple) and data and isinstance(as_record(data[0]), Mapping):
        return read_rows(file, data)
    return None
