"""Joining accents and other marks to their letters."""

import unicodedata

import regex

from lowres_ner_documents.layout.glyphs import Glyph, Place

_MARK = regex.compile(r"\p{Mn}")
_ARABIC_MARK = regex.compile(r"[\p{scx=Arabic}\p{scx=Hebrew}]")
_DIRECTION_MARKS = regex.compile(r"[\p{Bidi_Control}\N{ZERO WIDTH NO-BREAK SPACE}]")
# TeX draws an accented letter as two glyphs, one over the other. The accent's glyph is a character of its own.
_ACCENTS = {accent: unicodedata.normalize("NFKD", accent)[1] for accent in "¨´¯¸˘˙˚˛˜˝"} | {
    "`": "\N{COMBINING GRAVE ACCENT}",
    "^": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "ˆ": "\N{COMBINING CIRCUMFLEX ACCENT}",
    "ˇ": "\N{COMBINING CARON}",
    "~": "\N{COMBINING TILDE}",
}
_DOTLESS = {"ı": "i", "ȷ": "j"}


def with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """Join each mark to its letter, so that no sorting can part a stack."""
    bases: list[Glyph] = []
    marks: list[tuple[int, Glyph]] = []
    for glyph in _with_accents(glyphs):
        text = _DIRECTION_MARKS.sub("", glyph.text) if not glyph.text.isascii() else glyph.text
        glyph.text = " " if text.isspace() and text != "\N{NARROW NO-BREAK SPACE}" else text
        if _MARK.match(text):
            marks.append((len(bases), glyph))
        elif text:
            bases.append(glyph)
    for index, mark in marks if bases else ():
        base = bases[max(index - 1, 0)]
        if _ARABIC_MARK.match(mark.text):  # Right-to-left text may be drawn in either order.
            near = [glyph for glyph in bases[max(index - 1, 0) : index + 1] if glyph.text != " "] or [base]
            base = min(near, key=lambda glyph: abs(glyph.middle - mark.middle) + abs(glyph.y - mark.y))
        base.text += mark.text
        if mark.right - mark.left > 0.05 * mark.size:  # A mark may take up room of its own.
            base.place = Place.around([base.place, mark.place])
    return bases


def _with_accents(glyphs: list[Glyph]) -> list[Glyph]:
    kept = []
    for index, glyph in enumerate(glyphs):
        near = glyphs[max(index - 1, 0) : index + 2] if glyph.text in _ACCENTS else []
        if letter := next((other for other in reversed(near) if _is_under(other, glyph)), None):
            letter.text = unicodedata.normalize("NFC", _DOTLESS.get(letter.text, letter.text) + _ACCENTS[glyph.text])
        else:
            kept.append(glyph)
    return kept


def _is_under(letter: Glyph, accent: Glyph) -> bool:
    is_letter = letter.text[:1].isalpha() and letter.text not in _ACCENTS
    return is_letter and letter.left < accent.middle < letter.right and abs(letter.y - accent.y) < 0.6 * letter.size
