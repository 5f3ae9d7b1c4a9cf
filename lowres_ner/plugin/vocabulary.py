"""Encoders, and the two steps of vocabulary expansion that plugins can supply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import torch


@dataclass(frozen=True)
class Encoder:
    """A short name for a model on the Hugging Face Hub."""

    name: str
    hub_id: str


class Piece(NamedTuple):
    """A candidate for the vocabulary, as plain text. It starts a word, or else continues one."""

    text: str
    initial: bool = True


@dataclass(frozen=True)
class Extractor:
    """`extract(counts, min_count)` proposes pieces, best first, from the counts of normalised words."""

    name: str
    extract: Callable[[Mapping[str, int], int], Iterable[Piece]]


@dataclass(frozen=True)
class NewRows:
    """What an initialiser knows. The sequences have one item for each new piece.

    `replaced` holds the ids that the encoder used for that text, and is empty where a letter was unknown.
    `romanised` holds the ids of the text's romanisation.
    """

    table: torch.Tensor
    replaced: Sequence[Sequence[int]]
    romanised: Sequence[Sequence[int]]
    deviation: float
    generator: torch.Generator


@dataclass(frozen=True)
class Initialiser:
    """`rows` returns the first embedding of each new piece."""

    name: str
    rows: Callable[[NewRows], torch.Tensor]
