"""Scoring passages in batches of like length, so that padding is little and memory is bounded."""

from collections.abc import Callable, Sequence

import numpy as np

from lowres_ner_baselines.chain import Floats

Passages = Sequence[Sequence[str]]
WORDS_A_BATCH = 8192


def in_batches(score: Callable[[Passages], Floats], passages: Passages) -> list[Floats]:
    """`score` gives a row for each word of a batch, end to end. This gives an array for each passage."""
    order = sorted(range(len(passages)), key=lambda index: -len(passages[index]))
    scores: dict[int, Floats] = {}
    while (done := len(scores)) < len(order):
        chosen = order[done : done + max(1, WORDS_A_BATCH // len(passages[order[done]]))]
        batch = [passages[index] for index in chosen]
        ends = np.cumsum([len(passage) for passage in batch])
        scores.update(zip(chosen, np.split(score(batch), ends[:-1]), strict=True))
    return [scores[index] for index in range(len(passages))]
