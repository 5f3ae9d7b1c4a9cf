"""Reading another system's predictions, and making sure that they are about the gold records."""

import json
import logging
import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rapidfuzz.distance import Prefix

from lowres_ner.corpus.locating import CorpusLike
from lowres_ner.corpus.reading import IN_MEMORY, read, read_gold
from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.plugin import InputFile, Language, quote
from lowres_ner.text import Document, Span

log = logging.getLogger("lowres_ner")
_LAST_TWO_COLUMNS = ("conll:tag=-2", "conll:tag=-1")
_TWO_TAGS = re.compile(r"\s(?:O|[BIESLUM]-\S+)\s+(?:O|[BIESLUM]-\S+)\s*$")
_VALUE = re.compile(r"\S")


def read_predictions(
    predictions: CorpusLike, gold: Sequence[Document], language: Language, format: str | None = None
) -> list[Document]:
    """The predicted entities on the gold texts, record for record."""
    if isinstance(predictions, Iterator):
        predictions = list(predictions)
    where = os.fspath(predictions) if isinstance(predictions, str | os.PathLike) else "the predictions"
    if (lists := _span_lists(predictions)) is None:
        return _onto(gold, read_gold(predictions, format or _last_column(predictions), language), where)
    if len(lists) != len(gold):
        raise DataError(
            f"this has {len(lists)} lists of spans and there are {len(gold)} gold records. Give one list for each, "
            "also where it is empty.",
            where,
        )
    # Scoring needs no confidence, and `json.dump(..., default=str)` saves a pipeline's as strings.
    lists = [[{key: span[key] for key in span.keys() - {"score"}} for span in spans] for spans in lists]
    records = [{"text": document.text, "entities": spans} for document, spans in zip(gold, lists, strict=True)]
    try:
        return _onto(gold, read_gold(records, None, language), where)
    except DataError as error:
        raise DataError(str(error).replace(f"{IN_MEMORY}:", "list "), where) from error


def conlleval_formats(gold: CorpusLike, predictions: CorpusLike, language: Language) -> tuple[str, str] | None:
    """The formats that read each side, if both are one file whose rows end in a gold and a predicted tag.

    A corpus with a column of chunks has two tags a row too, but they have no type in common.
    """
    if not (isinstance(gold, str | os.PathLike) and isinstance(predictions, str | os.PathLike)):
        return None
    if not (_last_column(gold) and _last_column(predictions) and Path(gold).samefile(predictions)):
        return None
    sides = (read(gold, format, language=language, report=lambda _: None) for format in _LAST_TWO_COLUMNS)
    wanted, given = ({span.label for document in side for span in document.entities} for side in sides)
    if wanted and given and not wanted & given:
        return None
    log.info("The last column of %s is read as the predictions, and the one before it as gold.", gold)
    return _LAST_TWO_COLUMNS


def _last_column(source: CorpusLike) -> str | None:
    """The format that reads only the last column, if this is a file whose rows end in two tags."""
    if not (file := _text_file(source)):
        return None
    rows = [line for line in file.head_lines if line.strip() and not line.startswith(("#", "-DOCSTART-"))]
    return _LAST_TWO_COLUMNS[1] if rows and all(map(_TWO_TAGS.search, rows)) else None


def _text_file(source: CorpusLike) -> InputFile | None:
    """The source as a text file that can be read more than once, if it is one."""
    if not (isinstance(source, str | os.PathLike) and Path(source).is_file()):
        return None
    file = InputFile(Path(source), lambda _: None)
    try:
        return file if file.head else None
    except LowresNerError:
        return None


def _span_lists(predictions: CorpusLike) -> Sequence[Any] | None:
    """A list of spans for each record, if the predictions are only that, as a transformers pipeline returns them."""
    values: Any = predictions
    if (file := _text_file(predictions)) and file.head.lstrip().startswith("["):
        try:
            values = list(_json_values(file.text()))
        except (ValueError, RecursionError):
            return None
        if len(values) == 1 and _are_span_lists(values[0]):
            values = values[0]
    return values if _are_span_lists(values) else None


def _json_values(text: str) -> Iterator[Any]:
    """The values of a JSON or a JSONL file."""
    decoder, at = json.JSONDecoder(), 0
    while found := _VALUE.search(text, at):
        value, at = decoder.raw_decode(text, found.start())
        yield value


def _are_span_lists(values: object) -> bool:
    if not (isinstance(values, list | tuple) and values and all(isinstance(spans, list) for spans in values)):
        return False
    return all(isinstance(span, Mapping) and span.keys() & {"start", "start_pos"} for spans in values for span in spans)


def _onto(gold: Sequence[Document], predicted: Sequence[Document], where: str) -> list[Document]:
    # Texts first: where a record is missing, the first one that differs shows the place.
    moved = [_move(*pair, number) for number, pair in enumerate(zip(gold, predicted, strict=False), 1)]
    if len(gold) != len(predicted):
        odd = max(gold, predicted, key=len)[len(moved)]
        raise DataError(
            f"this has {len(predicted)} records and the gold corpus has {len(gold)}. Record {len(moved) + 1} "
            f"({odd.source or 'in memory'}, {quote(odd.text)}) has no partner. "
            "Give one prediction for each gold record.",
            where,
        )
    return moved


def _move(gold: Document, predicted: Document, number: int) -> Document:
    """Texts may differ in spacing alone, as they do after a trip through a format of tokens."""
    if gold.text == predicted.text:
        return gold.with_entities(predicted.entities)
    here, there = ([at for at, mark in enumerate(side.text) if not mark.isspace()] for side in (gold, predicted))
    letters = ["".join(side.text.split()) for side in (gold, predicted)]
    if letters[0] != letters[1]:
        same = Prefix.similarity(*letters)
        wanted, found = (
            quote(side.text[places[same] :]) if same < len(places) else "nothing more"
            for side, places in ((gold, here), (predicted, there))
        )
        raise DataError(
            f"record {number} is not the text of gold record {number} ({gold.source or 'in memory'}): after "
            f"{same} like characters it has {found} where the gold has {wanted}. Tag the gold texts, in order.",
            predicted.source,
        )
    spans = []
    for span in predicted.entities:
        first, last = bisect_left(there, span.start), bisect_left(there, span.end) - 1
        if first > last:
            raise DataError(f"the span {span.start}-{span.end} holds only spaces. Remove it.", predicted.source)
        spans.append(Span(here[first], here[last] + 1, span.label, span.score))
    return gold.with_entities(spans)
