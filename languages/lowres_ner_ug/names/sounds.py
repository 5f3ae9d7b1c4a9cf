"""How much a word sounds like the listed names, most of which come from Arabic or Persian."""

import math
from collections import Counter
from collections.abc import Iterable

_SMOOTHING = 5e-5


def _sequences(word: str) -> list[str]:
    edged = f"^{word}$"
    return [edged[start : start + size] for size in range(1, 5) for start in range(len(edged) - size + 1)]


def _shares(words: Iterable[str]) -> dict[str, float]:
    counts = Counter(sequence for word in words for sequence in set(_sequences(word)))
    total = counts.total()
    return {sequence: count / total for sequence, count in counts.items()}


class Likeness:
    """The mean log odds of a word's sequences of one to four letters. Above 0, it is more like a name."""

    def __init__(self, names: Iterable[str], words: Iterable[str]) -> None:
        self._names, self._words = _shares(names), _shares(words)

    def __call__(self, word: str) -> float:
        odds = [
            math.log((self._names.get(sequence, 0) + _SMOOTHING) / (self._words.get(sequence, 0) + _SMOOTHING))
            for sequence in _sequences(word)
        ]
        return sum(odds) / len(odds)
