"""The forward-backward pass of a linear-chain CRF, over many passages at once."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
SMALLEST = 1e-30


class Posterior(NamedTuple):
    """Each word's tag probabilities, the expected count of each transition, and the log partition sum."""

    marginals: Floats
    transitions: Floats
    log_total: float


def posterior(emissions: Floats, lengths: Sequence[int], transitions: Floats) -> Posterior:
    """`emissions` holds the passages' words end to end; `transitions[a, b]` scores tag b after tag a."""
    sizes = np.asarray(lengths)
    positions = np.arange(len(emissions)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    # All first words, then all second words, longest passage first: each step is then one slice.
    order = np.lexsort((-np.repeat(sizes, sizes), positions))
    steps = list(pairwise([0, *np.cumsum(np.bincount(positions)).tolist()]))

    peaks = emissions.max(axis=1, keepdims=True)
    weights = np.exp((emissions - peaks)[order], dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64)
    forward, scales = weights.copy(), np.empty((len(weights), 1))
    before = 0
    for start, end in steps:
        now = forward[start:end]
        if start:
            now *= times(forward[before : before + end - start], moves)
        scales[start:end] = now.sum(axis=1, keepdims=True)
        now /= scales[start:end]
        before = start

    weights /= scales
    backward, expected = np.ones_like(weights), np.zeros_like(moves)
    for (before, _), (start, end) in reversed(list(pairwise(steps))):
        ahead = weights[start:end] * backward[start:end]
        backward[before : before + end - start] = times(ahead, moves.T)
        expected += times(forward[before : before + end - start].T, ahead)

    marginals = np.empty_like(emissions)
    marginals[order] = forward * backward
    log_total = float(np.log(scales).sum() + peaks.sum(dtype=np.float64))
    return Posterior(marginals, (expected * moves).astype(np.float32), log_total)


def times(a: NDArray[Any], b: NDArray[Any]) -> NDArray[Any]:
    """In parts too small for OpenBLAS to start threads, which cost more than they save and spin on a busy machine."""
    rows = max(1, 2**18 // b.size)
    return a @ b if len(a) <= rows else np.concatenate([a[at : at + rows] @ b for at in range(0, len(a), rows)])


def log_marginals(emissions: Floats, lengths: Sequence[int], transitions: Floats) -> Floats:
    """Finite log-probabilities, which is what the shared decoder reads."""
    return np.log(np.maximum(posterior(emissions, lengths, transitions).marginals, SMALLEST))
