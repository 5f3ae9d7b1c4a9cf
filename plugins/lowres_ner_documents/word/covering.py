"""Which text of a Word file lies under an opaque shape, by a rough layout of its paragraphs. Lengths are in points."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from lowres_ner.errors import DataError
from lowres_ner_documents import notes
from lowres_ner_documents.flow import Flow, Paragraph, whole_number
from lowres_ner_documents.word.positions import Axis, Extent, page_axes
from lowres_ner_documents.word.styles import is_on, value

_LETTER_WIDTH, _LINE_HEIGHT = 0.5, 1.3  # In font sizes.
_HEADER_MARGIN = 36
# A patch was drawn to hide something, so it is taken to reach this much further than the rough layout says.
_PATCH_REACH_ACROSS, _PATCH_REACH_DOWN, _ERROR = 150, 36, 0.25
_MAX_COMPARISONS = 2_000_000


class Cover(NamedTuple):
    """An opaque shape in front of the text. A patch has one plain colour, as a stamp or a logo has not."""

    across: Extent
    down: Extent
    is_patch: bool
    is_blackout: bool = False
    """Whether it is an empty patch no larger than a few words."""
    has_text: bool = False


@dataclass(slots=True)
class Block:
    """A paragraph as it is laid out. `side` is 0 for text set left, 1 for right, and None where it may be anywhere."""

    paragraph: Paragraph
    size: float
    side: float | None
    gap: float
    opens_page: bool
    covers: list[Cover] = field(default_factory=list)
    has_box: bool = False
    beside: bool = False
    """Whether it is in a cell after its row's first, and so at the height of that one."""
    top: float = 0
    page_top: float = 0

    @classmethod
    def of(cls, element: Element, styled: list[Element], paragraph: Paragraph, size: float, in_cell: bool) -> "Block":
        """`styled` are the paragraph's properties, its own first and then those of its styles."""

        def setting(path: str, attribute: str = "val") -> str | None:
            return next(filter(None, (value(own, path, attribute) for own in styled)), None)

        side = {"center": 0.5, "right": 1.0, "end": 1.0}.get(setting("jc") or "", 0.0)
        if any(is_on(own.find("bidi")) for own in styled):
            side = 1 - side
        shifted = in_cell or element.find("r/tab") is not None or any(own.find("ind") is not None for own in styled)
        gap = sum(whole_number(setting("spacing", edge)) for edge in ("before", "after")) / 20
        breaks = any(element.find(path) is not None for path in ("r/lastRenderedPageBreak", "r/br[@type='page']"))
        return cls(paragraph, size, None if shifted else side, gap, breaks)

    def letters_a_line(self, across: Axis) -> int:
        return max(int(across.length / (_LETTER_WIDTH * max(self.size, 1))), 1)

    @property
    def line_height(self) -> float:
        return _LINE_HEIGHT * max(self.size, 1)

    def height(self, across: Axis) -> float:
        return max(math.ceil(self.paragraph.length / self.letters_a_line(across)), 1) * self.line_height + self.gap

    def meets(self, left: float, right: float, across: Axis) -> bool:
        """Whether its text reaches between these two."""
        width = across.length
        if self.side is not None:
            width = min(width, self.paragraph.length * _LETTER_WIDTH * self.size)
        start = (self.side or 0) * (across.length - width)
        return start < right and left < start + width


def mark_covered(flow: Flow, blocks: list[Block], section: Element | None, kind: str) -> None:
    """Note the text that a picture may cover, and refuse the file if a patch may. `kind` is the part's, as "header"."""
    if not any(block.covers for block in blocks):
        return
    across, down = page_axes(section)
    top = {"header": _HEADER_MARGIN - down.before, "footer": down.length}.get(kind, 0)
    _lay_out(blocks, across, down, top)
    # Text boxes are not laid out, so a small patch may be over one.
    if any(block.has_box for block in blocks) and any(cover.is_blackout for b in blocks for cover in b.covers):
        raise DataError(notes.COVERED, flow.source)
    written = [block for block in blocks if "".join(block.paragraph.pieces).strip()]
    tops, compared = [block.top for block in written], 0
    for cover, left, right, top, bottom in _rectangles(blocks, across, down, kind == "body"):
        above = tops[max(bisect_left(tops, top) - 1, 0)] if tops else 0
        near = range(bisect_left(tops, above), bisect_left(tops, bottom))
        if (compared := compared + len(near)) > _MAX_COMPARISONS:
            raise DataError(notes.COVERED, flow.source)
        for block in map(written.__getitem__, near):
            letters, length = block.letters_a_line(across), block.paragraph.length
            first, last = (top - block.top) / block.line_height, (bottom - block.top) / block.line_height
            if int(first) * letters < length and block.meets(left, right, across):
                if cover.is_patch:
                    raise DataError(notes.COVERED, flow.source)
                start, end = int(first - 1) * letters, math.ceil(last + 1) * letters
                flow.covered.append((block.paragraph, max(start, 0), min(end, length)))


def _lay_out(blocks: list[Block], across: Axis, down: Axis, top: float) -> None:
    page_top = 0.0
    for before, block in pairwise([blocks[0], *blocks]):
        if block.beside:
            block.top, block.page_top = before.top, page_top
            top = max(top, block.top + block.height(across))
            continue
        if block.opens_page or top - page_top > down.length + down.after:
            page_top = top
        block.top, block.page_top = top, page_top
        top += block.height(across)


def _rectangles(
    blocks: list[Block], across: Axis, down: Axis, in_body: bool
) -> Iterator[tuple[Cover, float, float, float, float]]:
    for block in blocks:
        for cover in block.covers:
            moves = cover.down.moves_with_text
            left, offset = cover.across.start(across), cover.down.offset if moves else cover.down.start(down)
            top = offset + (block.top if moves else block.page_top)
            wider = taller = 0.0
            # A band in a header or in the page's margin is a letterhead or a border.
            in_text = moves or 0 < offset + cover.down.size < down.length + cover.down.size
            if cover.is_patch and not cover.has_text and (in_text if in_body else cover.is_blackout):
                wider = _PATCH_REACH_ACROSS * (0 < left + cover.across.size < across.length + cover.across.size)
                taller = _PATCH_REACH_DOWN + _ERROR * abs(offset) + (0 if moves or not block.page_top else down.length)
            yield cover, left - wider, left + cover.across.size + wider, top - taller, top + cover.down.size + taller
