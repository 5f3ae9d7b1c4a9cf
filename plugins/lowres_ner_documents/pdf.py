"""A PDF's pages: from the text layer where it can be trusted, and by OCR where not."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import regex
from pdfminer.pdfinterp import PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, list_value

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document, Source
from lowres_ner_documents import pages, quality, rendering, scans
from lowres_ner_documents.drawing import Drawing, draw, pdf_string
from lowres_ner_documents.glyphs import Glyph
from lowres_ner_documents.lines import find_lines
from lowres_ner_documents.pages import Reading
from lowres_ner_documents.paragraphs import page_text
from lowres_ner_documents.streams import parse_pages
from lowres_ner_documents.tesseract import Unreadable

log = logging.getLogger("lowres_ner")
# Its remarks on a file's syntax name no page, and whatever matters in them shows as a fault of that page.
logging.getLogger("pdfminer").addHandler(logging.NullHandler())

_LARGE_PICTURE, _SCAN = 0.1, 0.5  # Shares of the page.
_CURVES_OF_OUTLINED_TEXT = 3000


def extract(path: Path, language: Language) -> Iterator[Document]:
    return pages.documents(path, _pages(path, language))


def _pages(path: Path, language: Language) -> Iterator[Callable[[Source], Reading]]:
    count = rendering.count_pages(path)
    resources = PDFResourceManager()
    with path.open("rb") as file:
        try:
            parsed: list[PDFPage | None] = list(parse_pages(file))
        except Unreadable as reason:
            raise DataError(f"{reason}.", printable(path)) from reason
        except Exception:  # pdfminer raises all kinds on a damaged file, which PDFium may still draw.
            parsed = []
        for number, page in enumerate(parsed if len(parsed) == count else [None] * count, 1):
            yield partial(_read, path, number, page, resources, language)


def _read(
    path: Path,
    number: int,
    page: PDFPage | None,
    resources: PDFResourceManager,
    language: Language,
    at: Source,
) -> Reading:
    try:
        drawing, notes = (draw(page, resources), _notes(page)) if page else (None, [])
        text = layer_text(drawing) if drawing else ""
    except Unreadable:
        raise
    except Exception:  # Also where a glyph is placed at infinity.
        drawing, notes, text = None, [], ""
    text = quality.clean(text, language)
    fault = quality.fault(text, language) if drawing else "its text layer is damaged"
    if page and drawing and not fault:
        meta: dict[str, object] = {"ocr": True} if 2 * drawing.invisible > len(drawing.glyphs) else {}
        if count := quality.unreadable(text):
            meta["unreadable"] = count
            log.warning("%s: its font names no letter for %d glyph(s). Try extract --ocr.", at, count)
        if (share := _picture_share(page, drawing)) >= _LARGE_PICTURE and not meta.get("ocr"):
            more, found = _pictures(path, number, language, at, needed=share >= _SCAN and len(text) < 300)
            notes.insert(0, more)
            meta |= found
    else:
        try:
            text, meta = scans.read_image(rendering.render(path, number), language)
        except Unreadable as reason:
            raise Unreadable(f"{fault}, and {reason}") from reason
        if text:
            log.info("%s: read by OCR, since %s.", at, fault)
    return "\n".join(filter(None, [text, *notes])), meta


def layer_text(drawing: Drawing) -> str:
    by_angle: defaultdict[int, list[Glyph]] = defaultdict(list)
    for glyph in drawing.glyphs:
        # The lines of a scanner's text layer lean a little, each in its own way.
        by_angle[round(glyph.angle / 10) % 36 * 10].append(glyph)
    texts = []
    for angle, glyphs in sorted(by_angle.items(), key=lambda item: -len(item[1])):
        if angle == 270 and any(regex.match(r"\p{Mongolian}", glyph.text) for glyph in glyphs):
            for glyph in glyphs:  # Its columns follow from left to right.
                glyph.y = -glyph.y
        texts.append(page_text(find_lines(glyphs, () if angle else drawing.rules)))
    return "\n".join(filter(None, texts))


def _notes(page: PDFPage) -> list[str]:
    """Filled-in form fields and comments, which are no part of what the page draws."""
    texts = []
    for note in map(dict_value, list_value(page.annots or [])):
        if getattr(note.get("Subtype"), "name", None) not in ("Link", "Popup"):
            value = note.get("V") or dict_value(note.get("Parent", {})).get("V") or note.get("Contents")
            texts.append(" ".join((pdf_string(value) or "").split()))
    return texts


def _picture_share(page: PDFPage, drawing: Drawing) -> float:
    if drawing.curves > _CURVES_OF_OUTLINED_TEXT:
        return _LARGE_PICTURE
    left, bottom, right, top = page.mediabox
    area = sum((x1 - x0) * (y1 - y0) for x0, y0, x1, y1 in drawing.pictures)
    return area / (abs((right - left) * (top - bottom)) or 1)


def _pictures(path: Path, number: int, language: Language, at: Source, needed: bool) -> Reading:
    """The text in a page's pictures. It is `needed` where the page is a scan with a typed stamp."""
    try:
        text, meta = scans.read_image(rendering.render(path, number, with_text=False), language)
        if meta.get("ocr_unread", 0) > _SCAN and not needed:
            raise Unreadable("OCR found little in it")
        return text, meta
    except Unreadable as reason:
        if needed:
            raise Unreadable(f"it is mostly a picture, and {reason}") from reason
        log.warning("%s: a picture is left out, since %s.", at, reason)
        return "", {}
