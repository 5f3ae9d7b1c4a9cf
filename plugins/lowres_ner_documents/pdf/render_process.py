"""The process that draws a PDF's pages for `Renderer`. It runs as a script, and imports little, to start fast."""

import marshal
import math
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2
from PIL import Image, ImageChops, ImageDraw
from pypdfium2 import raw

MAX_MEMORY = 2 * 2**30
_MAX_FORM_DEPTH = 100
_MIN_SHADING = 8  # Points. Smaller boxes may be the parts of a bar code.
_COMMENTS = (raw.FPDF_ANNOT_TEXT, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_FILEATTACHMENT)
Pixels = tuple[str, tuple[int, int], bytes]


class TooManyPixels(Exception):
    """A page has a picture that is too large to unpack."""


class _Page:
    def __init__(self, page: Any, scale: float, max_pixels: int) -> None:
        self._page, self._scale = page, scale
        self._objects = list(page.get_objects(max_depth=_MAX_FORM_DEPTH))
        self._texts = [found for found in self._objects if found.type == raw.FPDF_PAGEOBJ_TEXT]
        images = (found for found in self._objects if found.type == raw.FPDF_PAGEOBJ_IMAGE)
        if any(math.prod(image.get_px_size()) > max_pixels for image in images):
            raise TooManyPixels

    def image(self, content: str, colour: bool) -> Pixels:
        left_out = {"all": [], "no text": self._texts, "shading": list(filter(_is_no_shading, self._objects))}[content]
        image = self._draw(left_out, colour, annotations=content != "shading")
        for box in self._annotations(_COMMENTS):
            ImageDraw.Draw(image).rectangle(box, "white")
        return image.mode, image.size, image.tobytes()

    def text_masks(self, layers: list[int], contrast: int) -> list[Pixels]:
        if len(layers) != len(self._texts):
            layers = [0] * len(self._texts)
        numbered = list(zip(self._texts, layers, strict=True))
        background = self._draw([text for text, layer in numbered if layer >= 0])
        masks = []
        for wanted in range(max([0, *layers]) + 1):
            drawn = self._draw([text for text, layer in numbered if layer not in (wanted, -1)])
            mask = ImageChops.difference(drawn, background).point([0] * contrast + [255] * (256 - contrast))
            masks.append((mask.mode, mask.size, mask.tobytes()))
        return masks

    def _draw(self, left_out: list[Any], colour: bool = False, annotations: bool = True) -> Image.Image:
        for found in left_out:
            raw.FPDFPageObj_SetIsActive(found, False)
        bitmap = self._page.render(self._scale, grayscale=not colour, draw_annots=annotations, may_draw_forms=False)
        for found in left_out:
            raw.FPDFPageObj_SetIsActive(found, True)
        image: Image.Image = bitmap.to_pil().convert("RGB" if colour else "L")
        # Someone marked these for redaction, and never applied it.
        for box in self._annotations((raw.FPDF_ANNOT_REDACT,)):
            ImageDraw.Draw(image).rectangle(box, "black")
        return image

    def _annotations(self, kinds: tuple[int, ...]) -> Iterator[tuple[int, int, int, int]]:
        """The boxes, in pixels, of the annotations of these kinds."""
        width, height = (math.ceil(side * self._scale) for side in self._page.get_size())
        converter = pypdfium2.PdfPosConv(self._page, (0, 0, width, height, 0))
        for index in range(raw.FPDFPage_GetAnnotCount(self._page)):
            annotation, box = raw.FPDFPage_GetAnnot(self._page, index), raw.FS_RECTF()
            if raw.FPDFAnnot_GetSubtype(annotation) in kinds and raw.FPDFAnnot_GetRect(annotation, box):
                (x0, y0), (x1, y1) = converter.to_bitmap(box.left, box.top), converter.to_bitmap(box.right, box.bottom)
                yield min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)
            raw.FPDFPage_CloseAnnot(annotation)


def _is_no_shading(found: Any) -> bool:
    if found.type != raw.FPDF_PAGEOBJ_PATH:
        return bool(found.type != raw.FPDF_PAGEOBJ_FORM)
    count = raw.FPDFPath_CountSegments(found)
    left, bottom, right, top = found.get_bounds()
    if count > 6 or min(right - left, top - bottom) < _MIN_SHADING:
        return True
    kinds = (raw.FPDFPathSegment_GetType(raw.FPDFPath_GetPathSegment(found, index)) for index in range(count))
    return raw.FPDF_SEGMENT_BEZIERTO in kinds


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        if not 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] <= MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _serve(path: str, max_pixels: int) -> None:
    """Answer requests until stdin ends, which raises EOFError. A string as the answer names a refusal."""
    _limit_memory()
    while True:
        method, number, scale, *arguments = marshal.load(sys.stdin.buffer)
        try:
            # Opened for each page, since PDFium keeps all that it has read of a file.
            with pypdfium2.PdfDocument(path) as document:
                answer = getattr(_Page(document[number - 1], scale, max_pixels), method)(*arguments)
        except TooManyPixels:
            answer = "too many pixels"
        except pypdfium2.PdfiumError:
            answer = "damaged"
        marshal.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(sys.argv[1], int(sys.argv[2]))
