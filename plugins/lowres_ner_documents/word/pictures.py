"""The pixels of a Word file's pictures."""

from typing import TYPE_CHECKING

from lowres_ner.errors import needs_extra
from lowres_ner_documents.appearance import MIN_CONTRAST
from lowres_ner_documents.package import Package
from lowres_ner_documents.word.covering import Cover
from lowres_ner_documents.word.drawings import Shape
from lowres_ner_documents.word.template import PictureSlot

if TYPE_CHECKING:
    from PIL import Image

_OPAQUE = 230  # Out of 255.


def shown_pixels(package: Package, slot: PictureSlot) -> "Image.Image | None":
    """The pixels that the page shows, without metadata or what was cropped away. None if they cannot be read."""
    with needs_extra("documents"):
        from PIL import Image
    try:
        with package.open(slot.part, counted=False) as stream:
            image = Image.open(stream, formats=("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"))
            left, top, right, bottom = slot.shape.crop
            width, height = image.size
            shown = image.crop((left * width, top * height, (1 - right) * width, (1 - bottom) * height))
            pixels = shown.convert("RGBA" if image.has_transparency_data else "RGB")
            return Image.frombytes(pixels.mode, pixels.size, pixels.tobytes()) if min(pixels.size) else None
    except Exception:  # Pillow raises all kinds on a damaged picture.
        return None


def cover_of(package: Package, shape: Shape, picture: PictureSlot | None) -> Cover | None:
    """How a shape hides what is under it. A scanned signature or stamp with a clear background does not."""
    if not (shape.floats_at and shape.may_cover):
        return None
    if not picture:
        cover = Cover(*shape.floats_at, shape.is_patch, shape.is_small and not shape.has_text, shape.has_text)
        return cover if shape.fill and not shape.image else None
    if shape.see_through or (image := shown_pixels(package, picture)) is None:
        return None
    if image.mode == "RGBA" and sum(image.getchannel("A").histogram()[_OPAQUE:]) < 0.9 * image.width * image.height:
        return None
    shades = image.convert("L").histogram()
    plain = max(sum(shades[shade : shade + MIN_CONTRAST]) for shade in range(256)) > 0.99 * image.width * image.height
    return Cover(*shape.floats_at, plain, plain and shape.is_small)
