"""What became of each entity: found, or one of four kinds of error."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lowres_ner.scoring.aligning import Pair
from lowres_ner.text import Span

ERROR_KINDS = ("boundary", "type", "missed", "spurious")
NO_ENTITY = "O"


class Outcome(NamedTuple):
    """A gold span, a predicted one or a pair of them, with its kind: "correct" or one of `ERROR_KINDS`."""

    kind: str
    gold: Span | None
    predicted: Span | None

    @property
    def label(self) -> str:
        return next(span.label for span in (self.gold, self.predicted) if span)


def outcomes(pair: Pair) -> list[Outcome]:
    """Each span of either side appears in exactly one outcome.

    Equal spans pair first, then overlapping ones of one type ("boundary"), then overlapping ones of
    two types ("type"), the largest overlap first. What is left is "missed" or "spurious".
    """
    truth, guess = Counter(pair.gold), Counter(pair.predicted)
    found = [Outcome("correct", span, span) for span in (truth & guess).elements()]
    gold, predicted = (dict(enumerate(sorted(rest.elements()))) for rest in (truth - guess, guess - truth))
    for differ, _, left, right in sorted(_overlaps(list(gold.values()), list(predicted.values()))):
        if left in gold and right in predicted:
            found.append(Outcome("type" if differ else "boundary", gold.pop(left), predicted.pop(right)))
    found += [Outcome("missed", span, None) for span in gold.values()]
    return found + [Outcome("spurious", None, span) for span in predicted.values()]


def _overlaps(gold: Sequence[Span], predicted: Sequence[Span]) -> Iterator[tuple[bool, int, int, int]]:
    """(types differ, minus the overlap, gold index, predicted index), in one sweep over sorted spans."""
    near: list[int] = []
    upcoming = 0
    for left, span in enumerate(gold):
        while upcoming < len(predicted) and predicted[upcoming].start < span.end:
            near.append(upcoming)
            upcoming += 1
        near = [right for right in near if predicted[right].end > span.start]
        for right in near:
            other = predicted[right]
            if (shared := min(span.end, other.end) - max(span.start, other.start)) > 0:
                yield span.label != other.label, -shared, left, right
