"""Joining tokens into a text: with spaces, or without them in a script that has none."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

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
    token_before = {end: index for index, end in enumerate(accumulate(map(len, tokens[:-1])))}
    inside = (
        at
        for word in _WORD.finditer(text)
        if word.end() - word.start() > 1 and word[0][0].isalnum()
        for at in range(word.start() + 1, word.end())
    )
    found = {token_before[at] for at in inside if at in token_before and text[at].isalnum()}
    if _TSHEG in text:
        return {index for index in found if not _FUSED_PARTICLE.fullmatch(tokens[index + 1])}
    return found


def _gaps(tokens: Sequence[str], language: Language | None) -> list[str] | None:
    """What follows each token in a record of an unspaced script, or None where spaces part them all."""
    scripts = language.scripts if language else ()
    unspaced = _unspaced(tuple(s.code for s in scripts if not s.spaced and s.code not in _MIXTURES))
    if not unspaced.search("".join(tokens)):
        return None
    own = [bool(unspaced.search(token)) for token in tokens]
    words = [not mine and len(token) > 1 for token, mine in zip(tokens, own, strict=True)]
    if sum(own) < sum(bool(_LETTER.search(t)) for t, word in zip(tokens, words, strict=True) if word):
        return None
    apart = _run_together(tokens)
    # Two words of a spaced script, as in "New York", stay apart inside such a record.
    pairs = enumerate(zip(pairwise(tokens), pairwise(words), pairwise(own), strict=True))
    return [
        " " if index in apart or (any(word) and not any(mine) and left[-1:].isalnum() and right[:1].isalnum()) else ""
        for index, ((left, right), word, mine) in pairs
    ] + [""]


def join_tokens(tokens: Sequence[str], language: Language | None) -> tuple[str, list[Offsets]]:
    """The text, and each token's place in it."""
    gaps = _gaps(tokens, language) or [" "] * (len(tokens) - 1) + [""]
    offsets, position = [], 0
    for token, gap in zip(tokens, gaps, strict=False):
        end = position + len(token)
        offsets.append((position, end))
        position = end + len(gap)
    return "".join(map(str.__add__, tokens, gaps)), offsets
