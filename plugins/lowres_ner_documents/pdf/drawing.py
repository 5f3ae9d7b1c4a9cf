"""What a PDF page draws: its glyphs, ruled lines and pictures."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from pdfminer.pdftypes import resolve1
from pdfminer.utils import Matrix, decode_text

from lowres_ner_documents.layout.glyphs import Box, Glyph

_ASCENT, _DESCENT = 0.85, -0.25  # In multiples of the font size.


@dataclass
class Drawing:
    """`size` is the page's, in points. `matrix` maps the file's coordinates to the page as it is shown."""

    size: tuple[float, float]
    matrix: Matrix
    glyphs: list[Glyph] = field(default_factory=list)
    rules: list[tuple[float, float, float]] = field(default_factory=list)
    """Upright lines: x, bottom, top."""
    pictures: list[Box] = field(default_factory=list)
    picture_objects: list[int | None] = field(default_factory=list)
    """Each picture's number in the file, unless it is inline."""
    curves: int = 0
    strings: int = 0
    missing_fonts: set[int] = field(default_factory=set)
    """The multi-byte fonts that the file does not hold."""

    @property
    def picture_share(self) -> float:
        return sum((right - left) * (bottom - top) for left, top, right, bottom in self.pictures)

    @property
    def is_scan(self) -> bool:
        return self.picture_share >= 0.5

    def without_pictures(self, objects: Collection[int | None]) -> "Drawing":
        pictures = zip(self.pictures, self.picture_objects, strict=True)
        kept = [(box, number) for box, number in pictures if number not in objects]
        return replace(self, pictures=[box for box, _ in kept], picture_objects=[number for _, number in kept])

    def fraction(self, box: tuple[float, float, float, float]) -> Box:
        """A box in points, whose y grows upwards, as a `Box`."""
        width, height = self.size
        return box[0] / width, 1 - box[3] / height, box[2] / width, 1 - box[1] / height

    def glyph_box(self, glyph: Glyph) -> Box:
        margin = 0 if glyph.right > glyph.left else 0.2 * glyph.size
        return self._box(glyph, glyph.left - margin, glyph.right + margin, _DESCENT, _ASCENT)

    def centre_box(self, glyph: Glyph, wide: bool = False) -> Box:
        """The part of a glyph's box where any letter has ink, and its neighbours have none, unless it is `wide`."""
        margin = -0.1 * glyph.size if wide else 0.25 * (glyph.right - glyph.left)
        return self._box(glyph, glyph.left + margin, glyph.right - margin, 0.02, 0.55)

    def _box(self, glyph: Glyph, left: float, right: float, low: float, high: float) -> Box:
        bottom, top = glyph.y + low * glyph.size, glyph.y + high * glyph.size
        if not glyph.angle:
            return self.fraction((min(left, right), bottom, max(left, right), top))
        cos, sin = math.cos(math.radians(glyph.angle)), math.sin(math.radians(glyph.angle))
        xs = [x * cos - y * sin for x in (left, right) for y in (bottom, top)]
        ys = [x * sin + y * cos for x in (left, right) for y in (bottom, top)]
        return self.fraction((min(xs), min(ys), max(xs), max(ys)))


def pdf_string(value: object) -> str | None:
    value = resolve1(value)
    return decode_text(value) if isinstance(value, bytes) else None
