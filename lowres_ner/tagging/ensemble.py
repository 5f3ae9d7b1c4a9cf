"""Ensembles: a weighted mean of several models' probabilities, and the choice of the weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lowres_ner.encoding.decoding import softmax
from lowres_ner.encoding.examples import Example
from lowres_ner.encoding.windows import Scores
from lowres_ner.plugin import Scorer
from lowres_ner.text import TagSet

Passages = Sequence[Sequence[str]]
# A member with a smaller share is not worth its time and size.
LEAST_WEIGHT = 0.03
LEAST_FIRST_WEIGHT = 0.1
_SMALLEST = 1e-30
# In a geometric mean no member may rule a tag out more firmly than this.
_FIRMEST_VETO = 1e-6
_ROUNDS = 200


@dataclass(frozen=True)
class Ensemble:
    """A scorer made of others. Without `weights` they count alike.

    The `geometric` mean of their probabilities finds better entities than the arithmetic one, since a weak member can
    still veto a strong one's slip. The arithmetic mean keeps every member's suspicions.
    """

    members: Sequence[Scorer]
    weights: Sequence[float] | None = None
    geometric: bool = False

    def probabilities(self, passages: Passages) -> list[Scores]:
        return _by_passage(self._mean(passages), passages) if passages else []

    def __call__(self, passages: Passages) -> list[Scores]:
        return _by_passage(np.log(np.maximum(self._mean(passages), _SMALLEST)), passages) if passages else []

    def _mean(self, passages: Passages) -> Scores:
        weights = self.weights or [1 / len(self.members)] * len(self.members)
        chances = (softmax(np.concatenate(member(passages))) for member in self.members)
        terms = (np.log(np.maximum(own, _FIRMEST_VETO)) for own in chances) if self.geometric else chances
        total: Scores = np.sum([weight * own for weight, own in zip(weights, terms, strict=True)], 0, np.float32)
        return softmax(total) if self.geometric else total


def _by_passage(rows: Scores, passages: Passages) -> list[Scores]:
    return np.split(rows, np.cumsum(list(map(len, passages)))[:-1])


def fit_weights(members: Sequence[Scorer], examples: Sequence[Example], tags: TagSet) -> list[float]:
    """Each member's share in the mixture under which these held-out tags are likeliest. It may be 0.

    The likelihood uses every word, so it is far steadier than F1 on a few records.
    """
    if not examples:
        return pruned([1.0] * len(members))
    passages = [example.forms for example in examples]
    gold = tags.numbers(tag for example in examples for tag in example.tags)
    chances = np.stack([softmax(np.concatenate(member(passages)))[range(len(gold)), gold] for member in members], 1)
    return pruned(_expectation_maximisation(np.maximum(chances, _SMALLEST, dtype=np.float64)).tolist())


def _expectation_maximisation(chances: NDArray[np.float64]) -> NDArray[np.float64]:
    weights = np.full(chances.shape[1], 1 / chances.shape[1])
    chances = chances[np.ptp(chances, axis=1) > 0.01]  # Words that all agree on would only slow it down.
    for _ in range(_ROUNDS):
        joint = chances * weights
        counts = (joint / joint.sum(axis=1, keepdims=True)).sum(axis=0) + 1  # One word each, against chance.
        weights = counts / counts.sum()
    return weights


def pruned(weights: Sequence[float]) -> list[float]:
    """Shares that add up to 1, without the members that count for little. The first member always stays."""
    first, *others = (weight / sum(weights) for weight in weights)
    kept = [max(first, LEAST_FIRST_WEIGHT), *(weight if weight >= LEAST_WEIGHT else 0.0 for weight in others)]
    return [round(weight / sum(kept), 3) for weight in kept]


def cached_scorer(scorer: Scorer) -> Scorer:
    """A scorer that asks `scorer` about each passage only once."""
    known: dict[tuple[str, ...], Scores] = {}

    def score(passages: Passages) -> list[Scores]:
        if new := [forms for forms in dict.fromkeys(map(tuple, passages)) if forms not in known]:
            known.update(zip(new, scorer(new), strict=True))
        return [known[tuple(forms)] for forms in passages]

    return score
