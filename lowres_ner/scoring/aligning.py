"""Putting gold and predicted spans on the same footing, so that they can be compared."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from lowres_ner.errors import DataError
from lowres_ner.plugin import Language
from lowres_ner.text import Document, Offsets, Span


class Pair(NamedTuple):
    """One record's text with both sides' spans as they are scored, in order."""

    text: str
    gold: list[Span]
    predicted: list[Span]


def trim(text: str, start: int, end: int, language: Language | None) -> Offsets:
    """A span without edge punctuation (with no language, whitespace). One that is all edge stays whole."""
    if language is None:
        piece = text[start:end]
        left, right = end - len(piece.lstrip()), start + len(piece.rstrip())
    else:
        left, right = language.trim(text, start, end)
    return (left, right) if left < right else (start, end)


def comparable(spans: Sequence[Span], gold: Document, language: Language | None) -> list[Span]:
    """The spans widened to the gold record's tokens or, if it has none, trimmed.

    No span is merged or dropped. Two that widen to the same tokens stay two, and since a gold entity
    can be found only once, the second counts as an error.
    """
    if not gold.tokens:
        return sorted(Span(*trim(gold.text, span.start, span.end, language), span.label) for span in spans)
    starts, ends = zip(*gold.tokens, strict=True)
    widened = []
    for span in spans:
        first, last = bisect_right(ends, span.start), bisect_left(starts, span.end) - 1
        start, end = (starts[first], ends[last]) if first <= last else (span.start, span.end)
        widened.append(Span(start, end, span.label))
    return sorted(widened)


def align(gold: Sequence[Document], predicted: Sequence[Document], language: Language | None) -> list[Pair]:
    """Pair the records in order. Offsets mean nothing in another text, so the texts must be equal."""
    if len(gold) != len(predicted):
        raise DataError(f"there are {len(gold)} gold records but {len(predicted)} predicted ones.")
    pairs = []
    for number, (truth, guess) in enumerate(zip(gold, predicted, strict=True), 1):
        if truth.text != guess.text:
            raise DataError(f"the text of prediction {number} is not its gold record's.", truth.source)
        sides = (comparable(side.entities, truth, language) for side in (truth, guess))
        pairs.append(Pair(truth.text, *sides))
    return pairs
