"""Registers the labelling project as a format, as any plugin would."""

from contextlib import suppress
from pathlib import Path

from lowres_ner.plugin import Format, InputFile, Match, deferred, hookimpl

APPLICATION_ID = b"LNlp"
_HEADER = b"SQLite format 3\0"
_APPLICATION_ID_AT = 68


def _has_header(head: bytes) -> bool:
    return head.startswith(_HEADER) and head.startswith(APPLICATION_ID, _APPLICATION_ID_AT)


def is_project(path: Path) -> bool:
    """A file that cannot be read is none. Whoever reads it next says why."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                return _has_header(stream.read(100))
    return False


def _match(file: InputFile) -> Match:
    if not _HEADER.startswith(file.signature):
        return Match.NO
    with file.open() as stream:
        return Match.EXACT if _has_header(stream.read(100)) else Match.NO


@hookimpl
def lowres_ner_formats() -> list[Format]:
    parts = deferred("lowres_ner.labelling.project.reading:labelled_parts")
    return [
        Format(
            "project",
            "A labelling project, as `label` keeps it.",
            match=_match,
            read=deferred("lowres_ner.labelling.project.reading:read_project"),
            binary=True,
            options=("part",),
            parts=lambda path: parts(path) if is_project(path) else [],
        )
    ]
