"""Where an entity begins and ends: which edge punctuation is its own, and which only came with a token."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from lowres_ner.text.document import Document, Offsets, Span
from lowres_ner.text.rewrite import compile_pattern
from lowres_ner.text.splitting import GAPS

# Quotation marks, brackets, hyphens, % and masks are not here: they can be part of an entity.
PUNCTUATION = ".,;:!?…،؛؟۔。，、；：！？።፣፤፥፦፧।॥။၊។։།༎༏༐༑༔᠂᠃᠄᠈᠉"
_BLANK = frozenset({"Zs", "Zl", "Zp", "Cc", "Cf"})
_INITIALS = compile_pattern(r"(?r)(?:(?<![\p{L}\p{M}])(?:\p{L}\p{M}*){1,2}\.){2}$|(?<![\w\p{M}])\p{Lu}\.$")
_MAYBE_OWN = compile_pattern(r"(?r)[\p{LC}\d]\p{M}*[.!?]$")
# How many tokens on either side of an entity are asked how their corpus treats punctuation.
_NEIGHBOURS = 100


def trim(text: str, start: int, end: int, punctuation: str = "") -> Offsets:
    """The span without whitespace, invisibles, word separators and `punctuation` at its edges."""

    def is_edge(character: str) -> bool:
        return character in punctuation or character in GAPS or unicodedata.category(character) in _BLANK

    while start < end and is_edge(text[start]):
        start += 1
    while start < end and is_edge(text[end - 1]):
        end -= 1
    return start, end


def entity_edges(document: Document, span: Span, punctuation: str) -> Offsets:
    """The edges that the labeller of `span` chose.

    Someone who tags tokens cannot leave out a comma that is part of the token, so it is taken off. All other
    punctuation stays: in a text without tokens, as a token of its own, and as the stop of an abbreviation.
    """
    text, tokens = document.text, document.tokens
    start, end = trim(text, span.start, span.end)
    left, right = trim(text, start, end, punctuation)
    if not tokens or (left, right) == (start, end):
        return start, end
    if left == right:
        return left, right
    first = bisect_right(tokens, start, key=lambda token: token[1])
    last = bisect_left(tokens, end, key=lambda token: token[0]) - 1
    if first > last:
        return start, end
    if tokens[first][0] == start and left < tokens[first][1]:
        start = left
    if tokens[last][0] < right and end == trim(text, *tokens[last])[1]:
        word = text[tokens[last][0] : right + 1]
        nearby = tokens[max(first - _NEIGHBOURS, 0) : last + _NEIGHBOURS]
        own = _INITIALS.search(word) or (_MAYBE_OWN.search(word) and _parts_punctuation(text, nearby, punctuation))
        end = right + 1 if own else right
    return start, end


def _parts_punctuation(text: str, tokens: Sequence[Offsets], punctuation: str) -> bool:
    """Whether punctuation has tokens of its own here. If so, the stop in a token like "Ltd." is meant."""
    return any(not text[start:end].strip(punctuation) for start, end in tokens)
