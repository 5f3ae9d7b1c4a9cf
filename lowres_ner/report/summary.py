"""Scores and advice in words. The terminal and the pages both take them from here, so they cannot disagree."""

from collections.abc import Mapping
from typing import Any

from lowres_ner.scoring.outcomes import NO_ENTITY

Record = Mapping[str, Any]
# A score on fewer entities is uncertain by some ten points.
FEW_ENTITIES = 100
CONFUSIONS = 10


def score_lines(metrics: Record) -> list[str]:
    """A line for each part that a run scored, with the encoder alone and the baseline beside the model."""
    lines = []
    for part, title in (("valid", "Cross-validation" if "folds" in metrics else "Validation"), ("test", "Test")):
        if not (scores := metrics.get(part)):
            continue
        line = f"{title}: F1 {scores['f1']:.1%}, precision {scores['precision']:.1%}, recall {scores['recall']:.1%}"
        beside = [f"{name}: F1 {f1:.1%}" for name, f1 in compared_systems(metrics, part).items()]
        if not is_exact(scores):
            beside.insert(0, "on the corpus's tokens")
        elif _shown(scores["token_f1"]) != _shown(scores["f1"]):
            beside.insert(0, f"on the corpus's tokens: F1 {scores['token_f1']:.1%}")
        lines.append(f"{line} ({'; '.join(beside)})" if beside else line)
    return lines or ["There are no labels, so nothing was scored."]


def compared_systems(metrics: Record, part: str) -> dict[str, float]:
    """The F1 of an ensemble's encoder alone, and of the baseline, on the part "valid" or "test"."""
    systems = {"the encoder alone": encoder_alone(metrics), baseline_name(metrics): metrics.get("baseline") or {}}
    return {name: own[f"{part}_f1"] for name, own in systems.items() if own.get(f"{part}_f1") is not None}


def advice(metrics: Record) -> list[str]:
    """What to do next. Systems are compared on validation alone, since choosing by the test score spoils it."""
    found = []
    valid, rival = metrics.get("valid"), (metrics.get("baseline") or {}).get("valid_f1")
    if valid and rival is not None and _shown(rival) > _shown(valid["f1"]):
        found.append(
            f"On validation the {baseline_name(metrics)} wins, with F1 {rival:.1%} against {valid['f1']:.1%}. "
            f"It is also smaller and faster: try --recipe {metrics['baseline']['method']}."
        )
    scores = metrics.get("test") or valid
    if scores and scores["support"] < FEW_ENTITIES and "folds" not in metrics:
        low, high = scores["interval"]
        doubt = f"may be anywhere from {low:.0%} to {high:.0%}" if high - low >= 0.01 else "says little"
        found.append(
            f"Only a few entities were scored ({scores['support']}), so F1 {doubt}. --folds 5 scores them all."
        )
    return found


def interval(scores: Record) -> str:
    """The interval of F1. Records that all score alike give one of no width, which would claim certainty."""
    low, high = scores["interval"]
    return f"95% interval {100 * low:.1f} to {100 * high:.1f}" if low < high else "no interval: all records score alike"


def difference(test: Record) -> str:
    """A paired test's result as the end of a sentence, such as "leads by 1.2 points, which may be chance"."""
    points, p_value = 100 * test["difference"], test["p_value"]
    if not points:
        return "scores the same"
    size = f"{abs(points):.1f} points" if abs(points) >= 0.05 else "under 0.1 points"
    verdict = "is unlikely to be chance" if p_value < 0.05 else "may be chance"
    return f"{'leads' if points > 0 else 'trails'} by {size}, which {verdict} (p = {p_value:.2g})"


def confused_types(scores: Record) -> list[tuple[str, str, int]]:
    """The commonest confusions of one type for another: the gold type, the predicted one and the count."""
    cells = [
        (gold, predicted, count)
        for gold, row in scores["confusion"].items()
        for predicted, count in row.items()
        if count and gold != predicted and NO_ENTITY not in (gold, predicted)
    ]
    return sorted(cells, key=lambda cell: -cell[2])[:CONFUSIONS]


def is_exact(scores: Record) -> bool:
    """Whether `f1` is the exact score. In runs that have no `token_f1`, it is the score on the corpus's tokens."""
    return "token_f1" in scores


def encoder_alone(metrics: Record) -> Record:
    """An ensemble's first member, which is its encoder. Empty for a single model."""
    return next(iter(metrics.get("members") or ()), {})


def baseline_name(metrics: Record) -> str:
    return str((metrics.get("baseline") or {}).get("method", "baseline")).upper()


def _shown(fraction: float) -> float:
    """A score as far as it is printed. A smaller difference is none to the reader."""
    return round(fraction, 3)
