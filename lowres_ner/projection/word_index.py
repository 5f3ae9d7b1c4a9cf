"""An index of a text's words, so that looking up each of many phrases does not read the whole text again."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from rapidfuzz import process
from rapidfuzz.distance import LCSseq

# How many letters from each word on are kept in the index.
_KEY = 64


class WordIndex:
    """Finds the words at which a phrase may start. Letter case and the gaps between words do not count."""

    def __init__(self, forms: Sequence[str]) -> None:
        self.forms = forms
        folded = [form.casefold() for form in forms]
        self._text = "".join(folded)
        self._offsets = list(accumulate(map(len, folded), initial=0))[:-1]
        self._sorted = sorted((self._text[at : at + _KEY], word) for word, at in enumerate(self._offsets))
        self._windows: dict[int, list[str]] = {}

    def starting_with(self, phrase: str) -> Iterator[int]:
        """The words from which the text goes on as the phrase begins."""
        key = phrase.casefold()[:_KEY]
        place = bisect_left(self._sorted, (key, 0))
        while place < len(self._sorted) and self._sorted[place][0].startswith(key):
            yield self._sorted[place][1]
            place += 1

    def sharing(self, phrase: str, share: float, reach: int) -> Iterator[int]:
        """The words from which the next `reach` letters hold this share of the phrase's letters, in order."""
        if reach not in self._windows:
            self._windows[reach] = [self._text[at : at + reach] for at in self._offsets]
        folded = phrase.casefold()
        least = int(share * len(folded))
        found = process.extract(folded, self._windows[reach], scorer=LCSseq.similarity, score_cutoff=least, limit=None)
        return (word for _, _, word in found)
