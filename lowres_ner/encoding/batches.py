"""Windows of like length as padded batches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lowres_ner.encoding.windows import Window


@dataclass(frozen=True)
class Batch:
    """`firsts` indexes the flattened (window, position) grid, one entry for each word."""

    ids: NDArray[np.int64]
    mask: NDArray[np.int64]
    firsts: NDArray[np.int64]


def group(order: Iterable[int], lengths: Sequence[int], pieces: int, size: int | None = None) -> list[list[int]]:
    """Group window numbers by length: `size` to a batch, or else as many as fit in `pieces` when padded.

    `order` settles ties.
    """
    groups: list[list[int]] = []
    for index in sorted(order, key=lengths.__getitem__):
        if not groups or len(groups[-1]) >= (size or pieces // lengths[index]):
            groups.append([])
        groups[-1].append(index)
    return groups


def pad(windows: Sequence[Window], padding: int) -> Batch:
    width = max(len(window.ids) for window in windows)
    ids = np.full((len(windows), width), padding, dtype=np.int64)
    mask = np.zeros_like(ids)
    for row, window in enumerate(windows):
        ids[row, : len(window.ids)] = window.ids
        mask[row, : len(window.ids)] = 1
    firsts = [row * width + first for row, window in enumerate(windows) for first in window.firsts]
    return Batch(ids, mask, np.array(firsts, dtype=np.int64))
