"""Which of a page's glyphs a reader sees.

The page is drawn with and without its text, and a glyph is seen if that changes its pixels. One test thus covers boxes,
pictures and annotations on top, the background's colour, transparency, clipping, hidden layers and the page's edge.
A scanner's OCR layer changes no pixel. It is read where the scan shows writing in the same place.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from lowres_ner_documents.appearance import MAX_TINY_POINTS, MIN_CONTRAST
from lowres_ner_documents.layout.glyphs import Box, Glyph, Place
from lowres_ner_documents.pages import Unreadable
from lowres_ner_documents.pdf.drawing import Drawing
from lowres_ner_documents.pdf.rendering import Renderer

_DPI = 120
_MAX_LAYERS, _GRID = 6, 1000
_MIN_LETTER_WIDTH = 0.25  # Points. Text may be squeezed as well as shrunk.
_MAX_INK_ASTRAY = 0.45  # Tall stacks and long tails reach beyond their boxes.
_BLOCKS = frozenset("█▉▊▇■")
_MIN_INK_CONTRAST, _MAX_INK_SHARE, _MIN_AGREEMENT = 50, 0.7, 0.6
Pixels = NDArray[np.uint8]


class _Ink(IntEnum):
    """Where a glyph's box has ink. Ink at the edge may be a neighbour's, or a tip that a box fails to cover."""

    NONE = 0
    EDGE = 1
    CENTRE = 2


@dataclass(frozen=True)
class VisibleGlyphs:
    """The glyphs to read, how many others there are, and how many of those to read are a scanner's."""

    glyphs: list[Glyph]
    hidden: int
    scanned: int


def visible_glyphs(drawing: Drawing, renderer: Renderer, number: int) -> VisibleGlyphs:
    inked = [glyph for glyph in drawing.glyphs if glyph.text.strip()]
    if not inked:
        return VisibleGlyphs([], 0, 0)
    layers = _layers(drawing, inked)
    masks = [np.asarray(mask) for mask in renderer.text_masks(number, _DPI, layers, MIN_CONTRAST)]
    _check_places(inked, masks)
    ink = [_ink(glyph, drawing, masks, layers[glyph.string]) for glyph in inked]
    unseen = list(_unseen(inked, ink))
    scanned = _ocr_layer(unseen, len(inked), drawing, renderer, number)
    hidden = {glyph.order for glyph in unseen} - {glyph.order for glyph in scanned}
    _check_fonts(inked, hidden, drawing)
    return VisibleGlyphs([glyph for glyph in drawing.glyphs if glyph.order not in hidden], len(hidden), len(scanned))


def _patch(pixels: NDArray[np.generic], box: Box) -> NDArray[np.generic]:
    height, width = pixels.shape
    if box[2] <= 0 or box[3] <= 0:
        return pixels[:0]
    left, top = max(int(box[0] * width), 0), max(int(box[1] * height), 0)
    return pixels[top : int(box[3] * height) + 1, left : int(box[2] * width) + 1]


def _check_places(glyphs: list[Glyph], masks: list[Pixels]) -> None:
    """If PDFium draws the text elsewhere than pdfminer puts it, this test and any redaction box would be wrong."""
    if any(map(_is_squeezed, glyphs)):  # PDFium smears these over their neighbours.
        return
    astray = np.bitwise_or.reduce(masks)
    total = np.count_nonzero(astray)
    for glyph in glyphs:
        if glyph.place:
            _patch(astray, glyph.place.box)[:] = 0
    if np.count_nonzero(astray) > _MAX_INK_ASTRAY * total:
        raise ValueError("the glyphs are not where the text layer puts them")


def _layers(drawing: Drawing, inked: list[Glyph]) -> list[int]:
    """A layer for each string, such that overlapping strings are tested apart. Rows of blocks are background."""
    layers, taken = [0] * drawing.strings, np.zeros((_GRID, _GRID), np.uint8)
    for string, group in groupby(inked, lambda glyph: glyph.string):
        glyphs = list(group)
        if len(glyphs) > 1 and all(glyph.text in _BLOCKS for glyph in glyphs):
            layers[string] = -1
        elif wide := [glyph for glyph in glyphs if glyph.right > glyph.left]:
            ends = Place.around(Place(drawing.centre_box(glyph)) for glyph in (wide[0], wide[-1]))
            patch = _patch(taken, ends.box).view(np.uint8) if ends else taken[:0]
            used = int(np.bitwise_or.reduce(patch, axis=None)) if patch.size else 0
            layers[string] = next((n for n in range(_MAX_LAYERS) if not used >> n & 1), _MAX_LAYERS - 1)
            patch |= 1 << layers[string]
    return layers


def _is_squeezed(glyph: Glyph) -> bool:
    return 0 < glyph.right - glyph.left < _MIN_LETTER_WIDTH and glyph.text.isalpha()


