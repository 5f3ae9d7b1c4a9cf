"""Reading another system's predictions, and making sure that they are about the gold records."""

import logging
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from lowres_ner.corpus.reading import read
from lowres_ner.errors import DataError
from lowres_ner.plugin import Finding, Language, quote
from lowres_ner.plugin.findings import logged
from lowres_ner.text import Document, Span

log = logging.getLogger("lowres_ner")


class Predictions(NamedTuple):
    """They differ where an I- tag opens an entity: strict scoring drops it, and lenient scoring keeps it."""

    strict: list[Document]
    lenient: list[Document]


def read_predictions(path: Path, gold: Sequence[Document], language: Language) -> Predictions:
    """The file's entities on the gold texts, record for record."""
    illegal: list[Finding] = []
    with logged() as tell:

        def report(finding: Finding) -> None:
            (illegal.append if finding.level == "error" else tell)(finding)

        documents = list(read(path, language=language, report=report, keep_source=False))
    strict = _without_strays(documents, illegal)
    kept = _onto(gold, documents, path)
    if not illegal:
        return Predictions(kept, kept)
    log.warning(
        "%s: an I- tag opens an entity (%d in this file). Only the lenient score counts these.",
        illegal[0].source,
        len(illegal),
    )
    return Predictions(_onto(gold, strict, path), kept)


def _without_strays(documents: Sequence[Document], illegal: Sequence[Finding]) -> list[Document]:
    """The documents without the entities that an I- tag opens. Any other fault is an error."""
    firsts = [(document.source and document.source.line) or 0 for document in documents]
    strays: dict[int, set[int]] = {}
    for finding in illegal:
        number = bisect_right(firsts, (finding.source and finding.source.line) or 0) - 1
        # A line that holds several records does not tell which of them is meant.
        unclear = number < 0 or (number > 0 and firsts[number - 1] == firsts[number])
        if finding.kind != "illegal-tag" or finding.opening_token is None or unclear:
            raise DataError(finding.message, finding.source)
        start, _ = (documents[number].tokens or ())[finding.opening_token]
        strays.setdefault(number, set()).add(start)
    return [
        document.with_entities(span for span in document.entities if span.start not in strays[number])
        if number in strays
        else document
        for number, document in enumerate(documents)
    ]


def _onto(gold: Sequence[Document], predicted: Sequence[Document], path: Path) -> list[Document]:
    # Texts first: where a record is missing, the first one that differs shows the place.
    moved = [_move(*pair, number) for number, pair in enumerate(zip(gold, predicted, strict=False), 1)]
    if len(gold) != len(predicted):
        odd = max(gold, predicted, key=len)[len(moved)]
        raise DataError(
            f"this has {len(predicted)} records and the gold file has {len(gold)}. Record {len(moved) + 1} "
            f"({odd.source}, {quote(odd.text)}) has no partner. Give one prediction for each gold record.",
            path,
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
            f"record {number} is not the text of gold record {number} ({gold.source}): after {same} like "
            f"characters it has {found} where the gold has {wanted}. Tag the gold texts, in order.",
            predicted.source,
        )
    spans = []
    for span in predicted.entities:
        first, last = bisect_left(there, span.start), bisect_left(there, span.end) - 1
        if first > last:
            raise DataError(f"the span {span.start}-{span.end} holds only spaces. Remove it.", predicted.source)
        spans.append(Span(here[first], here[last] + 1, span.label, span.score))
    return gold.with_entities(spans)
