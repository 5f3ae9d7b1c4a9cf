"""How a language's names take suffixes."""

from collections.abc import Iterable, Sequence
from typing import Literal

WordKind = Literal["name", "both", "word", "unknown"]
"""A word is surely a name, both a name and an everyday word, no name, or none that the language knows."""
_SHORTEST_STEM, _MOST_SUFFIXES = 3, 2


class Morphology:
    """What follows from a list of suffixes. A language whose stems change before a suffix subclasses it.

    Every word here is normalised, in small letters, and in the language's first script if it can be spelt in it.
    """

    def __init__(self, suffixes: Iterable[str] = ()) -> None:
        self.suffixes = frozenset(map(str.casefold, suffixes))
        self._lengths = sorted({len(suffix) for suffix in self.suffixes})

    def stems(self, word: str) -> Sequence[str]:
        """What the word may be a form of. Forms of one name share a stem, and the longest is the word itself."""
        found = layer = [word]
        for _ in range(_MOST_SUFFIXES):
            layer = [
                stem[:-length]
                for stem in layer
                for length in self._lengths
                if len(stem) - length >= _SHORTEST_STEM and stem[-length:] in self.suffixes
            ]
            found = found + layer
        return list(dict.fromkeys(found))

    def inflect_like(self, name: str, word: str) -> str:
        """The name in the case that `word` is in. A suffix in the wrong form would teach more harm than none."""
        return name

    def kind(self, word: str) -> WordKind | None:
        """What the word's shape shows it to be, or None to go by the lexicon alone."""
        return None
