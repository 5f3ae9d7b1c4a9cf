"""Scanned pages: image files, and PDFs whose text layer is to be ignored."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PIL import ExifTags, Image, ImageOps
from PIL.TiffImagePlugin import TiffImageFile

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document
from lowres_ner_documents import pages, signatures
from lowres_ner_documents.ocr.recognition import read_image
from lowres_ner_documents.pages import Page, PageImage, Reading, Unreadable
from lowres_ner_documents.pdf.reading import COPY_DPI, pdf_pages

_MIN_SIDE = 1200


def extract(path: Path, language: Language) -> Iterator[Document]:
    return pages.documents(path, pdf_pages(path, language, by_ocr=True) if is_pdf(path) else scan_pages(path, language))


def is_pdf(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(1024)
    return signatures.is_pdf(head) or (path.suffix.lower() == ".pdf" and not signatures.is_image(head))


def scan_pages(path: Path, language: Language) -> Iterator[Page]:
    try:
        with _quietly():
            file = Image.open(path, formats=("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "PPM"))
            # A camera's JPEG may hold a second, small picture, which is no page.
            count = file.n_frames if isinstance(file, TiffImageFile) else 1
        with file:
            pages.check_pages(path, count)
            for number in range(count):
                grey = _frame(file, number, "L")
                yield Page(partial(_read, grey, language), partial(_page_image, file, number))
    except (Unreadable, Image.DecompressionBombError) as error:
        raise DataError(f"{pages.TOO_MANY_PIXELS}.", printable(path)) from error
    except DataError:
        raise
    except Exception as error:  # Pillow raises all kinds on a damaged file.
        message = f"this is not a whole image ({error}). Save it again as PNG."
        raise DataError(message, printable(path)) from error


def _read(grey: Image.Image, language: Language) -> Reading:
    # Tesseract misreads print of a screenshot's size.
    return read_image(ImageOps.scale(grey, 2) if max(grey.size) < _MIN_SIDE else grey, language)


def _page_image(file: Image.Image, number: int) -> PageImage:
    """The size of A4, since a scan's own resolution is often missing or wrong."""
    image = _frame(file, number, "RGB")
    width, height = (side * pages.A4_HEIGHT / max(image.size) for side in image.size)
    pixels = (max(round(width * COPY_DPI / 72), 1), max(round(height * COPY_DPI / 72), 1))
    return PageImage(image.resize(pixels), (width, height))


@contextmanager
def _quietly() -> Iterator[None]:
    """Pillow warns of a size that is within our limit, and of damage to metadata that is not read."""
    with warnings.catch_warnings(action="ignore"):
        yield


@_quietly()
def _frame(image: Image.Image, number: int, mode: str) -> Image.Image:
    """A page set upright, with its clear parts as white paper."""
    image.seek(number)
    pages.check_pixels(*image.size)
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:  # It makes a copy even if there is no turn.
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda shade: shade / 257).convert("L")
    elif image.has_transparency_data:
        drawn = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.composite(drawn.convert(mode), Image.new(mode, drawn.size, "white"), drawn.getchannel("A"))
    return image.convert(mode)
