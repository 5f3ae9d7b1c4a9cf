"""Where the embedding of a new piece starts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from lowres_ner.plugin import NewRows

if TYPE_CHECKING:
    import torch


def at_random(new: NewRows) -> torch.Tensor:
    rows = new.table.new_empty((len(new.replaced), new.table.shape[1]))
    return rows.normal_(0.0, new.deviation, generator=new.generator)


def from_replaced(new: NewRows) -> torch.Tensor:
    """The pieces that the encoder used before; for unknown letters, those of their romanisation."""
    return _means(new, (old or latin for old, latin in zip(new.replaced, new.romanised, strict=True)))


def from_romanised(new: NewRows) -> torch.Tensor:
    """The pieces of the romanisation, for a script that the encoder does not know."""
    return _means(new, new.romanised)


def _means(new: NewRows, sources: Iterable[Sequence[int]]) -> torch.Tensor:
    rows = at_random(new)
    for index, ids in enumerate(sources):
        if ids:
            parts = new.table[list(ids)]
            mean = parts.mean(dim=0)
            # A mean is shorter than its parts, and the position embedding would drown it.
            rows[index] = mean * parts.norm(dim=1).mean() / mean.norm().clamp(min=1e-6)
    return rows
