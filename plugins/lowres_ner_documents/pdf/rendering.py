"""Pictures of a PDF's pages. Another process draws them, since PDFium aborts on a page that fills the memory."""

import marshal
import math
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import pypdfium2
from PIL import Image
from pypdfium2.raw import FPDF_ERR_PASSWORD

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner_documents.pages import MAX_PIXELS, TOO_MANY_PIXELS, Unreadable, check_pages

OCR_DPI, MAX_SECONDS = 300, 120
_MAX_DRAWN_PIXELS, _LONGEST_SIDE = 20_000_000, 32_000  # Tesseract takes no longer one.
_TOO_HARD = "drawing it takes too much memory or time. Get another copy of the file, or scan the page"
_REFUSALS = {"damaged": "it is damaged. Get a whole copy of the file", "too many pixels": TOO_MANY_PIXELS}
_pdfium = threading.Lock()  # It is not thread-safe.


class Renderer:
    """Draws the pages of one file, which count from 1. Its process lasts until the `with` block ends."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._process: subprocess.Popen[bytes] | None = None
        try:
            with _pdfium, pypdfium2.PdfDocument(path) as document:
                self.page_count = len(document)
                check_pages(path, self.page_count)
                self._sizes = [_page_size(document, index) for index in range(self.page_count)]
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise DataError("it needs a password. Save a copy without one.", printable(path)) from error
            raise DataError("this is not a whole PDF. Get another copy of it.", printable(path)) from error

    def __enter__(self) -> Self:
        self._start()  # It gets ready while the first page is parsed.
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
        self._process = None

    def size(self, number: int) -> tuple[float, float]:
        """A page's width and height in points, as it is shown."""
        width, height = self._sizes[number - 1]
        if not 0 < width * height < math.inf:
            raise Unreadable(_REFUSALS["damaged"])
        return width, height

    def scale(self, number: int, dpi: float) -> float:
        """Pixels a point. A large page is drawn at a lower resolution."""
        width, height = self.size(number)
        return min(dpi / 72, math.sqrt(_MAX_DRAWN_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height))

    def image(self, number: int, dpi: float = OCR_DPI, content: str = "all", colour: bool = False) -> Image.Image:
        """A page without its comments. `content` is "all", "no text" or "shading"."""
        mode, size, pixels = self._ask("image", number, self.scale(number, dpi), content, colour)
        return Image.frombytes(mode, size, pixels)

    def text_masks(self, number: int, dpi: float, layers: list[int], contrast: int) -> list[Image.Image]:
        """For each layer, the pixels that its text changes by `contrast` or more.

        `layers` has a number for each string that the page draws. A string in layer -1 counts as background.
        If PDFium finds another number of strings, there is one mask for them all.
        """
        masks = self._ask("text_masks", number, self.scale(number, dpi), layers, contrast)
        return [Image.frombytes(*mask) for mask in masks]

    def _start(self) -> "subprocess.Popen[bytes]":
        if self._process is None:
            script = Path(__file__).with_name("render_process.py")
            command = [sys.executable, "-P", str(script), str(self._path), str(MAX_PIXELS)]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        return self._process

    def _ask(self, *request: Any) -> Any:
        process = self._start()
        assert process.stdin and process.stdout
        timer = threading.Timer(MAX_SECONDS, process.kill)
        timer.daemon = True
        timer.start()
        try:
            marshal.dump(request, process.stdin)
            process.stdin.flush()
            answer = marshal.load(process.stdout)
        except (OSError, EOFError, ValueError):
            self.__exit__()
            raise Unreadable(_TOO_HARD) from None
        finally:
            timer.cancel()
        if isinstance(answer, str):
            raise Unreadable(_REFUSALS[answer])
        return answer


def _page_size(document: Any, index: int) -> tuple[float, float]:
    try:
        width, height = document.get_page_size(index)
    except pypdfium2.PdfiumError:
        return 0, 0
    return width, height
