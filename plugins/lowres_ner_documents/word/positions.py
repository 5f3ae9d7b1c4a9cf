"""Where a floating shape lies on its page. Lengths are in points, from the corner of the page's text area."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lowres_ner_documents.appearance import points
from lowres_ner_documents.flow import whole_number
from lowres_ner_documents.word.styles import value

EMU_A_POINT = 12_700
_SHARES = {"center": 0.5, "right": 1.0, "bottom": 1.0, "outside": 1.0}
_WITH_THE_TEXT = ("paragraph", "line", "text")


class Axis(NamedTuple):
    """The page in one direction: the margin before the text area, that area, and the margin after it."""

    before: float
    length: float
    after: float


def page_axes(section: Element | None) -> tuple[Axis, Axis]:
    """A section's page, across and down."""

    def axis(side: str, default: int, *edges: str) -> Axis:
        before, after = (whole_number(value(section, "pgMar", edge), 1440) / 20 for edge in edges)
        return Axis(before, max(whole_number(value(section, "pgSz", side), default) / 20 - before - after, 72), after)

    return axis("w", 11_906, "left", "right"), axis("h", 16_838, "top", "bottom")


@dataclass(frozen=True)
class Extent:
    """A shape in one direction. It is aligned within `origin`, such as the page, or else lies `offset` from it."""

    size: float
    origin: str = "text"
    offset: float = 0
    align: str | None = None

    @property
    def moves_with_text(self) -> bool:
        return self.origin in _WITH_THE_TEXT

    def start(self, axis: Axis) -> float:
        origin = self.origin.lower()
        first, length = 0.0, axis.length
        if origin == "page":
            first, length = -axis.before, sum(axis)
        elif origin.startswith(("left", "top", "in")):
            first, length = -axis.before, axis.before
        elif origin.startswith(("right", "bottom", "out")):
            first, length = axis.length, axis.after
        return first + (_SHARES.get(self.align, 0) * (length - self.size) if self.align else self.offset)


def anchor_extents(anchor: Element) -> tuple[Extent, Extent]:
    """Those of a DrawingML shape, or of the group that it is in."""
    across, down = (
        Extent(
            abs(whole_number(value(anchor, "extent", side))) / EMU_A_POINT,
            value(anchor, axis, "relativeFrom") or "text",
            whole_number(anchor.findtext(f"{axis}/posOffset")) / EMU_A_POINT,
            anchor.findtext(f"{axis}/align"),
        )
        for side, axis in (("cx", "positionH"), ("cy", "positionV"))
    )
    return across, down


def vml_extents(style: Mapping[str, str]) -> tuple[Extent, Extent]:
    across, down = (
        Extent(
            abs(points(style.get(side)) or 72),
            style.get(f"mso-position-{axis}-relative", "text"),
            sum(points(style.get(name)) or 0 for name in (edge, f"margin-{edge}")),
            style.get(f"mso-position-{axis}", "").replace("absolute", "") or None,
        )
        for side, edge, axis in (("width", "left", "horizontal"), ("height", "top", "vertical"))
    )
    return across, down
