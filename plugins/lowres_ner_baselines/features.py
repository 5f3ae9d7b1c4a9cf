"""What the CRF sees of a word and its neighbours. A change here needs a new VERSION."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import regex

from lowres_ner_baselines.storing import Keys, key

VERSION = 1
_DIGIT = regex.compile(r"\d")
_CLASSES = regex.compile(r"(\p{Lu}+)|([\p{L}\p{M}]+)|(\p{N}+)")


def plain(word: str) -> str:
    """Lower case, with every digit as 0, so that one year or sum stands for all of its length."""
    return _DIGIT.sub("0", word.lower())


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


def features(passages: Sequence[Sequence[str]]) -> Keys:
    """A row for each word, the passages end to end, and a key in each column for one feature."""
    numbers: dict[str, int] = {}
    padded = [0] * _REACH
    for passage in passages:
        padded += [numbers.setdefault(word, len(numbers) + 1) for word in passage] + [0] * _REACH
    traits = np.array([_OUTSIDE, *map(_traits, numbers)], dtype=np.int64).T[:, padded]
    words = np.flatnonzero(padded)
    columns = [traits[trait, words + offset] for trait, offset in _SINGLES]
    columns += [
        (traits[trait, words + first] * 1_000_003 + traits[trait, words + second]) & 0xFFFFFFFF
        for trait, first, second in _PAIRS
    ]
    keys: Keys = np.stack(columns, axis=1) | (np.arange(len(columns)) << 32)
    return keys
