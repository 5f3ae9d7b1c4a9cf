"""What PDFs and scans share: a document a page, and no page lost without its name."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from lowres_ner.errors import DataError
from lowres_ner.text import Document, Source
from lowres_ner_documents.tesseract import Unreadable

log = logging.getLogger("lowres_ner")
Reading = tuple[str, dict[str, Any]]
"""A page's text, empty if the page is blank, and its metadata."""


def file_name(path: Path) -> str:
    # A file's name need not be UTF-8, but whatever is written about it must be.
    return str(path).encode("utf-8", "backslashreplace").decode()


def documents(path: Path, pages: Iterable[Callable[[Source], Reading]]) -> Iterator[Document]:
    """Yield the pages that can be read, then raise for those that cannot."""
    failed: defaultdict[str, list[str]] = defaultdict(list)
    found = False
    for number, read in enumerate(pages, 1):
        source = Source(file_name(path), page=number)
        try:
            text, meta = read(source)
        except Unreadable as reason:
            failed[str(reason)].append(str(number))
            continue
        if unread := meta.get("ocr_unread"):
            log.warning("%s: OCR passed over %.0f%% of the ink. Check for lost lines.", source, 100 * unread)
        if text:
            found = True
            yield Document(text, meta=meta, source=source)
        else:
            log.warning("%s: this page is blank.", source)
    if failed:
        reasons = (f"page{'s' * (len(at) > 1)} {', '.join(at)}: {reason}." for reason, at in failed.items())
        raise DataError("no text from " + " No text from ".join(reasons), file_name(path))
    if not found:
        raise DataError("there is nothing on its pages. Check that this is the right file.", file_name(path))
