"""Whether formatted text can be seen. Every format's reader uses the same thresholds."""

import re
from dataclasses import dataclass

MAX_TINY_POINTS = 2.0
MIN_CONTRAST = 20
"""The least difference in lightness, out of 255, between visible text and what is behind it."""
MIN_BAND_POINTS = 400
"""A filled shape this wide in a header or footer is a letterhead's band, and hides no text."""
WHITE, BLACK = 255.0, 0.0
_LENGTH = re.compile(r"(-?\d{0,9}\.?\d{1,20})\s*(pt|px|pc|in|cm|mm|r?em|%)?")
_POINTS = {"pt": 1, "px": 0.75, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "rem": 12, None: 0.75}


def lightness(red: float, green: float, blue: float) -> float:
    return 0.299 * red + 0.587 * green + 0.114 * blue


def hex_lightness(colour: str | None) -> float | None:
    """The lightness of "RRGGBB" or "#RRGGBB", or None for a word such as "auto"."""
    found = re.match(r"#?([0-9A-Fa-f]{6})\b", colour or "")
    return lightness(*bytes.fromhex(found[1])) if found else None


def points(length: str | None, font_size: float = 12) -> float | None:
    """A length such as "3mm" or "80%" in points, or None if it is no length."""
    if not (found := _LENGTH.fullmatch((length or "").strip())):
        return None
    return float(found[1]) * (_POINTS | {"em": font_size, "%": font_size / 100})[found[2]]


@dataclass(frozen=True, slots=True)
class Appearance:
    """The formatting that decides whether text is seen. Colours are given as their lightness.

    A `colour` of None is automatic: a word processor picks black or white to suit the `background`.
    A `background` of None is unknown, as a picture's is.
    """

    hidden: bool = False
    size: float = 12
    colour: float | None = None
    background: float | None = WHITE
    highlight: float | None = None

    @property
    def visible(self) -> bool:
        if self.hidden or self.size <= MAX_TINY_POINTS:
            return False
        if self.highlight is not None:  # An automatic colour stays black under a black marker pen.
            on_dark = self.background is not None and self.background < 60
            automatic = WHITE if on_dark else BLACK
            return abs((automatic if self.colour is None else self.colour) - self.highlight) >= MIN_CONTRAST
        return self.colour is None or self.background is None or abs(self.colour - self.background) >= MIN_CONTRAST
