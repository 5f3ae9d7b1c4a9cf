"""From word scores to spans, by each span's probability among all legal IOB2 sequences.

O and B may follow anything and an I only its own B or I, so the forward and backward passes need no table of
transitions.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lowres_ner.text import Span, TagSet, Words

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
OUTSIDE, BEGIN, INSIDE = TagSet.OUTSIDE, TagSet.BEGIN, TagSet.INSIDE
# After a word this sure to be O, the chain starts anew. That cuts a text into short stretches, and one numpy
# call then advances all of them by a word.
SURELY_OUTSIDE = 0.999
# A span less likely than this never takes another's place.
UNLIKELY = 0.02


class _Found(NamedTuple):
    """A span by its first and last word and the number of its B tag."""

    first: int
    last: int
    tag: int
    score: float


def softmax(scores: NDArray[Any]) -> NDArray[Any]:
    shifted: NDArray[Any] = np.exp(scores - scores.max(axis=1, keepdims=True))
    shifted /= shifted.sum(axis=1, keepdims=True)
    return shifted


def decode(
    probabilities: NDArray[Any], passages: Sequence[Words], labels: Sequence[str], threshold: float, refine: bool = True
) -> list[list[Span]]:
    """The entities of each passage that are likelier than `threshold`. `probabilities` has a row a word.

    An entity's score is the probability of exactly that span: its type and both of its edges. Each word's likeliest
    tag finds every span above one half. With `refine`, the others give way to likelier spans that overlap them.
    """
    edges = np.cumsum([0, *map(len, passages)])
    chain = _Chain(probabilities, edges)
    spans = chain.tagged_spans()
    if refine and threshold < 0.5:
        spans = chain.refined(spans)
    found: list[list[Span]] = [[] for _ in passages]
    homes = np.searchsorted(edges, [span.first for span in spans], side="right") - 1
    for home, base, (first, last, tag, score) in zip(homes.tolist(), edges[homes].tolist(), spans, strict=True):
        if score > threshold:
            words, label = passages[home], labels[TagSet.type_of(tag)]
            found[home].append(Span(words.starts[first - base], words.ends[last - base], label, score))
    return found


class _Chain:
    """The scaled forward and backward messages of passages laid end to end."""

    def __init__(self, probabilities: NDArray[Any], edges: Indexes) -> None:
        self.weights = np.maximum(probabilities, 1e-30, dtype=np.float64)
        self.opens = np.append(True, self.weights[:, OUTSIDE] > SURELY_OUTSIDE)
        self.opens[edges] = True
        self.forward, self.backward = forward_backward(self.weights, self.opens)
        self.tags = (self.forward * self.backward).argmax(axis=1)

    def tagged_spans(self) -> list[_Found]:
        """The spans that each word's likeliest tag spells."""
        tags = self.tags
        joined = ~self.opens[1:-1] & (tags[1:] == TagSet.inside(tags[:-1])) & (tags[1:] != OUTSIDE)
        stops = np.flatnonzero(np.append(~joined, True)) + 1
        firsts = np.flatnonzero(begins := TagSet.begins(tags))
        ends = stops[np.searchsorted(stops, firsts, side="right")]
        words = np.arange(len(tags))
        factors = np.append(np.where(begins, self.forward[words, tags], self.weights[words, tags]), 1.0)
        bodies = np.multiply.reduceat(factors, np.column_stack([firsts, ends]).ravel())[::2]
        return list(self._scored(firsts, ends - 1, tags[firsts], bodies))

    def refined(self, spans: list[_Found]) -> list[_Found]:
        """The likeliest spans that do not overlap, at the places where the likeliest tags are not O."""
        sure = [span for span in spans if span.score > 0.5]
        taken = np.zeros(len(self.tags), np.bool_)
        for span in sure:
            taken[span.first : span.last + 1] = True
        doubtful = (self.tags != OUTSIDE) & ~taken
        if not doubtful.any():
            return spans
        # A run of doubtful words gets one span, and more only if they beat the span that their own tags spell.
        runs = np.cumsum(doubtful & (TagSet.begins(self.tags) | ~np.append(False, doubtful[:-1]))) * doubtful
        unsure = [span for span in spans if span.score <= 0.5]
        to_beat = {int(runs[span.first]): span.score for span in unsure}
        stretches = np.cumsum(self.opens[:-1])
        rivals = self._spans_from(np.flatnonzero(np.isin(stretches, stretches[doubtful]) & ~taken))
        served: set[int] = set()
        for span in sorted({*unsure, *rivals}, key=lambda span: (-span.score, span)):
            words = slice(span.first, span.last + 1)
            touched = set(runs[words].tolist()) - {0}
            if any(run not in served or span.score > to_beat.get(run, 1) for run in touched) and not taken[words].any():
                taken[words] = True
                served |= touched
                sure.append(span)
        return sorted(sure)

    def _spans_from(self, words: Indexes) -> Iterator[_Found]:
        """Every span that starts at one of these words and is not unlikely."""
        begin_tags = np.arange(self.weights.shape[1])[BEGIN]
        rows, types = np.nonzero((self.forward[words] * self.backward[words])[:, BEGIN] >= UNLIKELY)
        firsts = lasts = words[rows]
        tags = begin_tags[types]
        bodies = self.forward[firsts, tags]
        while len(firsts):
            yield from (span for span in self._scored(firsts, lasts, tags, bodies) if span.score >= UNLIKELY)
            after, inside = np.minimum(lasts + 1, len(self.tags) - 1), TagSet.inside(tags)
            bodies = bodies * self.weights[after, inside]
            alive = ~self.opens[lasts + 1] & (bodies * self.backward[after, inside] >= UNLIKELY)
            firsts, lasts, tags, bodies = firsts[alive], after[alive], tags[alive], bodies[alive]

    def _scored(self, firsts: Indexes, lasts: Indexes, tags: Indexes, bodies: Floats) -> Iterator[_Found]:
        """A span's probability: reach its B and go on through its I's, which is `bodies`, then do anything but an I."""
        after, inside = np.minimum(lasts + 1, len(self.tags) - 1), TagSet.inside(tags)
        longer = self.weights[after, inside] * self.backward[after, inside] * ~self.opens[lasts + 1]
        scores = (bodies * (self.backward[lasts, inside] - longer)).round(4)
        return map(_Found, firsts.tolist(), lasts.tolist(), tags.tolist(), scores.tolist())


def forward_backward(weights: Floats, opens: NDArray[np.bool_]) -> tuple[Floats, Floats]:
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
            reached[:, INSIDE] *= before[:, BEGIN] + before[:, INSIDE]
        else:
            reached[:, INSIDE] = 0
        scale = reached.sum(axis=1, keepdims=True)
        forward[at] = reached / scale
        weights[at] /= scale
    for at in reversed(steps[1:]):
        ahead = weights[at] * backward[at]
        anew = ahead[:, OUTSIDE] + ahead[:, BEGIN].sum(axis=1)
        onward = np.repeat(anew[:, None], ahead.shape[1], axis=1)
        onward[:, BEGIN] += ahead[:, INSIDE]
        onward[:, INSIDE] += ahead[:, INSIDE]
        backward[at - 1] = onward
    return forward, backward
