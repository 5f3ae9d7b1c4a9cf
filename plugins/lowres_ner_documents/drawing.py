"""What a PDF page draws: each glyph with its text and place, ruled lines, and pictures.

Ready-made extractors reorder right-to-left text and expand ligatures before handing it over, which
cannot be undone. This device takes the glyphs from pdfminer's interpreter before any of that.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from pdfminer.encodingdb import EncodingDB
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import resolve1, stream_value
from pdfminer.utils import Matrix, apply_matrix_pt, decode_text, get_bound, mult_matrix

from lowres_ner_documents.glyphs import UNKNOWN, Glyph, mark_kashidas
from lowres_ner_documents.streams import check_bytes
from lowres_ner_documents.tesseract import Unreadable

MOST_GLYPHS, MOST_FORMS = 200_000, 100_000
Box = tuple[float, float, float, float]
_SYMBOLIC, _GUESS = 4, EncodingDB.win2unicode
_INVISIBLE = 3  # The rendering mode of the text that scanners lay over a picture.


@dataclass
class Drawing:
    glyphs: list[Glyph] = field(default_factory=list)
    rules: list[tuple[float, float, float]] = field(default_factory=list)
    """Upright lines: x, bottom, top."""
    pictures: list[Box] = field(default_factory=list)
    curves: int = 0
    invisible: int = 0


def draw(page: PDFPage, resources: PDFResourceManager) -> Drawing:
    device = _Recorder(resources)
    _Interpreter(resources, device).process_page(page)
    glyphs = device.drawing.glyphs
    if not device.marks_runs:
        for glyph in glyphs:
            glyph.run = 0
    mark_kashidas(glyphs)
    return device.drawing


def pdf_string(value: object) -> str | None:
    value = resolve1(value)
    return decode_text(value) if isinstance(value, bytes) else None


def _text_of(font: Any, code: int) -> str:
    try:
        # Where a font's own table has a hole, pdfminer would guess a Latin character from the glyph's number.
        if font.flags & _SYMBOLIC and getattr(font, "cid2unicode", None) is _GUESS and font.unicode_map:
            return str(font.unicode_map.get_unichr(code))
        return str(font.to_unichr(code))
    except (PDFUnicodeNotDefined, KeyError):
        return UNKNOWN


def _check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise Unreadable(f"it draws over {most:,} {what}. Split it, or try extract --ocr")


class _Interpreter(PDFPageInterpreter):
    device: "_Recorder"

    def execute(self, streams: Sequence[object]) -> None:
        """A form counts each time that it is drawn, since forms within forms multiply."""
        for stream in streams:
            self.device.unpacked += len(stream_value(stream).get_data())
            check_bytes(self.device.unpacked)
        self.device.forms += 1
        _check_count(self.device.forms, MOST_FORMS, "forms")
        super().execute(streams)

    def do_BT(self) -> None:
        super().do_BT()
        self.device.run += 1

    def do_Do(self, xobjid_arg: Any) -> None:
        super().do_Do(xobjid_arg)
        # pdfminer leaves a form's own matrix on the device.
        self.device.set_ctm(self.ctm)

    def do__w(self, aw: Any, ac: Any, s: Any) -> None:
        # pdfminer forgets that the " operator starts a new line.
        self.do_T_a()
        super().do__w(aw, ac, s)


class _Recorder(PDFDevice):
    ctm: Matrix

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.drawing = Drawing()
        self.run, self.marks_runs = 0, False
        self.unpacked = self.forms = 0
        self._open: list[tuple[str | None, int]] = []

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        actual = pdf_string(props.get("ActualText")) if isinstance(props, dict) else None
        self.marks_runs |= tag.name == "ReversedChars"
        self._open.append((actual, len(self.drawing.glyphs)))

    def end_tag(self) -> None:
        """Glyphs that the file gives an ActualText (ligatures, stacks, shared shapes) become one."""
        if not self._open:
            return
        actual, first = self._open.pop()
        glyphs = self.drawing.glyphs
        if actual is None or not (cluster := glyphs[first:]):
            return
        base = max(cluster, key=lambda glyph: glyph.right - glyph.left)
        wide = [glyph for glyph in cluster if glyph.right > glyph.left] or cluster
        base.left, base.right = min(glyph.left for glyph in wide), max(glyph.right for glyph in wide)
        base.text, base.order = actual, first
        glyphs[first:] = [base]

    def render_string(self, textstate: Any, seq: Any, ncs: Any, graphicstate: Any) -> None:
        font, size, scale = textstate.font, textstate.fontsize, textstate.scaling / 100
        a, b, c, d, e, f = mult_matrix(textstate.matrix, self.ctm)
        if size < 0:
            a, b, c, d, size = -a, -b, -c, -d, -size
        upright = font.is_vertical()
        angle = round(math.degrees(math.atan2(-d, -c) if upright else math.atan2(b, a)))
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        stretch = math.hypot(a, b)
        height = size * abs(a * d - b * c) / stretch if stretch else 0
        glyphs = self.drawing.glyphs
        x, y = textstate.linematrix
        for part in seq:
            if not isinstance(part, bytes):
                x, y = (x, y - part * size / 1000) if upright else (x - part * size * scale / 1000, y)
                continue
            for code in font.decode(part):
                text = _text_of(font, code)
                width = size if upright else font.char_width(code) * size * scale
                across, up = a * x + c * y + e, b * x + d * y + f
                left, level = across * cos + up * sin, up * cos - across * sin
                right = left + width * stretch
                drawn = (len(glyphs), angle, self.run, (id(font), code))
                glyphs.append(Glyph(text, left, right, level, height or 1, *drawn))
                _check_count(len(glyphs), MOST_GLYPHS, "glyphs")
                self.drawing.invisible += textstate.render == _INVISIBLE
                spacing = textstate.charspace + textstate.wordspace * (code == 32 and not font.is_multibyte())
                x, y = (x, y - width + spacing) if upright else (x + width + spacing * scale, y)
        textstate.linematrix = (x, y)

    def paint_path(self, graphicstate: Any, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]) -> None:
        self.drawing.curves += sum(step[0] in "cvy" for step in path)
        points = [(step[0], apply_matrix_pt(self.ctm, step[-2:])) for step in path if len(step) > 2]
        across = [x for _, (x, _) in points]
        # A wide filled box is shading or a highlight, not a border.
        if across and (stroke or max(across) - min(across) < 3):
            for (_, (x0, y0)), (operator, (x1, y1)) in pairwise(points):
                if operator == "l" and abs(x0 - x1) < 1 and abs(y0 - y1) > 5:
                    self.drawing.rules.append((x0, min(y0, y1), max(y0, y1)))

    def render_image(self, name: str, stream: Any) -> None:
        corners = [apply_matrix_pt(self.ctm, corner) for corner in ((0, 0), (0, 1), (1, 0), (1, 1))]
        self.drawing.pictures.append(get_bound(corners))
