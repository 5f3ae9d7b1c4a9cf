"""From the order on the page back to the order of reading: Unicode's bidi algorithm (UAX 9), run backwards.

Whole glyphs move, so a ligature's letters never swap. Patterns match a line's kinds, one letter a glyph.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from unicodedata import bidirectional

import regex

from lowres_ner_documents.layout.glyphs import Glyph

# Latin and the like, right-to-left, digit, separator (, . : /), hyphen or plus, terminator (% $), space.
_KINDS = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "CS": "S", "ES": "H", "ET": "T", "WS": " "}
_PAIRS = ("()", "[]", "{}", "<>", "«»", "‹›", "《》", "（）")
MIRROR = {pair[side]: pair[1 - side] for pair in _PAIRS for side in (0, 1)}
# After an Arabic letter, hyphens and percent signs no longer belong to a number (rules W2, W4 and W5).
_NUMBER_AFTER_ARABIC = regex.compile(r"D+(?:SD+)*")
_NUMBER = regex.compile(r"T*D+(?:[SH]D+)*T*")
_LATIN = regex.compile(r"(?:D[DSHT ]{0,30})?L")
_RTL_RUN = regex.compile(r"R(?:[^L]*[RD])?")
_UNIT = regex.compile(r"[kmc]?[gm]|m[lL]|[KMGT]B|k[Ww]h?|[Kk][Gg]")


@lru_cache(maxsize=4096)
def kind(text: str) -> str:
    if text in ("(", "[", "{"):
        return "("
    if text in (")", "]", "}"):
        return ")"
    kinds = [_KINDS.get(bidirectional(char), "N") for char in text]
    return next((found for found in "RLD" if found in kinds), kinds[0])


def kinds_of(glyphs: Iterable[Glyph]) -> str:
    return "".join(kind(glyph.text) for glyph in glyphs)


def reading_order(glyphs: list[Glyph], rtl: bool, after_rtl: bool, last: bool) -> list[Glyph]:
    """`rtl` is the paragraph's direction; `after_rtl`, whether its last letter so far ran right to left.

    `last` is whether the paragraph ends with this line.
    """
    if rtl:
        return _from_the_right(glyphs, after_rtl)
    kinds, ordered = kinds_of(glyphs), list(glyphs)
    for run in _RTL_RUN.finditer(kinds):
        start, end = run.span()
        opens_line = "L" not in kinds[:start]
        if after_rtl and opens_line:
            start = 0
            end = end if last or "L" in kinds[end:] else len(kinds)
        elif start and glyphs[start - 1].text == "\N{ARABIC COMMA}":
            start -= 1
        ordered[start:end] = _from_the_right(glyphs[start:end], after_rtl and opens_line)
    return ordered


def _from_the_right(glyphs: list[Glyph], after_rtl: bool) -> list[Glyph]:
    kinds = kinds_of(glyphs)
    last_letter = max(kinds.rfind("R"), kinds.rfind("L"))
    islands: list[list[Glyph]] = []
    place = 0
    while place < len(glyphs):
        number = _NUMBER_AFTER_ARABIC if after_rtl or place < last_letter else _NUMBER
        if latin := _LATIN.match(kinds, place):
            end = _latin_end(glyphs, kinds, place, latin.end())
        elif digits := number.match(kinds, place):
            end = digits.end()
        else:
            end = place + 1
            glyphs[place].rtl = True
        islands.append(glyphs[place:end])
        place = end
    return [glyph for island in reversed(islands) for glyph in island]


def _latin_end(glyphs: list[Glyph], kinds: str, start: int, end: int) -> int:
    """Where a left-to-right phrase stops. It takes in its own brackets and the numbers that follow it."""
    depth = 0
    for place in range(end, len(glyphs)):
        here, following = kinds[place], kinds[place + 1 : place + 2]
        if here == "R" or (here == ")" and not depth) or (here == "(" and following not in ("L", "D")):
            break
        if glyphs[place].text == "\N{ARABIC COMMA}" and (following == "L" or kinds[place - 1] == " "):
            break
        if here == "D" and place > end and _number_comes_first(glyphs[start:end], glyphs[end : place + 1]):
            break
        depth += (here == "(") - (here == ")")
        # Punctuation stays with a phrase that goes on in the next line.
        wraps = here in "SH" and place == end and not start and following == " "
        if here in "LD)" or wraps or (here == "T" and place == end and kinds[place - 1] == "D"):
            end = place + 1
    return end


def _number_comes_first(phrase: list[Glyph], rest: list[Glyph]) -> bool:
    """ "20 kg" and "iPhone 6" both show the number on the right. The way they were drawn may tell."""
    letter, gap, digit = phrase[-1], rest[-2], rest[-1]
    return gap.text == " " and (
        digit.order < min(gap.order, letter.order)
        or letter.run != gap.run != digit.run
        or bool(_UNIT.fullmatch("".join(glyph.text for glyph in phrase)))
    )


def unmirror(paragraphs: list[list[Glyph]]) -> None:
    """Some files record a right-to-left bracket's meaning, others its shape.

    The page decides together: an opening bracket stands before a word, and before its partner.
    """
    votes: Counter[str] = Counter()
    brackets = []
    for glyphs in paragraphs:
        unseen = set(_PAIRS)
        for place, glyph in enumerate(glyphs):
            if glyph.rtl and glyph.text in MIRROR:
                pair = next(pair for pair in _PAIRS if glyph.text in pair)
                before = place > 0 and kind(glyphs[place - 1].text) in "LRD"
                after = place + 1 < len(glyphs) and kind(glyphs[place + 1].text) in "LRD"
                opens = 2 * (after - before) + (pair in unseen and after)
                votes[pair] += opens if glyph.text == pair[0] else -opens
                unseen.discard(pair)
                brackets.append((pair, glyph))
    for pair, glyph in brackets:
        if (votes[pair] or votes.total()) < 0:
            glyph.text = MIRROR[glyph.text]
