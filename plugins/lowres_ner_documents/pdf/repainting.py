"""A redacted page, painted afresh from the parts of the original that are understood.

It gets the writing that was read and is not hidden, ruled lines and plain shading. All other ink is a picture, such as
a photo, a stamp, a signature or a line that OCR missed, and is left out unless it is kept.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from lowres_ner.plugin import Replacement
from lowres_ner_documents.layout.glyphs import Place
from lowres_ner_documents.pages import PageImage

Mask = NDArray[np.bool_]
Rectangle = tuple[int, int, int, int]
_TYPED_INK, _SCANNED_INK, _PICTURE_INK = 8, 30, 48  # Differences in lightness, out of 255.
# Lengths are in points.
_MIN_RULE, _MIN_UPRIGHT_RULE, _MAX_RULE_WIDTH = 30, 10, 3
_PICTURE_GAP, _MIN_PICTURE, _PHOTO_PATCH = 10, 7, 22
_MIN_FONT = 4


class Repainter:
    """`places` gives the place of each character that was read from the page."""

    def __init__(self, image: PageImage, places: Sequence[Place | None]) -> None:
        self._image, self._places = image, places
        self._width, self._height = image.shown.size
        self._scale = self._width / image.size[0]
        self._all = {place for place in places if place}
        grey = np.asarray(image.shown.convert("L"), np.int16)
        self._paper, paper_shade = self._blank_page()
        untyped = grey if image.without_text is None else np.asarray(image.without_text.convert("L"), np.int16)
        self._typed = abs(grey - untyped) >= _TYPED_INK
        contrast = abs(untyped - paper_shade)
        other = contrast >= _PICTURE_INK
        photos = self._photos(other) if any(place.scanned for place in self._all) else np.zeros_like(other)
        self._scanned = (contrast >= _SCANNED_INK) & ~photos
        self._rules = self._find_rules(other)
        read = self._area((place for place in self._all if place.scanned), 0.3) & ~photos
        self.pictures = self._find_pictures(other & ~read & ~_grown(self._rules, 3))

    def _blank_page(self) -> tuple[Image.Image, NDArray[np.int16]]:
        """The page's shading, and the shade that is no ink at each pixel. A scan's paper may be unevenly lit."""
        image = self._image
        blank = self._flat(image.shading) if image.shading else Image.new("RGB", image.shown.size, "white")
        shading = np.asarray(blank.convert("L"), np.int16)
        if not any(place.scanned for place in self._all):
            return blank, shading
        small = np.asarray((image.without_text or image.shown).convert("L").reduce(16))
        paper = np.maximum(ndimage.percentile_filter(small, 80, size=15), 0.6 * np.median(small))
        shade = np.asarray(Image.fromarray(paper.astype(np.uint8)).resize(image.shown.size), np.int16)
        return blank, np.where(shading < 255, shading, shade)

    def _flat(self, shading: Image.Image) -> Image.Image:
        """Only the areas of one colour, since a box may be filled with a photo."""
        grey = np.asarray(shading.convert("L"))
        if grey.min() == 255:
            return shading
        even = (grey == np.roll(grey, 1, 0)) & (grey == np.roll(grey, 1, 1))
        flat = _grown(_opened(even, (self._pixels(_MIN_PICTURE),) * 2), 3)
        return Image.composite(shading, Image.new("RGB", shading.size, "white"), Image.fromarray(flat))

    def _pixels(self, points: float) -> int:
        return max(round(points * self._scale), 1)

    def _rectangle(self, place: Place, margin: float = 0) -> Rectangle:
        """A place in pixels. `margin` widens it by that share of its line's height, and half as much along the line."""
        left, top, right, bottom = (
            side * n for side, n in zip(place.box, (self._width, self._height) * 2, strict=True)
        )
        across = margin * (right - left if place.upright else bottom - top)
        x, y = (across, across / 2) if place.upright else (across / 2, across)
        return max(int(left - x), 0), max(int(top - y), 0), max(int(right + x) + 1, 0), max(int(bottom + y) + 1, 0)

    def _area(self, places: Iterable[Place], margin: float = 0) -> Mask:
        area = np.zeros((self._height, self._width), bool)
        for left, top, right, bottom in (self._rectangle(place, margin) for place in places):
            area[top:bottom, left:right] = True
        return area

    def _photos(self, ink: Mask) -> Mask:
        """Where ink is denser than writing ever is. OCR may take a part of a photo for a word."""
        side = self._pixels(_PHOTO_PATCH)
        return _grown(ndimage.uniform_filter(ink.astype(np.uint8) * 255, side) > 170, side)

    def _find_rules(self, ink: Mask) -> Mask:
        """Long, thin lines. An upright one must meet a level one, which a bar code's do not."""
        thick = self._pixels(_MAX_RULE_WIDTH) + 1
        ink = ink & ~_grown(_opened(ink, (thick, thick)), 2 * thick)
        level = _opened(ink, (1, self._pixels(_MIN_RULE)))
        labels, _ = ndimage.label(_opened(ink, (self._pixels(_MIN_UPRIGHT_RULE), 1)) | level)
        return np.isin(labels, np.unique(labels[level])) if level.any() else level

    def _find_pictures(self, ink: Mask) -> list[Rectangle]:
        labels, _ = ndimage.label(_grown(ink, self._pixels(_PICTURE_GAP)))
        found = []
        for number, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
            own = ink[rows, columns] & (labels[rows, columns] == number)
            if own.sum() >= self._pixels(_MIN_PICTURE) ** 2 / 8:  # Less is dust.
                found.append((columns.start, rows.start, columns.stop, rows.stop))
        return found

    def picture(self, number: int) -> Image.Image:
        """A picture as it would be kept. They count from 0."""
        return (self._image.without_text or self._image.shown).crop(self.pictures[number])

    def paint(self, replacements: Sequence[Replacement], keep: Collection[int]) -> Image.Image:
        """The page with a black box for each replacement, and with the pictures of these numbers."""
        hidden = {place for found in replacements for place in self._places[found.start : found.end] if place}
        page = self._paper.copy()
        for number, rectangle in enumerate(self.pictures):
            if number in keep:
                page.paste(self.picture(number), rectangle[:2])
            else:
                ImageDraw.Draw(page).rectangle(rectangle, outline="lightgrey", width=self._pixels(0.5))
        typed, scanned = ([place for place in self._all - hidden if place.scanned is kind] for kind in (False, True))
        # Tall stacks and dots reach beyond a glyph's box. Near a hidden glyph they are wiped with it.
        wiped = self._area(hidden, 0.5) & ~self._area([*typed, *scanned])
        copied = (self._typed & self._area(typed, 0.6)) | (self._scanned & self._area(scanned, 0.3))
        page.paste(self._paper, mask=Image.fromarray(wiped))
        page.paste(self._image.shown, mask=Image.fromarray((copied | self._rules) & ~(wiped & ~self._rules)))
        boxes = [(found.text, list(self._boxes(self._places[found.start : found.end]))) for found in replacements]
        for _, rectangles in boxes:
            for rectangle, _ in rectangles:
                page.paste("black", rectangle)
        if np.asarray(page)[self._area(hidden)].any():
            raise AssertionError("a hidden glyph was not painted over")
        for text, rectangles in boxes:
            if rectangles:
                self._label(page, text, *max(rectangles, key=lambda pair: _size(pair[0])))
        return page

    def _boxes(self, places: Sequence[Place | None]) -> Iterator[tuple[Rectangle, bool]]:
        """One rectangle for each stretch of a line, so that the lengths of words do not show, and if it is upright."""
        for upright, group in groupby(filter(None, places), lambda place: place.upright):
            first, *others = (self._rectangle(place, 0.08 if place.scanned else 0.02) for place in group)
            for other in others:
                if _adjoin(first, other, upright):
                    first = (*map(min, first[:2], other[:2]), *map(max, first[2:], other[2:]))  # type: ignore[assignment]
                else:
                    yield first, upright
                    first = other
            yield first, upright

    def _label(self, page: Image.Image, text: str, rectangle: Rectangle, upright: bool) -> None:
        """Write the placeholder in its box, if it fits there."""
        width, height = (rectangle[2] - rectangle[0], rectangle[3] - rectangle[1])[:: -1 if upright else 1]
        if not (text.isascii() and text.isprintable() and text.strip()):  # Pillow's own font has no other letters.
            return
        size = min(0.7 * height, 100 * (width - 4) / ImageFont.load_default(100).getlength(text), self._pixels(11))
        if size >= self._pixels(_MIN_FONT):
            label = Image.new("L", (width, height))
            ImageDraw.Draw(label).text((width / 2, height / 2), text, 255, ImageFont.load_default(size), anchor="mm")
            page.paste("white", rectangle[:2], label.rotate(-90, expand=True) if upright else label)


def _size(rectangle: Rectangle) -> int:
    return (rectangle[2] - rectangle[0]) * (rectangle[3] - rectangle[1])


def _adjoin(one: Rectangle, other: Rectangle, upright: bool) -> bool:
    along, across = (1, 0) if upright else (0, 1)
    gap, apart = (max(one[axis], other[axis]) - min(one[axis + 2], other[axis + 2]) for axis in (along, across))
    heights = [box[across + 2] - box[across] for box in (one, other)]
    return gap < 0.8 * max(heights) and -apart > min(heights) / 2


def _grown(mask: Mask, side: int) -> Mask:
    return np.asarray(ndimage.maximum_filter(mask, side | 1))


def _opened(mask: Mask, size: tuple[int, int]) -> Mask:
    """The parts of a mask that a rectangle of this height and width fits into."""
    odd = (size[0] | 1, size[1] | 1)
    return np.asarray(ndimage.maximum_filter(ndimage.minimum_filter(mask, odd), odd))
