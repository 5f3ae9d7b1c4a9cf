"""Pictures of a PDF's pages, for OCR."""

import math
import threading
from pathlib import Path

import pypdfium2
from PIL import Image
from pypdfium2.raw import (
    FPDF_ERR_PASSWORD,
    FPDF_PAGEOBJ_IMAGE,
    FPDF_PAGEOBJ_TEXT,
    FPDF_TEXTRENDERMODE_INVISIBLE,
    FPDFTextObj_SetTextRenderMode,
)

from lowres_ner.errors import DataError
from lowres_ner_documents.pages import check_pages, check_pixels, file_name
from lowres_ner_documents.tesseract import Unreadable

DPI = 300
_PIXELS, _LONGEST_SIDE = 20_000_000, 32_000  # Tesseract takes no longer one.
_DAMAGED = "it is damaged. Get a whole copy of the file"
_pdfium = threading.Lock()  # It is not thread-safe.


def count_pages(path: Path) -> int:
    try:
        with _pdfium, pypdfium2.PdfDocument(path) as document:
            check_pages(path, len(document))
            return len(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise DataError("it needs a password. Save a copy without one.", file_name(path)) from error
        raise DataError("this is not a whole PDF. Get another copy of it.", file_name(path)) from error


def render(path: Path, number: int, with_text: bool = True) -> Image.Image:
    """A page, counted from 1, in grey. A large one is drawn at a lower resolution."""
    try:
        with _pdfium, pypdfium2.PdfDocument(path) as document:
            page = document[number - 1]
            for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
                check_pixels(*picture.get_px_size())
            if not with_text:
                for text in page.get_objects([FPDF_PAGEOBJ_TEXT]):
                    FPDFTextObj_SetTextRenderMode(text, FPDF_TEXTRENDERMODE_INVISIBLE)
            width, height = page.get_size()
            if not 0 < width * height < math.inf:
                raise Unreadable(_DAMAGED)
            scale = min(DPI / 72, math.sqrt(_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
            image: Image.Image = page.render(scale, grayscale=True).to_pil().convert("L")
            return image
    except pypdfium2.PdfiumError as error:
        raise Unreadable(_DAMAGED) from error
