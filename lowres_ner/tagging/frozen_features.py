"""What a head knows of a word besides its vector: its shape, its first and last letters, and the lists that hold it."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lowres_ner.plugin import PhraseMatcher

AFFIX_LENGTHS = (1, 2, 3)
LISTED = "list="
_SPELLING_FEATURES = 1 + 2 * len(AFFIX_LENGTHS)


@lru_cache(maxsize=1 << 16)
def spelling(form: str) -> tuple[str, ...]:
    """A word's features. Every digit is spelt as 0, so none can give away part of a number."""
    shape = "AA" if form.isupper() and len(form) > 1 else "Aa" if form[0].isupper() else "a"
    plain = "".join("0" if letter.isdigit() else letter for letter in form.lower())
    return (
        f"shape={shape}",
        *(f"prefix{length}={plain[:length]}" for length in AFFIX_LENGTHS),
        *(f"suffix{length}={plain[-length:]}" for length in AFFIX_LENGTHS),
    )


class WordFeatures:
    """Numbers the features in `names` from 1. Row 0 stands for every other. `lists` finds the user's listed names."""

    def __init__(self, names: Sequence[str] = (), lists: PhraseMatcher | None = None) -> None:
        self.names, self.lists = list(names), lists
        self._rows = {name: row for row, name in enumerate(self.names, 1)}
        self.width = _SPELLING_FEATURES + sum(name.startswith(LISTED) for name in self.names)

    def __call__(self, forms: Sequence[str]) -> NDArray[np.int32]:
        """The rows of each word's features, shaped (words, width). Those of the lists come last."""
        rows = np.zeros((len(forms), self.width), np.int32)
        if self.names:
            rows[:, :_SPELLING_FEATURES] = [[self._rows.get(name, 0) for name in spelling(form)] for form in forms]
        if self.lists:
            for own, tags in zip(self.listed(rows), self.lists.tags(forms), strict=True):
                known = sorted(self._rows[LISTED + tag] for tag in tags if LISTED + tag in self._rows)
                own[: len(known)] = known
        return rows

    @staticmethod
    def listed(rows: NDArray[np.int32]) -> NDArray[np.int32]:
        """A view of the columns that the lists fill."""
        return rows[:, _SPELLING_FEATURES:]
