"""Scanned pages: image files, and PDFs whose text layer is to be ignored."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PIL import ExifTags, Image, ImageOps
from PIL.TiffImagePlugin import TiffImageFile

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language
from lowres_ner.text import Document, Source
from lowres_ner_documents import ocr, pages, quality, rendering
from lowres_ner_documents.pages import Reading
from lowres_ner_documents.tesseract import Unreadable

_LEAST_WIDTH = 1200


def extract(path: Path, language: Language) -> Iterator[Document]:
    read = _pdf_pages if path.suffix.lower() == ".pdf" else _frames
    return pages.documents(path, read(path, language))


def read_image(image: Image.Image, language: Language) -> Reading:
    if ocr.is_blank(image):
        return "", {}
    text, meta = ocr.recognise(image, language)
    text = quality.clean(text, language)
    if fault := quality.fault(text, language):
        raise Unreadable(f"even with OCR, {fault}. Make the file again from its original")
    return text, meta


def _pdf_pages(path: Path, language: Language) -> Iterator[Callable[[Source], Reading]]:
    def read(number: int, _: Source) -> Reading:
        return read_image(rendering.render(path, number), language)

    return (partial(read, number) for number in range(1, rendering.count_pages(path) + 1))


def _frames(path: Path, language: Language) -> Iterator[Callable[[Source], Reading]]:
    def read(image: Image.Image, _: Source) -> Reading:
        return read_image(image, language)

    try:
        with _quietly():
            file = Image.open(path)
            # A camera's JPEG may hold a second, small picture, which is no page.
            count = file.n_frames if isinstance(file, TiffImageFile) else 1
        with file:
            pages.check_pages(path, count)
            for number in range(count):
                yield partial(read, _grey(file, number))
    except (Unreadable, Image.DecompressionBombError) as error:
        raise DataError(f"{pages.TOO_MANY_PIXELS}.", printable(path)) from error
    except DataError:
        raise
    except Exception as error:  # Pillow raises all kinds on a damaged file.
        message = f"this is not a whole image ({error}). Save it again as PNG."
        raise DataError(message, printable(path)) from error


@contextmanager
def _quietly() -> Iterator[None]:
    """Pillow warns of a size that is within our limit, and of damage to metadata that is not read."""
    with warnings.catch_warnings(action="ignore"):
        yield


@_quietly()
def _grey(image: Image.Image, number: int) -> Image.Image:
    image.seek(number)
    pages.check_pixels(*image.size)
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:  # It makes a copy even if there is no turn.
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda shade: shade / 257)
    elif image.has_transparency_data:
        drawn = image if image.mode == "RGBA" else image.convert("RGBA")
        image = Image.composite(drawn.convert("L"), Image.new("L", drawn.size, "white"), drawn.getchannel("A"))
    image = image.convert("L")
    # Tesseract misreads print of a screenshot's size.
    return ImageOps.scale(image, 2) if max(image.size) < _LEAST_WIDTH else image
