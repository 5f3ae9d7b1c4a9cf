"""Entity precision, recall and F1, from seqeval."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from lowres_ner.plugin import Language
from lowres_ner.scoring.aligning import Pair, align
from lowres_ner.text import Document, Span

MODE = "seqeval strict IOB2"
# seqeval copies the rest of a sequence for each entity, so a long record goes to it in parts.
SEQUENCE_SPANS = 100


def score(gold: Sequence[Document], predicted: Sequence[Document], language: Language | None) -> dict[str, Any]:
    """Micro-averaged `precision`, `recall` and `f1` as fractions, `per_type`, and the `mode`."""
    return seqeval_scores(align(gold, predicted, language))


def rates(correct: int, gold: int, predicted: int) -> dict[str, Any]:
    """Scores from counts. As in seqeval, a share of nothing is 0."""
    return {
        "precision": correct / predicted if predicted else 0.0,
        "recall": correct / gold if gold else 0.0,
        "f1": 2 * correct / (gold + predicted) if correct else 0.0,
        "support": gold,
    }


def seqeval_scores(pairs: Sequence[Pair]) -> dict[str, Any]:
    labels = sorted({span.label for pair in pairs for span in (*pair.gold, *pair.predicted)})
    if not labels:  # seqeval raises when there is no entity at all.
        return {**rates(0, 0, 0), "per_type": {}, "mode": MODE}

    from seqeval.metrics import classification_report
    from seqeval.scheme import IOB2

    # seqeval strips hyphens from a type's name, and keeps its averages under names that a type could have.
    codes = {label: f"T{number}" for number, label in enumerate(labels)}
    gold, predicted = map(list, zip(*(lane for pair in pairs for lane in _tags(pair, codes)), strict=True))
    report = classification_report(gold, predicted, output_dict=True, zero_division=0, mode="strict", scheme=IOB2)
    per_type = {label: _plain(report[code]) for label, code in codes.items()}
    return {**_plain(report["micro avg"]), "per_type": per_type, "mode": MODE}


def _plain(row: dict[str, Any]) -> dict[str, Any]:
    return {
        "precision": float(row["precision"]),
        "recall": float(row["recall"]),
        "f1": float(row["f1-score"]),
        "support": int(row["support"]),
    }


def _tags(pair: Pair, codes: dict[str, str]) -> Iterator[tuple[list[str], list[str]]]:
    """Both sides as IOB2, with one tag for each stretch between two span edges, which seqeval reads fast."""
    for lane in _lanes(pair):
        edges = sorted({edge for side in lane for span in side for edge in (span.start, span.end)})
        position = {edge: index for index, edge in enumerate(edges)}
        rows = ["O"] * len(edges), ["O"] * len(edges)
        for tags, side in zip(rows, lane, strict=True):
            for span in side:
                first, end, code = position[span.start], position[span.end], codes[span.label]
                tags[first:end] = [f"B-{code}"] + [f"I-{code}"] * (end - first - 1)
        yield rows


def _lanes(pair: Pair) -> Iterator[tuple[list[Span], list[Span]]]:
    """Tags cannot overlap, so a span that overlaps another of its side goes into a further sequence.

    A prediction always shares a lane with the gold span that equals it. Most records need one lane.
    """
    counts = Counter(pair.gold), Counter(pair.predicted)
    spans = sorted((counts[0] | counts[1]).items())
    for first in range(0, len(spans), SEQUENCE_SPANS):
        lanes: list[tuple[list[Span], list[Span]]] = []
        for span, copies in spans[first : first + SEQUENCE_SPANS]:
            for copy in range(copies):
                sides = [side for side in (0, 1) if counts[side][span] > copy]
                for lane in lanes:
                    if all(not lane[side] or lane[side][-1].end <= span.start for side in sides):
                        break
                else:
                    lanes.append(lane := ([], []))
                for side in sides:
                    lane[side].append(span)
        yield from lanes
