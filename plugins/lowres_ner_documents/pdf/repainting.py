"""A redacted page, painted afresh from the parts of the original that are understood.

It gets the writing that was read and is not hidden, ruled lines, plain shading, and the pictures that are kept.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from PIL import Image, ImageDraw, ImageFont

from lowres_ner.plugin import Replacement
from lowres_ner_documents.layout.glyphs import Place
from lowres_ner_documents.pages import PageImage
from lowres_ner_documents.pdf.ink import PageInk, Rectangle, line_height

_MIN_FONT, _MAX_FONT = 4, 11  # Points.


class Repainter:
    """`places` gives the place of each character that was read from the page."""

    def __init__(self, image: PageImage, places: Sequence[Place | None]) -> None:
        self._image, self._places = image, places
        self._read = {place for place in places if place}
        self._ink = PageInk(image, self._read)
        self.pictures = self._ink.pictures

    def picture(self, number: int) -> Image.Image:
        """A picture as it would be kept. They count from 0."""
        return (self._image.without_text or self._image.shown).crop(self.pictures[number])

    def paint(self, replacements: Sequence[Replacement], keep: Collection[int]) -> Image.Image:
        """The page with a black box for each replacement, and with the pictures of these numbers."""
        ink, page = self._ink, self._ink.paper.copy()
        for number, rectangle in enumerate(self.pictures):
            if number in keep:
                page.paste(self.picture(number), rectangle[:2])
            else:
                ImageDraw.Draw(page).rectangle(rectangle, outline="lightgrey", width=ink.pixels(0.5))
        stretches = [(found.text, self._places[found.start : found.end]) for found in replacements]
        hidden = {place for _, places in stretches for place in places if place}
        shown = self._read - hidden
        # The parts of a hidden letter that reach beyond its box go too, unless they lie in another letter's.
        wiped = ink.area(hidden, 0.5) & ~ink.area(shown)
        page.paste(ink.paper, mask=Image.fromarray(wiped))
        page.paste(self._image.shown, mask=Image.fromarray((ink.writing(shown) & ~wiped) | ink.rules))
        boxes = [(text, list(self._boxes(places))) for text, places in stretches]
        for rectangle in (rectangle for _, found in boxes for rectangle, _ in found):
            page.paste("black", rectangle)
        for text, found in boxes:
            if found:
                self._label(page, text, *max(found, key=lambda box: line_height(box[0], not box[1])))
        return page

    def _boxes(self, places: Sequence[Place | None]) -> Iterator[tuple[Rectangle, bool]]:
        """One rectangle for each stretch of a line, so that the lengths of words do not show, and if it is upright."""
        for upright, group in groupby(filter(None, places), lambda place: place.upright):
            box, *others = (self._ink.rectangle(place, 0.08 if place.scanned else 0.02) for place in group)
            for other in others:
                if _adjoin(box, other, upright):
                    box = (min(box[0], other[0]), min(box[1], other[1]), max(box[2], other[2]), max(box[3], other[3]))
                else:
                    yield box, upright
                    box = other
            yield box, upright

    def _label(self, page: Image.Image, text: str, rectangle: Rectangle, upright: bool) -> None:
        """Write the placeholder in its box, if it fits there."""
        if not (text.isascii() and text.isprintable() and text.strip()):  # Pillow's own font has no other letters.
            return
        width, height = line_height(rectangle, not upright), line_height(rectangle, upright)
        fitting = 100 * (width - 4) / ImageFont.load_default(100).getlength(text)
        if (size := min(0.7 * height, fitting, self._ink.pixels(_MAX_FONT))) >= self._ink.pixels(_MIN_FONT):
            label = Image.new("L", (width, height))
            ImageDraw.Draw(label).text((width / 2, height / 2), text, 255, ImageFont.load_default(size), anchor="mm")
            page.paste("white", rectangle[:2], label.rotate(-90, expand=True) if upright else label)


def _adjoin(one: Rectangle, other: Rectangle, upright: bool) -> bool:
    along, across = (1, 0) if upright else (0, 1)
    gap, apart = (max(one[axis], other[axis]) - min(one[axis + 2], other[axis + 2]) for axis in (along, across))
    heights = [line_height(box, upright) for box in (one, other)]
    return gap < 0.8 * max(heights) and -apart > min(heights) / 2
