"""Each word's tag probabilities among the legal IOB2 sequences: a CRF whose only transitions are those rules."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lowres_ner.encoding.decoding import forward_backward

# No tag is further below its word's best, in logits, so every passage has a legal sequence that is not impossible.
_FURTHEST = 100.0


def tag_marginals(scores: NDArray[Any], lengths: Sequence[int]) -> tuple[NDArray[np.float32], float]:
    """The probabilities, shaped like `scores`, and the log of the summed weights of all legal sequences.

    `scores` has a row of logits for each word of passages that have these `lengths`.
    """
    best = scores.max(axis=1, keepdims=True).astype(np.float64)
    weights = np.exp(np.maximum(scores - best, -_FURTHEST))
    opens, unscaled = np.zeros(len(scores) + 1, np.bool_), weights[:, 0].copy()
    opens[np.cumsum([0, *lengths])] = True
    forward, backward = forward_backward(weights, opens)
    return (forward * backward).astype(np.float32), float(best.sum() + np.log(unscaled / weights[:, 0]).sum())
