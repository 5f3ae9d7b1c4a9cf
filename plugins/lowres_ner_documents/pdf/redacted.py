"""A redacted PDF or scan: a new PDF with one image a page, and nothing else in it."""

import io
import logging
import tempfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import Language, Picture, RedactedText
from lowres_ner.text import Source
from lowres_ner_documents.layout.glyphs import Place
from lowres_ner_documents.ocr import scans
from lowres_ner_documents.ocr.recognition import rough_text
from lowres_ner_documents.pages import Reading, Unreadable
from lowres_ner_documents.pdf.ink import without_boxes
from lowres_ner_documents.pdf.reading import COPY_DPI, pdf_pages
from lowres_ner_documents.pdf.rendering import Renderer
from lowres_ner_documents.pdf.repainting import Repainter
from lowres_ner_documents.redacting import check_unchanged, preview

log = logging.getLogger("lowres_ner")
_MIN_BOX = 9 * COPY_DPI // 72  # Pixels. The bowl of a letter is smaller.
_CHECK_DPI, _LEAST_BLACK = 100, 0.5  # Writing is under a third ink, and a box with its placeholder over two thirds.


def write(path: Path, language: Language, texts: Sequence[RedactedText], keep: Collection[str]) -> bytes:
    remaining, pages, hidden, dropped = iter(texts), [], [], 0
    for number, reading, repainter, size in _pages(path, language):
        text = next(remaining, RedactedText("")) if reading.content.text else RedactedText("")
        check_unchanged(path, [reading.content.text], [text])
        kept = [index for index in range(len(repainter.pictures)) if _picture_id(number, index) in keep]
        dropped += len(repainter.pictures) - len(kept)
        pages.append((size, _image_object(repainter.paint(text.replacements, kept))))
        places = reading.content.places
        hidden.append([set(filter(None, places[found.start : found.end])) for found in text.replacements])
    check_unchanged(path, [], list(remaining))
    _check_boxes(path, content := _pdf(pages), hidden)
    if dropped:
        log.warning("%s: its copy has grey frames in place of %d picture(s) or unread marks.", printable(path), dropped)
    return content


def _check_boxes(path: Path, content: bytes, hidden: Sequence[Sequence[set[Place]]]) -> None:
    """Draw the finished copy, and see that it is black wherever a hidden stretch stood. This needs no OCR."""
    with _opened(content) as renderer:
        for number, stretches in enumerate(hidden, 1):
            if not any(stretches):
                continue
            page = renderer.image(number, _CHECK_DPI)
            for places in filter(None, stretches):
                boxes = ([round(side * size) for side, size in zip(p.box, page.size * 2, strict=True)] for p in places)
                shades = [page.crop((x0, y0, max(x0, x1), max(y0, y1))).histogram() for x0, y0, x1, y1 in boxes]
                if sum(sum(own[:128]) for own in shades) < _LEAST_BLACK * sum(map(sum, shades)):
                    message = "its redacted copy does not cover all that is hidden. Redact its extracted text."
                    raise DataError(message, Source(printable(path), page=number))


@contextmanager
def _opened(content: bytes) -> Iterator[Renderer]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "copy.pdf")).write_bytes(content)
        with Renderer(path) as renderer:
            yield renderer


def pictures(path: Path, language: Language) -> Iterator[Picture]:
    for number, _, repainter, _ in _pages(path, language):
        for index in range(len(repainter.pictures)):
            yield Picture(_picture_id(number, index), number, preview(repainter.picture(index)))


def read_back(content: bytes, language: Language) -> str:
    """What OCR finds on the copy's pages. It is empty where OCR is not installed for the language."""
    with _opened(content) as renderer:
        pages = (renderer.image(number + 1, COPY_DPI) for number in range(renderer.page_count))
        try:
            return "\n".join(rough_text((without_boxes(page, _MIN_BOX) for page in pages), language))
        except Unreadable as reason:
            raise DataError(f"a redacted copy could not be read back: {reason}.") from reason


def _picture_id(page: int, index: int) -> str:
    return f"page-{page}-picture-{index + 1}"


def _pages(path: Path, language: Language) -> Iterator[tuple[int, Reading, Repainter, tuple[float, float]]]:
    for number, page in enumerate((pdf_pages if scans.is_pdf(path) else scans.scan_pages)(path, language), 1):
        try:
            reading, image = page.read(), page.image()
        except Unreadable as reason:
            raise DataError(f"{reason}.", Source(printable(path), page=number)) from reason
        yield number, reading, Repainter(image, reading.content.places), image.size


def _stream(keys: str, data: bytes) -> bytes:
    return f"<<{keys}/Length {len(data)}>>\nstream\n".encode() + data + b"\nendstream"


def _image_object(image: Image.Image) -> bytes:
    red, green, blue = (band.tobytes() for band in image.split())
    space, pixels = ("Gray", red) if red == green == blue else ("RGB", image.tobytes())
    keys = f"/Type/XObject/Subtype/Image/Width {image.width}/Height {image.height}/BitsPerComponent 8"
    return _stream(f"{keys}/ColorSpace/Device{space}/Filter/FlateDecode", zlib.compress(pixels))


def _pdf(pages: list[tuple[tuple[float, float], bytes]]) -> bytes:
    """Written here, since Pillow and PDFium add dates and names, and Pillow would compress the pages with loss."""
    kids = " ".join(f"{3 + 3 * index} 0 R" for index in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode()]
    for (width, height), image in pages:
        links = f"/Contents {len(objects) + 2} 0 R/Resources<</XObject<</Page {len(objects) + 3} 0 R>>>>"
        page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width:.3f} {height:.3f}]{links}>>"
        objects += [page.encode(), _stream("", f"{width:.3f} 0 0 {height:.3f} 0 0 cm /Page Do".encode()), image]
    file, index = io.BytesIO(), "0000000000 65535 f \n"
    file.write(b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
    for number, body in enumerate(objects, 1):
        index += f"{file.tell():010} 00000 n \n"
        file.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))
    count = len(objects) + 1
    file.write(
        f"xref\n0 {count}\n{index}trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF\n".encode()
    )
    return file.getvalue()
