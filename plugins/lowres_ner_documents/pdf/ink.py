"""Sorting a page's ink into writing that was read, ruled lines, plain shading, and all the rest: its pictures."""

from collections.abc import Iterable
from statistics import median

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from lowres_ner_documents.layout.glyphs import Place
from lowres_ner_documents.pages import A4_HEIGHT, PageImage

Mask = NDArray[np.bool_]
Shades = NDArray[np.int16]
Rectangle = tuple[int, int, int, int]
_TYPED_INK, _SCANNED_INK, _PICTURE_INK = 8, 30, 48  # Differences in lightness, out of 255.
_MAX_WORD_HEIGHT = 3.5  # In multiples of the usual one.
# These lengths are in points.
_MIN_RULE, _MIN_UPRIGHT_RULE, _MAX_RULE_WIDTH = 30, 10, 3
_PICTURE_GAP, _MIN_PICTURE, _PHOTO_PATCH = 10, 7, 22
_A3_HEIGHT = 1191


class PageInk:
    """The layers of a page on which these places were read.

    Attributes:
        paper: The page with its shading alone.
        rules: The pixels of ruled lines.
        pictures: The rectangles around all other ink: photos, stamps, signatures, and lines that OCR missed.
    """

    def __init__(self, image: PageImage, places: set[Place]) -> None:
        self._size = image.shown.size
        scanned = [place for place in places if place.scanned]
        # A scan's page may have any size in points, and is then taken for a sheet of A4.
        oversized = scanned and max(image.size) > _A3_HEIGHT
        self._scale = max(self._size) / (A4_HEIGHT if oversized else max(image.size))
        untyped = image.without_text or image.shown
        self.paper = self._flat(image.shading) if image.shading else Image.new("RGB", self._size, "white")
        behind = _shades(self.paper)
        contrast = abs(
            _shades(untyped) - (np.where(behind < 255, behind, _paper_shades(untyped)) if scanned else behind)
        )
        other = contrast >= _PICTURE_INK
        self._typed = abs(_shades(image.shown) - _shades(untyped)) >= _TYPED_INK
        self._scanned = (contrast >= _SCANNED_INK) & ~self._photos(other, scanned) if scanned else other
        self.rules = self._find_rules(other)
        self.pictures = self._find_pictures(other & ~self.writing(scanned) & ~_grown(self.rules, 3))

    def pixels(self, points: float) -> int:
        return max(round(points * self._scale), 1)

    def rectangle(self, place: Place, margin: float = 0) -> Rectangle:
        """A place in pixels. `margin` widens it by that share of its line's height, and half as much along the line."""
        left, top, right, bottom = (side * pixels for side, pixels in zip(place.box, self._size * 2, strict=True))
        across = margin * (right - left if place.upright else bottom - top)
        x, y = (across, across / 2) if place.upright else (across / 2, across)
        return max(int(left - x), 0), max(int(top - y), 0), max(int(right + x) + 1, 0), max(int(bottom + y) + 1, 0)

    def area(self, places: Iterable[Place], margin: float = 0) -> Mask:
        area = np.zeros(self._size[::-1], bool)
        for left, top, right, bottom in (self.rectangle(place, margin) for place in places):
            area[top:bottom, left:right] = True
        return area

    def writing(self, places: Iterable[Place]) -> Mask:
        """The ink of these places, with the tall stacks, dots and tails that reach beyond their boxes."""
        places = list(places)
        ink = self._typed & self.area((place for place in places if not place.scanned), 0.6)
        if scanned := [place for place in places if place.scanned]:
            strokes = ndimage.label(self._scanned)[0]
            touched = np.isin(strokes, np.unique(strokes[self.area(scanned)])) & self.area(scanned, 0.8)
            ink |= self._scanned & (touched | self.area(scanned, 0.3))
        return ink

    def _flat(self, shading: Image.Image) -> Image.Image:
        """Only the areas of one colour, since a box may be filled with a photo."""
        grey = np.asarray(shading.convert("L"))
        if grey.min() == 255:
            return shading
        even = (grey == np.roll(grey, 1, 0)) & (grey == np.roll(grey, 1, 1))
        flat = _grown(_opened(even, self.pixels(_MIN_PICTURE), self.pixels(_MIN_PICTURE)), 3)
        return Image.composite(shading, Image.new("RGB", shading.size, "white"), Image.fromarray(flat))

    def _photos(self, ink: Mask, words: list[Place]) -> Mask:
        """Where ink is denser or taller than writing ever is. OCR may take a part of a photo for a word."""
        side = self.pixels(_PHOTO_PATCH)
        photos = _grown(ndimage.uniform_filter(ink.astype(np.uint8) * 255, side) > 170, side)
        for rectangle in ndimage.find_objects(ndimage.label(photos)[0]):
            if photos[rectangle].size < photos.size / 4:  # A larger one is the dark border of a scan.
                photos[rectangle] = True
        heights = {word: line_height(self.rectangle(word), word.upright) for word in words}
        limit = _MAX_WORD_HEIGHT * median(heights.values())
        return photos | self.area(word for word, height in heights.items() if height > limit)

    def _find_rules(self, ink: Mask) -> Mask:
        """Long, thin lines. An upright one must meet a level one, which a bar code's do not."""
        if not ink.any():
            return ink
        thick = self.pixels(_MAX_RULE_WIDTH) + 1
        ink = ink & ~_grown(_opened(ink, thick, thick), 2 * thick)
        level = _opened(ink, 1, self.pixels(_MIN_RULE))
        lines = ndimage.label(_opened(ink, self.pixels(_MIN_UPRIGHT_RULE), 1) | level)[0]
        return np.isin(lines, np.unique(lines[level]))

    def _find_pictures(self, ink: Mask) -> list[Rectangle]:
        if not ink.any():
            return []
        groups = ndimage.label(_grown(ink, self.pixels(_PICTURE_GAP)))[0]
        found = []
        for number, (rows, columns) in enumerate(ndimage.find_objects(groups), 1):
            own = ink[rows, columns] & (groups[rows, columns] == number)
            if own.sum() >= self.pixels(_MIN_PICTURE) ** 2 / 8:  # Less is dust.
                found.append((columns.start, rows.start, columns.stop, rows.stop))
        return found


def line_height(rectangle: Rectangle, upright: bool) -> int:
    return rectangle[2] - rectangle[0] if upright else rectangle[3] - rectangle[1]


def without_boxes(page: Image.Image, side: int) -> Image.Image:
    """A grey page with its black boxes of at least `side` pixels made white. OCR skips lines that have them."""
    boxes = _opened(ndimage.binary_fill_holes(np.asarray(page) < 128), side, side)
    return Image.composite(Image.new("L", page.size, "white"), page, Image.fromarray(_grown(boxes, 3)))


def _shades(image: Image.Image) -> Shades:
    return np.asarray(image.convert("L"), np.int16)


def _paper_shades(scan: Image.Image) -> Shades:
    """The lightness of the paper at each pixel, since a scan may be unevenly lit."""
    small = np.asarray(scan.convert("L").reduce(16))
    paper = np.maximum(ndimage.percentile_filter(small, 80, size=15), 0.6 * np.median(small))
    return _shades(Image.fromarray(paper.astype(np.uint8)).resize(scan.size))


def _grown(mask: Mask, side: int) -> Mask:
    return np.asarray(ndimage.maximum_filter(mask, side | 1))


def _opened(mask: Mask, height: int, width: int) -> Mask:
    """The parts of a mask that a rectangle of this size fits into."""
    size = (height | 1, width | 1)
    return np.asarray(ndimage.maximum_filter(ndimage.minimum_filter(mask, size), size))
