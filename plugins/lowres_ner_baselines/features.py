"""What the CRF sees of a word and its neighbours. Stored models rely on the columns, so new ones go last."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np
import regex
from numpy.typing import NDArray

from lowres_ner.plugin import PhraseMatcher
from lowres_ner.text import GAPS
from lowres_ner_baselines.storing import Keys, key, rows

VERSION = 2
_DIGIT = regex.compile(r"\d")
_CLASSES = regex.compile(r"(\p{Lu}+)|([\p{L}\p{M}]+)|(\p{N}+)")


def plain(word: str) -> str:
    """Lower case, with every digit as 0, so that one year or sum stands for all of its length."""
    return _DIGIT.sub("0", (word.rstrip(GAPS) or word).lower())


def _shape(word: str) -> str:
    return _CLASSES.sub(lambda match: " Aa0"[match.lastindex or 0], word)[:8]


# Each trait of a plain word, with the positions at which it is read. In languages that stack suffixes,
# the start of a word stands in for its stem, and the end for its case.
_TRAITS: Sequence[tuple[Callable[[str], str], Sequence[int]]] = (
    (lambda word: word, (-2, -1, 0, 1, 2)),
    (lambda word: word[:1], (0,)),
    (lambda word: word[:2], (0,)),
    (lambda word: word[:3], (0,)),
    (lambda word: word[:4], (-2, -1, 0, 1, 2)),
    (lambda word: word[:5], (0,)),
    (lambda word: word[:6], (0,)),
    (lambda word: word[-1:], (0,)),
    (lambda word: word[-2:], (-1, 0, 1)),
    (lambda word: word[-3:], (-1, 0, 1)),
    (lambda word: word[-4:], (0,)),
    (lambda word: str(min(len(word), 10)), (0,)),
    (lambda word: "", (0,)),
)
_WORD, _SHAPE = 0, len(_TRAITS)
# The length, the constant and the shape spell nothing.
_FIRST_BLIND = _SHAPE - 2
_SINGLES = [
    *((trait, offset) for trait, (_, offsets) in enumerate(_TRAITS) for offset in offsets),
    *((_SHAPE, offset) for offset in (-2, -1, 0, 1, 2)),
]
_PAIRS = [(_WORD, -1, 0), (_WORD, 0, 1), (_SHAPE, -1, 0), (_SHAPE, 0, 1)]
_REACH = 2
_OUTSIDE = [key("\n")] * (len(_TRAITS) + 1)


@lru_cache(maxsize=50_000)
def _traits(word: str) -> list[int]:
    form = plain(word)
    return [*(key(trait(form)) for trait, _ in _TRAITS), key(_shape(word))]


@dataclass(frozen=True)
class Features:
    """`common` has the sorted keys of the public words that training saw twice. To be none of them marks a name."""

    common: Keys
    lists: PhraseMatcher | None = None

    def __call__(self, passages: Sequence[Sequence[str]], unlisted: Sequence[bool] = ()) -> Keys:
        """A row for each word, the passages end to end, and a key in each column for one feature.

        The passages that `unlisted` marks are not looked up in the lists.
        """
        numbers: dict[str, int] = {}
        padded = _padded([[numbers.setdefault(word, len(numbers) + 1) for word in own] for own in passages], 0)
        table = np.array([_OUTSIDE, *map(_traits, numbers)], dtype=np.int64).T
        traits, words = table[:, padded], np.flatnonzero(padded)
        columns = [traits[trait, words + offset] for trait, offset in _SINGLES]
        columns += [
            (traits[trait, words + first] * 1_000_003 + traits[trait, words + second]) & 0xFFFFFFFF
            for trait, first, second in _PAIRS
        ]
        rare = np.where(rows(self.common, table[_WORD]) > 0, 0, table[_SHAPE])[padded]
        columns += [rare[words + offset] for offset in (-1, 0, 1)]
        if self.lists:
            found = [
                [0] * len(own) if skipped else [key(" ".join(sorted(tags))) for tags in self.lists.tags(own)]
                for own, skipped in zip(passages, unlisted or repeat(False), strict=False)
            ]
            listed = _padded(found, 0)
            columns += [listed[words + offset] for offset in (-1, 0, 1)]
        keys: Keys = np.stack(columns, axis=1) | (np.arange(len(columns)) << 32)
        return keys


def public_features(public_words: Sequence[Sequence[bool]], keys: Keys) -> NDArray[np.bool_]:
    """Which of these words' `keys` spell only public words."""
    public = _padded(public_words, 1) > 0
    words = np.flatnonzero(_padded([[1] * len(own) for own in public_words], 0))
    found = np.ones(keys.shape, np.bool_)
    for column, (trait, *offsets) in enumerate([*_SINGLES, *_PAIRS]):
        if trait < _FIRST_BLIND:
            found[:, column] = np.all([public[words + offset] for offset in offsets], axis=0)
    return found


def _padded(passages: Sequence[Sequence[int]], gap: int) -> Keys:
    """A value for each word, with room around each passage for the neighbours that its edges lack."""
    values = [gap] * _REACH
    for passage in passages:
        values += [*passage, *[gap] * _REACH]
    return np.array(values, np.int64)
