"""What the writers of redacted copies share."""

import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.plugin import RedactedText

if TYPE_CHECKING:
    from PIL import Image

_PREVIEW = (480, 480)


def check_unchanged(path: Path, found: Iterable[str], texts: Sequence[RedactedText]) -> None:
    """Offsets into another text would hide the wrong words."""
    if list(found) != [text.original for text in texts]:
        raise DataError("its text is no longer the one that was redacted. Run redact on it again.", printable(path))


def preview(image: "Image.Image") -> bytes:
    image.thumbnail(_PREVIEW)
    image.save(data := io.BytesIO(), "PNG")
    return data.getvalue()
