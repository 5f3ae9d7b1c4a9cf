"""Pictures of a PDF's pages, for OCR."""

import io
import math
import subprocess
import sys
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
from lowres_ner.files import printable
from lowres_ner_documents.pages import check_pages, check_pixels
from lowres_ner_documents.tesseract import Unreadable

DPI = 300
_PIXELS, _LONGEST_SIDE = 20_000_000, 32_000  # Tesseract takes no longer one.
MOST_MEMORY, MOST_SECONDS = 2 * 2**30, 120
_TOO_HARD = "drawing it takes too much memory or time. Get another copy of the file, or scan the page"
_REFUSED = 4  # An exit status, with the reason on stdout.
_DAMAGED = "it is damaged. Get a whole copy of the file"
_pdfium = threading.Lock()  # It is not thread-safe.


def count_pages(path: Path) -> int:
    try:
        with _pdfium, pypdfium2.PdfDocument(path) as document:
            check_pages(path, len(document))
            return len(document)
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise DataError("it needs a password. Save a copy without one.", printable(path)) from error
        raise DataError("this is not a whole PDF. Get another copy of it.", printable(path)) from error


def render(path: Path, number: int, with_text: bool = True) -> Image.Image:
    """A page, counted from 1, in grey. A large one is drawn at a lower resolution.

    Another process draws it, since PDFium aborts on a page that fills the memory.
    """
    try:
        with _pdfium, pypdfium2.PdfDocument(path) as document:
            width, height = document.get_page_size(number - 1)
    except pypdfium2.PdfiumError as error:
        raise Unreadable(_DAMAGED) from error
    if not 0 < width * height < math.inf:
        raise Unreadable(_DAMAGED)
    scale = min(DPI / 72, math.sqrt(_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))
    command = [sys.executable, "-P", "-m", __name__, *map(str, (path, number, scale, int(with_text)))]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=MOST_SECONDS)
    except subprocess.TimeoutExpired:
        raise Unreadable(_TOO_HARD) from None
    if done.returncode:
        raise Unreadable(done.stdout.decode() if done.returncode == _REFUSED else _TOO_HARD)
    return Image.open(io.BytesIO(done.stdout)).convert("L")


def _draw(path: str, number: int, scale: float, with_text: bool) -> None:
    if sys.platform == "linux":
        import resource

        if not 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] <= MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with pypdfium2.PdfDocument(path) as document:
        page = document[number - 1]
        for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]):
            check_pixels(*picture.get_px_size())
        if not with_text:
            for text in page.get_objects([FPDF_PAGEOBJ_TEXT]):
                FPDFTextObj_SetTextRenderMode(text, FPDF_TEXTRENDERMODE_INVISIBLE)
        page.render(scale, grayscale=True).to_pil().convert("L").save(sys.stdout.buffer, "PPM")


if __name__ == "__main__":
    try:
        _draw(sys.argv[1], int(sys.argv[2]), float(sys.argv[3]), sys.argv[4] == "1")
    except (Unreadable, pypdfium2.PdfiumError) as error:
        sys.stdout.write(str(error) if isinstance(error, Unreadable) else _DAMAGED)
        sys.exit(_REFUSED)
