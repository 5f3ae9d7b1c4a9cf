"""Entity precision, recall and F1. The tests hold them to seqeval's."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from lowres_ner.plugin import Language
from lowres_ner.scoring.aligning import Pair, align
from lowres_ner.text import Document, Span


def score(
    gold: Sequence[Document], predicted: Sequence[Document], language: Language | None, *, on_tokens: bool = False
) -> dict[str, Any]:
    """Micro-averaged `precision`, `recall` and `f1` as fractions, with `support`, `macro_f1` and `per_type`.

    They are the exact scores or, with `on_tokens`, those on the corpus's tokens.
    """
    return score_pairs(align(gold, predicted, language, on_tokens=on_tokens))


def f1_by_threshold(
    gold: Sequence[Document], predicted: Sequence[Document], language: Language | None, thresholds: Iterable[float]
) -> list[float]:
    """The exact F1 of the predictions whose score is above each threshold. The records are aligned only once."""
    pairs = align(gold, predicted, language)
    support = sum(len(pair.gold) for pair in pairs)
    given = [_confidence(span) for pair in pairs for span in pair.predicted]
    correct = [_confidence(span) for pair in pairs for span in matches(pair)]
    return [
        rates(sum(value > least for value in correct), support, sum(value > least for value in given))["f1"]
        for least in thresholds
    ]


def score_pairs(pairs: Sequence[Pair]) -> dict[str, Any]:
    """What `score` gives, for records that are already aligned."""
    correct = Counter(span.label for pair in pairs for span in matches(pair))
    gold = Counter(span.label for pair in pairs for span in pair.gold)
    predicted = Counter(span.label for pair in pairs for span in pair.predicted)
    per_type = {label: rates(correct[label], gold[label], predicted[label]) for label in sorted(gold | predicted)}
    return {
        **rates(correct.total(), gold.total(), predicted.total()),
        "macro_f1": fmean(row["f1"] for row in per_type.values()) if per_type else 0.0,
        "per_type": per_type,
    }


def matches(pair: Pair) -> list[Span]:
    """The correct predictions. A gold entity is found once, by the surest prediction that equals it."""
    if not (pair.gold and pair.predicted):
        return []
    left = Counter(pair.gold)
    found = []
    for span in sorted(pair.predicted, key=_confidence, reverse=True):
        if left[span]:
            left[span] -= 1
            found.append(span)
    return found


def rates(correct: int, gold: int, predicted: int) -> dict[str, Any]:
    """Scores from counts. As in seqeval, a share of nothing is 0."""
    return {
        "precision": correct / predicted if predicted else 0.0,
        "recall": correct / gold if gold else 0.0,
        "f1": 2 * correct / (gold + predicted) if correct else 0.0,
        "support": gold,
    }


def _confidence(span: Span) -> float:
    return 1.0 if span.score is None else span.score
