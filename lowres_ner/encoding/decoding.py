"""From word scores to spans, by each span's probability among all legal IOB2 sequences.

Tags are numbered as `tag_names` has them. O and B may follow anything and an I only its own B or I, so the
forward and backward passes need no table of transitions.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lowres_ner.text import Span, Words

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
# After a word this sure to be O, the chain starts anew. That cuts a text into short stretches, and one numpy
# call then advances all of them by a word.
SURELY_OUTSIDE = 0.999


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    shifted: NDArray[Any] = np.exp(scores - scores.max(axis=1, keepdims=True))
    shifted /= shifted.sum(axis=1, keepdims=True)
    return shifted


def decode(
    probabilities: NDArray[Any], passages: Sequence[Words], labels: Sequence[str], threshold: float
) -> list[list[Span]]:
    """The entities of each passage that are likelier than `threshold`. `probabilities` has a row a word.

    An entity's score is the probability of exactly that span: its type and both of its edges.
    """
    edges = np.cumsum([0, *map(len, passages)])
    weights = np.maximum(probabilities, 1e-30, dtype=np.float64)
    opens = np.append(True, weights[:, 0] > SURELY_OUTSIDE)
    opens[edges] = True
    forward, backward = _passes(weights, opens)
    tags = (forward * backward).argmax(axis=1)
    inside = tags + (tags & 1)  # The I of each word's type.
    joined = ~opens[1:-1] & (tags[1:] == inside[:-1]) & (tags[1:] > 0)
    stops = np.flatnonzero(np.append(~joined, True)) + 1
    firsts = np.flatnonzero(tags & 1)
    ends = stops[np.searchsorted(stops, firsts, side="right")]

    # A span's probability: reach its B, go on through its I's, and then do anything but another I.
    words = np.arange(len(tags))
    factors = np.append(np.where(tags & 1, forward[words, tags], weights[words, tags]), 1.0)
    body = np.multiply.reduceat(factors, np.column_stack([firsts, ends]).ravel())[::2]
    last, after = ends - 1, np.minimum(ends, len(tags) - 1)
    longer = weights[after, inside[last]] * backward[after, inside[last]] * ~opens[ends]
    scores = body * (backward[last, tags[last]] - longer)

    found: list[list[Span]] = [[] for _ in passages]
    homes = np.searchsorted(edges, firsts, side="right") - 1
    columns = (homes, firsts - edges[homes], last - edges[homes], tags[firsts] // 2, scores.round(4))
    for home, first, final, label, score in zip(*(column.tolist() for column in columns), strict=True):
        if score > threshold:
            passage = passages[home]
            found[home].append(Span(passage.starts[first], passage.ends[final], labels[label], score))
    return found


def _passes(weights: Floats, opens: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Scaled forward and backward messages. Each word's `weights` are divided by its scale, in place."""
    steps: list[Indexes] = []
    at = np.flatnonzero(opens[:-1])
    while len(at):
        steps.append(at)
        at = at[~opens[at + 1]] + 1
    forward, backward = np.empty_like(weights), np.ones_like(weights)
    for depth, at in enumerate(steps):
        reached = weights[at]
        if depth:
            before = forward[at - 1]
            reached[:, 2::2] *= before[:, 1::2] + before[:, 2::2]
        else:
            reached[:, 2::2] = 0
        scale = reached.sum(axis=1, keepdims=True)
        forward[at] = reached / scale
        weights[at] /= scale
    for at in reversed(steps[1:]):
        ahead = weights[at] * backward[at]
        onward = np.repeat(ahead[:, :1] + ahead[:, 1::2].sum(axis=1, keepdims=True), ahead.shape[1], axis=1)
        onward[:, 1::2] += ahead[:, 2::2]
        onward[:, 2::2] += ahead[:, 2::2]
        backward[at - 1] = onward
    return forward, backward
