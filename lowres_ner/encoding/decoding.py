"""From word scores to spans, over legal IOB2 sequences only. Tags are numbered as `tag_names` has them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lowres_ner.encoding.windows import Scores
from lowres_ner.text import Span, Words


def softmax(scores: Scores) -> Scores:
    shifted = np.exp(scores - scores.max(axis=1, keepdims=True))
    shifted /= shifted.sum(axis=1, keepdims=True)
    return shifted


def best_path(scores: Scores) -> list[int]:
    """The likeliest tag sequence in which every I follows a B or an I of its own type."""
    path: list[int] = scores.argmax(axis=1).tolist()
    previous = 0
    for tag in path:
        if tag and not tag & 1 and previous != tag and previous != tag - 1:
            return _viterbi(scores)
        previous = tag
    return path  # Each word's best tag is legal, so nothing can beat it.


def _viterbi(scores: Scores) -> list[int]:
    # O and B may follow anything, and an I only two tags, so a step needs no table of transitions.
    best: NDArray[np.float64] = scores.astype(np.float64)
    best[0, 2::2] = -np.inf
    for word in range(1, len(best)):
        before = best[word - 1]
        carried = np.full_like(before, before.max())
        np.maximum(before[1::2], before[2::2], out=carried[2::2])
        best[word] += carried
    leaders = best.argmax(axis=1).tolist()
    path = [leaders[-1]]
    for word in range(len(best) - 2, -1, -1):
        tag = path[-1]
        if tag and not tag & 1:
            path.append(tag - 1 if best[word, tag - 1] >= best[word, tag] else tag)
        else:
            path.append(leaders[word])
    return path[::-1]


def decode(scores: Scores, words: Words, labels: Sequence[str]) -> list[Span]:
    """The entities of one passage. An entity's score is the probability of its least sure tag."""
    path = best_path(scores)
    if not any(path):
        return []
    sure = softmax(scores)[np.arange(len(path)), path].tolist()
    spans = []
    for first, tag in enumerate(path):
        if tag & 1:
            end = first + 1
            while end < len(path) and path[end] == tag + 1:
                end += 1
            score = round(min(sure[first:end]), 4)
            spans.append(Span(words.starts[first], words.ends[end - 1], labels[tag // 2], score))
    return spans
