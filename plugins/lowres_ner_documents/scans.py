"""Scanned pages: image files, and PDFs whose text layer is to be ignored."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence

from lowres_ner.errors import DataError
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
        with Image.open(path) as file:
            # A camera's JPEG may hold a second, small picture, which is no page.
            for frame in ImageSequence.Iterator(file) if file.format == "TIFF" else [file]:
                yield partial(read, _grey(frame))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise DataError(
            f"this is not a whole image of a usable size ({error}). Save it again as PNG.",
            pages.file_name(path),
        ) from error


def _grey(frame: Image.Image) -> Image.Image:
    image = ImageOps.exif_transpose(frame)
    if image.mode.startswith("I;16"):
        image = image.convert("I").point(lambda shade: shade / 257)
    elif image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    image = image.convert("L")
    # Tesseract misreads print of a screenshot's size.
    return ImageOps.scale(image, 2) if max(image.size) < _LEAST_WIDTH else image
