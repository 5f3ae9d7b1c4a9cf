"""The pixels of a Word file's pictures."""

from typing import TYPE_CHECKING

from lowres_ner.errors import needs_extra
from lowres_ner_documents.package import Package
from lowres_ner_documents.word.template import PictureSlot

if TYPE_CHECKING:
    from PIL import Image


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


def is_opaque(package: Package, slot: PictureSlot) -> bool:
    """Whether a picture hides what is under it, as a scanned signature or stamp with a clear background does not."""
    image = shown_pixels(package, slot)
    return image is not None and (
        image.mode == "RGB" or image.getchannel("A").histogram()[255] > 0.9 * image.width * image.height
    )
