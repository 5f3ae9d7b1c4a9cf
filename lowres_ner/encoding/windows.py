"""Passages of any length as overlapping windows of pieces, cut at word boundaries."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:  # A CRF tags without the tokenizers library.
    from lowres_ner.encoding.pieces import PieceEncoder

Scores = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Window:
    """`firsts` has the position in `ids` of the first piece of each word that this window answers for.

    Those words start at number `word` of the passage. The rest of the window is context.
    """

    ids: list[int]
    firsts: list[int]
    word: int


@dataclass(frozen=True)
class Windower:
    """`length` counts every piece of a window; neighbouring windows share up to a quarter of that."""

    pieces: "PieceEncoder"
    length: int

    def __call__(self, forms: Sequence[str]) -> list[Window]:
        return self.cut(map(self.pieces.word, forms))

    def cut(self, spelled: Iterable[Sequence[int]]) -> list[Window]:
        """The windows of a passage, given each word's pieces."""
        opening, closing = self.pieces.opening, self.pieces.closing
        room = self.length - len(opening) - len(closing)
        # The tag is read at a word's first piece, so a word longer than a window is known by its start.
        words = [ids if len(ids) <= room else ids[:room] for ids in spelled]
        at = list(accumulate(map(len, words), initial=0))
        windows: list[Window] = []
        start = owned = 0
        while owned < len(words):
            end = bisect_right(at, at[start] + room) - 1
            if end == len(words):
                following = until = end
            else:
                # The next window must have room for the first word that this one could not take.
                following = max(bisect_left(at, max(at[end] - room // 4, at[end + 1] - room)), start + 1)
                until = max((following + end + 1) // 2, owned)
            shift = len(opening) - at[start]
            ids = [*opening, *chain.from_iterable(words[start:end]), *closing]
            if until > owned:
                windows.append(Window(ids, [position + shift for position in at[owned:until]], owned))
            start, owned = following, until
        return windows


@dataclass(frozen=True)
class WindowScorer:
    """The scorer of an encoder. `backend` gives each window's logits at its `firsts`."""

    windower: Windower
    backend: Callable[[Sequence[Window]], Sequence[Scores]]

    def __call__(self, passages: Sequence[Sequence[str]]) -> list[Scores]:
        cut = [self.windower(forms) for forms in passages]
        logits = iter(self.backend(list(chain.from_iterable(cut))))
        return [
            next(logits) if len(windows) == 1 else np.concatenate([next(logits) for _ in windows]) for windows in cut
        ]
