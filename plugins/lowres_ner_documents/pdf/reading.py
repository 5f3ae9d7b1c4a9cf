"""A PDF's pages: from the text layer where it can be trusted, and by OCR where not."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import regex
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_documents import notes, pages, quality
from lowres_ner_documents.layout.glyphs import Glyph
from lowres_ner_documents.layout.lines import Rules, find_lines
from lowres_ner_documents.layout.text import PageText, page_text
from lowres_ner_documents.ocr.recognition import read_image
from lowres_ner_documents.pages import Page, PageImage, Reading, Unreadable
from lowres_ner_documents.pdf import annotations
from lowres_ner_documents.pdf.drawing import Drawing
from lowres_ner_documents.pdf.interpreter import draw
from lowres_ner_documents.pdf.rendering import Renderer
from lowres_ner_documents.pdf.streams import parse_pages
from lowres_ner_documents.pdf.visibility import visible_glyphs

# Its remarks on a file's syntax name no page, and whatever matters in them shows as a fault of that page.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())

COPY_DPI, _MAX_COPY_PIXELS = 200, 8_000_000
_LARGE_PICTURE = 0.1  # A share of the page.
_CURVES_OF_OUTLINED_TEXT = 3000
_STAMP_LENGTH = 300  # Characters. A scan may have a typed stamp or page number.


def extract(path: Path, language: Language) -> Iterator[Document]:
    return pages.documents(path, pdf_pages(path, language))


def pdf_pages(path: Path, language: Language, by_ocr: bool = False) -> Iterator[Page]:
    """With `by_ocr`, the text layer is ignored."""
    resources, stationery = PDFResourceManager(), set[int]()
    with Renderer(path) as renderer, path.open("rb") as file:
        try:
            parsed: list[PDFPage | None] = [] if by_ocr else list(parse_pages(file))
        except Unreadable as reason:
            raise DataError(f"{reason}.", printable(path)) from reason
        except Exception:  # pdfminer raises all kinds on a damaged file, which PDFium may still draw.
            parsed = []
        for number, found in enumerate(parsed if len(parsed) == renderer.page_count else [None] * renderer.page_count):
            page = _PdfPage(number + 1, found, resources, renderer, language, stationery)
            yield Page(page.read_by_ocr if by_ocr else page.read, page.image)


@dataclass
class _PdfPage:
    number: int
    parsed: PDFPage | None
    resources: PDFResourceManager
    renderer: Renderer
    language: Language
    stationery: set[int]
    """The pictures that lay on earlier pages of typed text. A page that repeats one is on letter paper, and no scan."""
    is_scan: bool = False
    """Set once the whole page is read by OCR, after which typed text is ink like any other."""

    def image(self) -> PageImage:
        size = self.renderer.size(self.number)
        dpi = min(COPY_DPI, 72 * math.sqrt(_MAX_COPY_PIXELS / math.prod(size)))
        contents = ("all",) if self.is_scan else ("all", "no text", "shading")
        shown, *layers = (self.renderer.image(self.number, dpi, content, colour=True) for content in contents)
        return PageImage(shown, size, *layers)

    def read_by_ocr(self) -> Reading:
        self.is_scan = True
        return read_image(self.renderer.image(self.number), self.language)

    def read(self) -> Reading:
        size, left_out = self.renderer.size(self.number), Counter[str]()
        try:
            drawing = draw(self.parsed, self.resources, size) if self.parsed else None
            reading = self._text_layer(self.parsed, drawing, left_out) if self.parsed and drawing else Reading()
        except Unreadable:
            raise
        except Exception:  # Also where a glyph is placed at infinity.
            drawing, reading = None, Reading()
        fault = quality.fault(reading.content.text, self.language) if drawing else "its text layer is damaged"
        if drawing and not fault:
            is_typed = len(reading.content.text) >= _STAMP_LENGTH and not reading.meta.get("ocr")
            self._add_pictures(reading, drawing.without_pictures(self.stationery))
            self.stationery.update(filter(None, drawing.picture_objects) if is_typed else ())
        elif not (drawing and left_out[notes.HIDDEN] and not reading.content.text and not _picture_share(drawing)):
            try:
                reading = self.read_by_ocr()
            except Unreadable as reason:
                raise Unreadable(f"{fault}, and {reason}") from reason
            if reading.content.text:
                reading.notes = [f"It was read by OCR, since {fault}. Check its names and numbers."]
        reading.notes += notes.left_out_notes(left_out)
        return reading

    def _text_layer(self, page: PDFPage, drawing: Drawing, left_out: Counter[str]) -> Reading:
        visible = visible_glyphs(drawing, self.renderer, self.number)
        fields, hidden_in_fields = annotations.form_fields(page, drawing)
        left_out.update(
            {notes.HIDDEN: visible.hidden + hidden_in_fields, notes.COMMENT: annotations.count_comments(page)}
        )
        reading = Reading(_layer_text(visible.glyphs, drawing.rules, self.language) + fields)
        if 2 * visible.scanned > sum(bool(glyph.text.strip()) for glyph in visible.glyphs):
            reading.meta["ocr"] = True
            reading.notes.append("Its text is a scanner's OCR. Check its names and numbers.")
        if count := quality.unreadable(reading.content.text):
            reading.meta["unreadable"] = count
            reading.notes.append(f"Its font names no letter for {count} glyph(s). Try extract --ocr.")
        return reading

    def _add_pictures(self, reading: Reading, drawing: Drawing) -> None:
        """Add the text in large pictures. It is needed where the page is a scan with a typed stamp."""
        if _picture_share(drawing) < _LARGE_PICTURE or reading.meta.get("ocr"):
            return
        needed = drawing.is_scan and len(reading.content.text) < _STAMP_LENGTH
        try:
            found = read_image(self.renderer.image(self.number, content="no text"), self.language)
            if found.meta.get("ocr_unread", 0) > 0.5 and not needed:
                raise Unreadable("OCR found little in it")
        except Unreadable as reason:
            if needed:
                raise Unreadable(f"it is mostly a picture, and {reason}") from reason
            reading.notes.append(f"A picture is left out, since {reason}.")
            return
        if found.content.text:
            reading.content += found.content
            reading.meta |= found.meta
            reading.notes.append("Its pictures were read by OCR. Check their names and numbers.")


def _layer_text(glyphs: list[Glyph], rules: Rules, language: Language) -> PageText:
    by_angle: defaultdict[int, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        # The lines of a scanner's text layer lean a little, each in its own way.
        by_angle[round(glyph.angle / 10) % 36 * 10].append(glyph)
    text = PageText()
    for angle, group in sorted(by_angle.items(), key=lambda item: -len(item[1])):
        if angle == 270 and any(regex.match(r"\p{Mongolian}", glyph.text) for glyph in group):
            for glyph in group:  # Its columns follow from left to right.
                glyph.y = -glyph.y
        text += page_text(find_lines(group, () if angle else rules), language)
    return text


def _picture_share(drawing: Drawing) -> float:
    return max(drawing.picture_share, _LARGE_PICTURE if drawing.curves > _CURVES_OF_OUTLINED_TEXT else 0)
