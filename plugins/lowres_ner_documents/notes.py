"""Notes on what was left out of a document. They count things, and never quote them."""

import logging
from collections import Counter
from collections.abc import Iterable
from typing import Any

from lowres_ner.text import Document, Source

log = logging.getLogger("lowres_ner")
HIDDEN, COMMENT, DELETED = "character(s) of hidden text", "comment(s)", "tracked deletion(s)"
PICTURE, EMBEDDED, ATTACHMENT = "picture(s)", "embedded file(s)", "attachment(s)"
COVERED = (
    "a filled shape or picture lies over its text, and only the laid-out page shows what that hides. "
    "Save it as a PDF, or delete the shape and the text under it."
)
_ADVICE = {
    HIDDEN: ", since a reader of the original does not see them.",
    PICTURE: ". If they hold text, save the file as a PDF.",
    EMBEDDED: ". If they hold text, save the file as a PDF.",
    ATTACHMENT: ". To have them read, save them as files.",
}


def left_out_notes(counts: Counter[str]) -> list[str]:
    return [f"{count} {what} left out{_ADVICE.get(what, '.')}" for what, count in sorted(counts.items()) if count]


def log_notes(source: Source, notes: Iterable[str]) -> None:
    for note in notes:
        log.warning("%s: %s", source, note)


def noted_document(text: str, source: Source, notes: list[str], **meta: Any) -> Document:
    """A document with its notes, which are also logged. Empty metadata is left out."""
    log_notes(source, notes)
    return Document(text, meta={key: value for key, value in (meta | {"notes": notes}).items() if value}, source=source)
