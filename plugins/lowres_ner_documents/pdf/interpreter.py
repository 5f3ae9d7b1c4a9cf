"""Running a PDF page's drawing commands, to record each glyph with its text and place.

Ready-made extractors reorder right-to-left text and expand ligatures before handing it over, which
cannot be undone. This device takes the glyphs from pdfminer's interpreter before any of that.
"""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from pdfminer.encodingdb import EncodingDB
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdffont import PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import stream_value
from pdfminer.utils import Matrix, apply_matrix_pt, get_bound, mult_matrix

from lowres_ner_documents.layout.bidi import kind
from lowres_ner_documents.layout.glyphs import UNKNOWN, Glyph, Place, mark_kashidas
from lowres_ner_documents.pages import Unreadable
from lowres_ner_documents.pdf.drawing import Drawing, pdf_string
from lowres_ner_documents.pdf.streams import check_bytes

MAX_GLYPHS, MAX_FORMS = 200_000, 100_000
_SYMBOLIC, _GUESS = 4, EncodingDB.win2unicode
_INVISIBLE_MODES = (3, 7)


def draw(page: PDFPage, resources: PDFResourceManager, size: tuple[float, float]) -> Drawing:
    """`size` is the page's size as PDFium shows it. Places on the page mean nothing if pdfminer disagrees."""
    drawing = Drawing(size, _page_matrix(page, size))
    device = _Recorder(resources, drawing)
    _Interpreter(resources, device).render_contents(page.resources, page.contents, ctm=drawing.matrix)
    mark_kashidas(drawing.glyphs)
    for glyph in drawing.glyphs:
        glyph.run = glyph.run if device.marks_runs else 0
        glyph.place = Place(drawing.glyph_box(glyph), upright=45 < abs(glyph.angle) < 135)
    return drawing


def _page_matrix(page: PDFPage, size: tuple[float, float]) -> Matrix:
    media, crop = (get_bound([box[:2], box[2:]]) for box in (page.mediabox, page.cropbox))
    x0, y0, x1, y1 = (*map(max, media[:2], crop[:2]), *map(min, media[2:], crop[2:]))
    if math.dist((y1 - y0, x1 - x0) if page.rotate in (90, 270) else (x1 - x0, y1 - y0), size) > 1 + max(size) / 1000:
        raise ValueError("the page's size is unclear")
    turned: dict[int, Matrix] = {90: (0, -1, 1, 0, -y0, x1), 180: (-1, 0, 0, -1, x1, y1), 270: (0, 1, -1, 0, y1, -x0)}
    return turned.get(page.rotate, (1, 0, 0, 1, -x0, -y0))


def _em(font: Any) -> float:
    """The height of a font at size 1. A Type 3 font has units of its own, so its widths must tell."""
    if isinstance(font, PDFType3Font) and (widths := [width for width in font.widths.values() if width]):
        em = float(2 * abs(font.hscale) * sum(widths) / len(widths))
        return 1 if 0.4 < em < 3 else em
    return 1


def _text_of(font: Any, code: int) -> str:
    try:
        # Where a font's own table has a hole, pdfminer would guess a Latin character from the glyph's number.
        if font.flags & _SYMBOLIC and getattr(font, "cid2unicode", None) is _GUESS and font.unicode_map:
            return str(font.unicode_map.get_unichr(code))
        return str(font.to_unichr(code))
    except (PDFUnicodeNotDefined, KeyError):
        return UNKNOWN


def _unmirror_numbers(glyphs: list[Glyph]) -> None:
    """In a mirrored word the digits and Latin letters run leftwards too, unlike those that the scan shows."""
    for run in re.finditer("[LD](?:S?[LD])+", "".join(kind(glyph.text) if glyph.text else " " for glyph in glyphs)):
        part = glyphs[run.start() : run.end()]
        for glyph, text in zip(part, [glyph.text for glyph in reversed(part)], strict=True):
            glyph.text = text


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
        _check_count(self.device.forms, MAX_FORMS, "forms")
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

    def __init__(self, resources: PDFResourceManager, drawing: Drawing) -> None:
        super().__init__(resources)
        self.drawing = drawing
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
        if actual is None or not (cluster := glyphs[first:]) or _shows_other_words(cluster, actual):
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
        # Tesseract lays right-to-left words over a scan as mirrored text. A Type 3 font may flip its own glyphs.
        forwards = -1 if a * d < b * c and not (upright or isinstance(font, PDFType3Font)) else 1
        angle = round(math.degrees(math.atan2(-d, -c) if upright else math.atan2(forwards * b, forwards * a)))
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        stretch = math.hypot(a, b)
        height = _em(font) * size * abs(a * d - b * c) / stretch if stretch else 0
        glyphs = self.drawing.glyphs
        first = len(glyphs)
        x, y = textstate.linematrix
        string, invisible = self.drawing.strings, textstate.render in _INVISIBLE_MODES
        self.drawing.strings += any(isinstance(part, bytes) and part for part in seq)
        if font.is_multibyte() and not any(key.startswith("FontFile") for key in font.descriptor):
            self.drawing.missing_fonts.add(id(font))
        # A raised glyph is drawn above the baseline. In vertical writing a glyph is centred on its column.
        rise, lift = textstate.rise, -0.3 * height if upright else 0
        for part in seq:
            if not isinstance(part, bytes):
                x, y = (x, y - part * size / 1000) if upright else (x - part * size * scale / 1000, y)
                continue
            for code in font.decode(part):
                text = _text_of(font, code)
                width = size if upright else font.char_width(code) * size * scale
                across, up = a * x + c * (y + rise) + e, b * x + d * (y + rise) + f
                left, level = across * cos + up * sin, up * cos - across * sin
                left, right = sorted((left, left + forwards * width * stretch))
                drawn = (len(glyphs), angle, self.run, (id(font), code))
                glyphs.append(
                    Glyph(text, left, right, level + lift, height or 1, *drawn, string=string, invisible=invisible)
                )
                _check_count(len(glyphs), MAX_GLYPHS, "glyphs")
                spacing = textstate.charspace + textstate.wordspace * (code == 32 and not font.is_multibyte())
                x, y = (x, y - width + spacing) if upright else (x + width + spacing * scale, y)
        textstate.linematrix = (x, y)
        if forwards < 0:
            _unmirror_numbers(glyphs[first:])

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
        self.drawing.pictures.append(self.drawing.fraction(get_bound(corners)))
        self.drawing.picture_objects.append(stream.objid)


def _shows_other_words(cluster: list[Glyph], actual: str) -> bool:
    """Whether an ActualText holds what the page does not show, as the name behind "XXXX" does."""
    shown = "".join(glyph.text for glyph in cluster).replace(" ", "")
    if not (shown and shown.isascii() and shown.isprintable()) or (len(shown) < 3 and " " not in actual.strip()):
        return False
    # The stacks of a font without a table of its letters also read as ASCII, and need their ActualText.
    return (actual.isascii() or len(set(shown)) == 1) and shown.casefold() != actual.replace(" ", "").casefold()
