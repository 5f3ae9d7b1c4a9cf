"""How far a score can be trusted. Records are resampled whole, since errors within one go together.

Records with the same counts are interchangeable, so each draw is over the few distinct rows of counts
and the cost hardly grows with the corpus.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lowres_ner.plugin import Language
from lowres_ner.scoring.aligning import Pair, align
from lowres_ner.scoring.scores import matches
from lowres_ner.text import Document

Counts = NDArray[np.int64]
DRAWS = 10_000
DRAWS_AT_ONCE = 500


def record_counts(pairs: Sequence[Pair]) -> Counts:
    """A row for each record: its correct entities, and its gold and predicted ones added up."""
    rows = [(len(matches(pair)), len(pair.gold) + len(pair.predicted)) for pair in pairs]
    return np.array(rows, dtype=np.int64).reshape(-1, 2)


def f1_of(counts: Counts) -> float:
    return float(_f1(counts.sum(axis=0)))


def f1_interval(counts: Counts) -> list[float]:
    """The 95% percentile bootstrap interval of F1."""
    return _middle(_f1(_bootstrap(counts)))


def paired_test(
    gold: Sequence[Document], a: Sequence[Document], b: Sequence[Document], language: Language | None
) -> dict[str, Any]:
    """F1 of `a` minus F1 of `b`, its two-sided randomisation `p_value`, and its 95% bootstrap `interval`."""
    return compare_counts(*(record_counts(align(gold, system, language)) for system in (a, b)))


def compare_counts(a: Counts, b: Counts) -> dict[str, Any]:
    both = np.hstack([a, b])
    observed = float(_difference(both.sum(axis=0)))
    rows, copies = np.unique(both, axis=0, return_counts=True)
    change = rows[:, [2, 3, 0, 1]] - rows
    random = np.random.default_rng(0)
    as_large = 0
    for _ in range(DRAWS // DRAWS_AT_ONCE):
        swapped = random.binomial(copies, 0.5, size=(DRAWS_AT_ONCE, len(copies)))
        shuffled = _difference(both.sum(axis=0) + swapped @ change)
        as_large += int((np.abs(shuffled) >= abs(observed) - 1e-12).sum())
    return {
        "difference": observed,
        "p_value": (as_large + 1) / (DRAWS + 1),
        "interval": _middle(_difference(_bootstrap(both))),
    }


def _bootstrap(counts: Counts) -> Counts:
    """The column sums of each resample."""
    if not len(counts):
        return np.zeros((1, counts.shape[1]), dtype=np.int64)
    rows, copies = np.unique(counts, axis=0, return_counts=True)
    random = np.random.default_rng(0)
    draws = (
        random.multinomial(len(counts), copies / len(counts), size=DRAWS_AT_ONCE) @ rows
        for _ in range(DRAWS // DRAWS_AT_ONCE)
    )
    return np.vstack(list(draws))


def _f1(sums: Counts) -> NDArray[np.float64]:
    return np.asarray(2 * sums[..., 0] / np.maximum(sums[..., 1], 1))


def _difference(sums: Counts) -> NDArray[np.float64]:
    return _f1(sums[..., :2]) - _f1(sums[..., 2:])


def _middle(values: NDArray[np.float64]) -> list[float]:
    return [float(bound) for bound in np.quantile(values, [0.025, 0.975])]
