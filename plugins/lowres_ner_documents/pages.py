"""What PDFs and scans share: a document a page, and no page lost without its name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.text import Document, Source
from lowres_ner_documents.layout.text import PageText
from lowres_ner_documents.notes import log_notes, noted_document

if TYPE_CHECKING:
    from PIL import Image

MAX_PAGES, MAX_PIXELS = 20_000, 150_000_000
A4_HEIGHT = 842  # Points.
TOO_MANY_PIXELS = f"it has a picture of over {MAX_PIXELS:,} pixels. Scan it again at 300 dpi"


class Unreadable(Exception):
    """A page gave no text that can be trusted. The message says why, and what to do."""


@dataclass
class Reading:
    """What was read from a page. Its text is empty if the page is blank."""

    content: PageText = field(default_factory=PageText)
    meta: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class PageImage:
    """A page in colour, with its size in points.

    A page with typed text also comes `without_text`, and as its `shading`: its plain filled boxes alone.
    """

    shown: "Image.Image"
    size: tuple[float, float]
    without_text: "Image.Image | None" = None
    shading: "Image.Image | None" = None


@dataclass(frozen=True)
class Page:
    """A page of an open file. Read it before taking its image, and do both before going to the next page."""

    read: Callable[[], Reading]
    image: Callable[[], PageImage]


def check_pages(path: Path, count: int) -> None:
    if count > MAX_PAGES:
        raise DataError(f"it has over {MAX_PAGES:,} pages. Split it.", printable(path))


def check_pixels(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(TOO_MANY_PIXELS)


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def documents(path: Path, pages: Iterable[Page]) -> Iterator[Document]:
    """Yield the pages that can be read, then raise for those that cannot."""
    failed: defaultdict[str, list[int]] = defaultdict(list)
    found = False
    for number, page in enumerate(pages, 1):
        source = Source(printable(path), page=number)
        try:
            reading = page.read()
        except Unreadable as reason:
            failed[str(reason)].append(number)
            continue
        if unread := reading.meta.get("ocr_unread"):
            reading.notes.append(f"OCR passed over {unread:.0%} of the ink. Check for lost lines.")
        if reading.content.text:
            found = True
            yield noted_document(
                reading.content.text, source, reading.notes, **reading.meta, tables=reading.content.tables
            )
        else:
            log_notes(source, [*reading.notes, "this page is blank."])
    if failed:
        reasons = (f"page{'s' * (len(at) > 1)} {_ranges(at)}: {reason}." for reason, at in failed.items())
        raise DataError("no text from " + " No text from ".join(reasons), printable(path))
    if not found:
        raise DataError("there is nothing on its pages. Check that this is the right file.", printable(path))
