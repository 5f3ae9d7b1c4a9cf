"""Joining tokens into a text: with spaces, or without them in a script that has none."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from operator import add

import regex

from lowres_ner.plugin import Language
from lowres_ner.text import UNSPACED, WORD, Offsets

# ISO 15924 codes for mixtures and variants, which are not Unicode scripts. Han and kana cover them.
_MIXTURES = ("Hans", "Hant", "Jpan", "Hrkt")
_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(WORD, regex.VERSION1)
_TSHEG = "\N{TIBETAN MARK INTERSYLLABIC TSHEG}"
# Corpora cut these case particles off the syllable that they are written in.
_FUSED_PARTICLE = regex.compile(r"(?:(?:འིས|འི|འོ|འུ|འང|འམ)+|[སར])\W*")


@cache
def _unspaced(more: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile("[" + "".join(rf"\p{{Script={code}}}" for code in (*UNSPACED, "Hira", "Kana", *more)) + "]")


def _run_together(tokens: Sequence[str]) -> set[int]:
    """The tokens that would form one word with the next: two numbers, say, or two syllables without a tsheg."""
    text = "".join(tokens)
    # A corpus with a character a line spells its numbers and its Latin words in that way too.
    if len(text) <= len(tokens):
        return set()
    edges = {
        end: index
        for index, end in enumerate(accumulate(map(len, tokens[:-1])))
        if 0 < end < len(text) and _may_join(text[end - 1 : end + 1])
        if not (_TSHEG in text and _FUSED_PARTICLE.fullmatch(tokens[index + 1]))
    }
    words = (word for word in _WORD.finditer(text) if word[0][0].isalnum()) if edges else ()
    return {edges[at] for word in words for at in range(word.start() + 1, word.end()) if at in edges}


@lru_cache(maxsize=50_000)
def _may_join(pair: str) -> bool:
    """Whether these two characters may stand in one word. Most records have no such edge between tokens."""
    if pair[1].isdigit():
        return True
    return pair[1].isalnum() and any(_WORD.fullmatch(opening + pair) for opening in ("", "a", "ཀ"))


def _gaps(tokens: Sequence[str], language: Language | None) -> list[str] | None:
    """What follows each token in a record of an unspaced script, or None where spaces part them all."""
    scripts = language.scripts if language else ()
    unspaced = _unspaced(tuple(s.code for s in scripts if not s.spaced and s.code not in _MIXTURES))
    if not unspaced.search("".join(tokens)):
        return None
    own = list(map(bool, map(unspaced.search, tokens)))
    words = [index for index, mine in enumerate(own) if not mine and len(tokens[index]) > 1]
    if sum(own) < sum(bool(_LETTER.search(tokens[index])) for index in words):
        return None
    gaps = [""] * len(tokens)
    for index in _run_together(tokens):
        gaps[index] = " "
    # Two words of a spaced script, as in "New York", stay apart inside such a record.
    for left in {at for index in words for at in (index - 1, index) if 0 <= at < len(tokens) - 1}:
        if not (own[left] or own[left + 1]) and tokens[left][-1:].isalnum() and tokens[left + 1][:1].isalnum():
            gaps[left] = " "
    return gaps


def join_tokens(tokens: Sequence[str], language: Language | None) -> tuple[str, list[Offsets]]:
    """The text, and each token's place in it."""
    gaps = _gaps(tokens, language) or [" "] * (len(tokens) - 1) + [""]
    pieces = list(map(add, tokens, gaps))
    starts = list(accumulate(map(len, pieces), initial=0))
    return "".join(pieces), list(zip(starts, map(add, starts, map(len, tokens)), strict=False))