def _ink(glyph: Glyph, drawing: Drawing, masks: list[Pixels], layer: int) -> _Ink:
    if glyph.invisible or glyph.size <= MAX_TINY_POINTS or layer < 0 or not glyph.place:
        return _Ink.NONE
    mask = masks[min(layer, len(masks) - 1)]
    if not _is_squeezed(glyph) and _patch(mask, drawing.centre_box(glyph)).any():
        return _Ink.CENTRE
    return _Ink.EDGE if _patch(mask, glyph.place.box).any() else _Ink.NONE


def _unseen(glyphs: list[Glyph], ink: list[_Ink]) -> Iterator[Glyph]:
    """Marks and punctuation have no ink in their centre, so a glyph is judged with those drawn next to it."""
    for seen, group in groupby(zip(glyphs, ink, strict=True), lambda pair: pair[1] is _Ink.CENTRE):
        run = [] if seen else list(group)
        letters = [number for number, (glyph, _) in enumerate(run) if glyph.text[0].isalnum()]
        covered = len(letters) >= 3 or any(run[number][1] is _Ink.NONE for number in letters)
        for number, (glyph, found) in enumerate(run):
            # A joiner or a stretching stroke may take up room, and yet have no ink of its own.
            narrow = glyph.right - glyph.left < 0.05 * glyph.size
            is_mark = (narrow or not glyph.text.isprintable()) and not glyph.invisible
            under_cover = covered and (is_mark or letters[0] <= number <= letters[-1])
            if under_cover or (found is _Ink.NONE and not is_mark):
                yield glyph


def _ocr_layer(unseen: list[Glyph], total: int, drawing: Drawing, renderer: Renderer, number: int) -> list[Glyph]:
    """The unseen glyphs that stand for a scan's writing. A word that is blacked out on the scan is not among them."""
    if not (unseen and drawing.pictures and (drawing.is_scan or 2 * len(unseen) > total)):
        return []
    page = np.asarray(renderer.image(number, _DPI, "no text"))
    page = page if np.median(page[::8, ::8]) > 100 else 255 - page
    pictures = np.zeros((_GRID, _GRID), bool)
    for picture in drawing.pictures:
        _patch(pictures, picture)[:] = True
    words = [word for word in _words(unseen) if word[0].size > MAX_TINY_POINTS]
    words = [word for word in words if _patch(pictures, drawing.centre_box(word[0])).any()]
    # Tesseract fits a word and the space after it into the word's width.
    spaces = {(glyph.string, glyph.order - 1): glyph.place for glyph in drawing.glyphs if glyph.text == " "}
    found = []
    for word in words:
        shown = [_is_writing(_patch(page, drawing.centre_box(glyph, wide=True))) for glyph in word]
        if 2 * sum(shown) >= len(word):
            space = spaces.get((word[-1].string, word[-1].order))
            place = Place.around([*(glyph.place for glyph in word), space], scanned=True)
            for is_shown, group in groupby(zip(word, shown, strict=True), lambda pair: pair[1]):
                run = [glyph for glyph, _ in group]
                found += run if is_shown or len(run) < 3 else []
            for glyph in word:  # A scanner knows where a word is, but not where each of its letters is.
                glyph.place = place
    return found if len(found) >= _MIN_AGREEMENT * sum(map(len, words)) else []


def _words(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    word = [glyphs[0]]
    for glyph in glyphs[1:]:
        last = word[-1]
        gap = max(glyph.left - last.right, last.left - glyph.right, abs(glyph.y - last.y))
        if glyph.order > last.order + 1 or gap > 0.15 * glyph.size:
            yield word
            word = []
        word.append(glyph)
    yield word


def _is_writing(patch: NDArray[np.generic]) -> bool:
    """Whether it shows dark strokes on light paper, rather than a blank, a black box or a photo."""
    if not patch.size:
        return False
    shades = patch.astype(np.int16)
    darkest, lightest = int(shades.min()), int(shades.max())
    inked = float((shades < (darkest + lightest) / 2).mean())
    return lightest > 120 and lightest - darkest >= _MIN_INK_CONTRAST and inked <= _MAX_INK_SHARE


def _check_fonts(inked: list[Glyph], hidden: set[int], drawing: Drawing) -> None:
    """A font that cannot be drawn here would pass for hidden text, though others may see it."""
    drawn = {glyph.shape[0] for glyph in inked if not glyph.invisible and not glyph.text.isascii()}
    seen = {glyph.shape[0] for glyph in inked if glyph.order not in hidden and not glyph.text.isascii()}
    if (drawn - seen) & drawing.missing_fonts:
        raise Unreadable("it uses a font that is neither in the file nor installed. Install a font for its script")
