"""What PDFs and scans share: a document a page, and no page lost without its name."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.files import printable
from lowres_ner.text import Document, Source
from lowres_ner_documents.tesseract import Unreadable

log = logging.getLogger("lowres_ner")
MOST_PAGES, MOST_PIXELS = 20_000, 150_000_000
TOO_MANY_PIXELS = f"it has a picture of over {MOST_PIXELS:,} pixels. Scan it again at 300 dpi"
Reading = tuple[str, dict[str, Any]]
"""A page's text, empty if the page is blank, and its metadata."""


def check_pages(path: Path, count: int) -> None:
    if count > MOST_PAGES:
        raise DataError(f"it has over {MOST_PAGES:,} pages. Split it.", printable(path))


def check_pixels(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise Unreadable(TOO_MANY_PIXELS)


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)


def documents(path: Path, pages: Iterable[Callable[[Source], Reading]]) -> Iterator[Document]:
    """Yield the pages that can be read, then raise for those that cannot."""
    failed: defaultdict[str, list[int]] = defaultdict(list)
    found = False
    for number, read in enumerate(pages, 1):
        source = Source(printable(path), page=number)
        try:
            text, meta = read(source)
        except Unreadable as reason:
            failed[str(reason)].append(number)
            continue
        if unread := meta.get("ocr_unread"):
            log.warning("%s: OCR passed over %.0f%% of the ink. Check for lost lines.", source, 100 * unread)
        if text:
            found = True
            yield Document(text, meta=meta, source=source)
        else:
            log.warning("%s: this page is blank.", source)
    if failed:
        reasons = (f"page{'s' * (len(at) > 1)} {_ranges(at)}: {reason}." for reason, at in failed.items())
        raise DataError("no text from " + " No text from ".join(reasons), printable(path))
    if not found:
        raise DataError("there is nothing on its pages. Check that this is the right file.", printable(path))
