"""A glyph on a page, and the strokes that only stretch words."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import bidirectional

UNKNOWN = "\N{REPLACEMENT CHARACTER}"
FILLER = "\ufdd0"
"""Stands for a glyph that takes up room but is no text. Unicode keeps this code free for such uses."""
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the page's width and height from its top left corner."""


class Place(NamedTuple):
    """Where a character is shown. It is `scanned` if its ink is no typed text, and `upright` if its line is."""

    box: Box
    scanned: bool = False
    upright: bool = False

    @staticmethod
    def around(places: Iterable["Place | None"], scanned: bool = False) -> "Place | None":
        if not (found := [place for place in places if place]):
            return None
        lefts, tops, rights, bottoms = zip(*(place.box for place in found), strict=True)
        return Place((min(lefts), min(tops), max(rights), max(bottoms)), scanned or found[0].scanned, found[0].upright)


@dataclass(slots=True)
class Glyph:
    """Coordinates are in points, turned by `angle` degrees so that the baseline is level. y grows upwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    order: int = 0
    angle: int = 0
    run: int = 0
    """The number of its text object, in files that open one for each directional run."""
    shape: tuple[int, int] = (0, 0)
    """Its font and its number there."""
    rtl: bool = False
    """Set once the glyph is known to be read from right to left."""
    place: Place | None = None
    string: int = 0
    """The number of the operator that drew it."""
    invisible: bool = False
    """Whether it is drawn with neither fill nor outline, as a scanner's OCR layer is."""

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def mark_kashidas(glyphs: list[Glyph]) -> None:
    """Find the strokes in justified Arabic-script words. LibreOffice gives them no text, or a stray one.

    They stand only between letters, and overlap each other or those letters to fill the gap exactly.
    """
    uses: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for place in range(1, len(glyphs) - 1):
        uses[glyphs[place].shape].append(place)
    strokes = [places for places in uses.values() if _stretches(places, glyphs)]
    for places in strokes:
        for place in places:
            glyphs[place].text = FILLER


def _is_arabic(glyph: Glyph) -> bool:
    return bool(glyph.text) and bidirectional(glyph.text[0]) == "AL"


def _overlap(glyph: Glyph, other: Glyph) -> float:
    width = glyph.right - glyph.left
    shared = min(glyph.right, other.right) - max(glyph.left, other.left)
    return shared / width if width > 0 and other.y == glyph.y else 0


def _stretches(places: list[int], glyphs: list[Glyph]) -> bool:
    first = glyphs[places[0]]
    if not (first.text == UNKNOWN or first.text.isalnum()):
        return False
    pairs = [(glyphs[place], glyphs[place + step]) for place in places for step in (-1, 1)]
    others = [other for _, other in pairs if other.shape != first.shape]
    if not others or sum(map(_is_arabic, others)) < 0.9 * len(others):
        return False
    if not _is_arabic(first):
        return any(0.15 < _overlap(glyph, other) < 1 for glyph, other in pairs)
    # A real letter may be doubled too, but then its font decides the overlap, which is always the same.
    doubled = [_overlap(a, b) for a, b in pairs[1::2] if a.shape == b.shape and b.left > a.left]
    return len(doubled) >= max(4, len(places) / 4) and 0.2 < max(doubled) - min(doubled) < 0.9
