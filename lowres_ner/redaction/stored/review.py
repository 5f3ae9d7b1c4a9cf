"""Correcting a stored redaction."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lowres_ner.errors import UsageError, unknown
from lowres_ner.files import StrPath
from lowres_ner.plugin import Picture
from lowres_ner.redaction.decisions import Anchor, Decision
from lowres_ner.redaction.lists import HIDDEN
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.placeholders import Redaction
from lowres_ner.redaction.stored import history
from lowres_ner.redaction.stored.database import Row
from lowres_ner.redaction.stored.outputs import publish, stored_original
from lowres_ner.redaction.stored.store import Store
from lowres_ner.redaction.types import PERSON, PLACE


@dataclass(frozen=True)
class DocumentSummary:
    """One input file. `output` is a path inside the shared folder, and `problem` says what went wrong with it."""

    number: int
    source: str
    output: str
    case: str | None
    hidden: int
    doubts: int
    read: bool
    published: bool
    problem: str

    @classmethod
    def of(cls, row: Row) -> "DocumentSummary":
        published = bool(row.state) and row.published == row.state and not row.problem
        return cls(
            row.number, row.source, row.output, row.case_name, row.hidden, row.doubts, bool(row.read), published,
            row.problem,
        )  # fmt: skip


@dataclass(frozen=True)
class PictureChoice:
    """A picture of an original, and whether the output keeps it."""

    id: str
    kept: bool


@dataclass(frozen=True)
class StoredDocument:
    """One input file with its redacted pages or records, and the notes on how it was read."""

    summary: DocumentSummary
    pages: list[Redaction]
    pictures: list[PictureChoice]
    notes: list[str]


class Review:
    """The redaction that `redact` wrote to the folder `out`. It needs no model, and threads may share it.

    A decision is on disk when its method returns, with the numbers of the documents that it changed. By then their
    outputs have left the shared folder, and `publish` writes them anew. `page` is an index into a document's pages.
    """

    labels = (PERSON, PLACE, "ADDRESS", "PHONE", "ID", "EMAIL", "CASE", "BIRTHDATE", "DATE", HIDDEN)
    """What a reviewer may hide a span as."""

    def __init__(self, out: StrPath) -> None:
        self._store = Store(Path(out))
        self._database, self.language = self._store.database, self._store.language
        self._pictures: dict[str, dict[str, Picture]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def documents(self) -> list[DocumentSummary]:
        """Every input, in the order of its number."""
        return list(map(DocumentSummary.of, self._database.rows()))

    def document(self, number: int) -> StoredDocument:
        """One input, as the decisions so far leave it."""
        with self._database.transaction(writes=False):
            row = self._database.row(number)
            pages, kept = self._store.redactions(row), self._store.decisions.kept_pictures(number)
        pictures = [PictureChoice(picture, picture in kept) for picture in self._pictures_of(row)]
        notes = dict.fromkeys(note for page in pages for note in page.original.meta.get("notes", ()))
        return StoredDocument(DocumentSummary.of(row), pages, pictures, list(notes))

    def picture(self, number: int, picture: str) -> tuple[bytes, str]:
        """A small copy of a picture, and its media type."""
        if picture not in (pictures := self._pictures_of(self._database.row(number))):
            raise unknown("picture", picture, pictures)
        return pictures[picture].preview, "image/png"

    def _pictures_of(self, row: Row) -> dict[str, Picture]:
        if not (row.original and row.linked):
            return {}
        if (pictures := self._pictures.get(row.digest)) is None:
            path, writer = stored_original(self._store, row)
            pictures = {picture.id: picture for picture in writer.pictures(path, self.language)}
            self._pictures = {row.digest: pictures}
        return pictures

    def hide(
        self, number: int, page: int, start: int, end: int, label: str = PERSON, everywhere: bool = False
    ) -> list[int]:
        """Hide a span. With `everywhere`, its words are hidden in every document, with their inflected forms."""
        with self._database.transaction():
            pages = self._pages(number, page, start, end)
            proposals = self._store.decided(self._database.row(number), pages)[page]
            if label not in self.labels and not any(p.hides and p.label == label for p in proposals):
                raise unknown("label", label, self.labels)
            phrases = _phrases(pages[page], start, end, loosely=True) if everywhere else []
            anchors = [Anchor.at(pages, page, start, end)]
            return self._decide(Decision(action="hide", number=number, anchors=anchors, phrases=phrases, label=label))

    def keep(self, number: int, page: int, start: int, end: int, everywhere: bool = False) -> list[int]:
        """Unhide a span, or settle a doubt as no name. With `everywhere`, the same goes for every document."""
        with self._database.transaction():
            pages = self._pages(number, page, start, end)
            proposals = self._store.decided(self._database.row(number), pages)[page]
            unhides = any(p.hides and p.start < end and start < p.end for p in proposals)
            return self._decide(
                Decision(
                    action="keep" if unhides else "dismiss",
                    number=number,
                    anchors=[Anchor.at(pages, page, start, end)],
                    phrases=_phrases(pages[page], start, end, loosely=False) if everywhere else [],
                )
            )

    def join(self, number: int, placeholder: str, into: str) -> list[int]:
        """Give every mention with one `placeholder` the other, in this document or throughout its case."""
        with self._database.transaction():
            return self._decide(history.joining(self._store, self._database.row(number), placeholder, into))

    def part(self, number: int, page: int, start: int, end: int) -> list[int]:
        """Give a hidden mention, and the others here that are worded like it, a placeholder of their own."""
        with self._database.transaction():
            pages = self._pages(number, page, start, end)
            return self._decide(history.parting(self._store, self._database.row(number), pages, page, (start, end)))

    def keep_picture(self, number: int, picture: str, keep: bool = True) -> list[int]:
        """Keep a picture in the output, or drop it again."""
        self.picture(number, picture)
        return self._decide(Decision(action="picture", number=number, subjects=[picture], value=keep))

    def mark_read(self, number: int, read: bool = True) -> list[int]:
        """Note whether a person has read the whole document."""
        with self._database.transaction():
            if bool(self._database.row(number).read) == read:
                return []
            self._database.update(number, read=read)
            return self._decide(Decision(action="read", number=number, value=not read))

    def undo(self) -> list[int]:
        """Take back the last decision, also one of an earlier sitting. Its own document comes first."""
        return history.undo(self._store)

    def publish(self) -> list[str]:
        """Write the outputs that are missing, and return a message for each that failed. Decisions may go on."""
        return publish(self._store)

    def _decide(self, decision: Decision) -> list[int]:
        return history.record(self._store, decision)

    def _pages(self, number: int, page: int, start: int, end: int) -> list[Page]:
        row = self._database.row(number)
        pages = self._store.pages(row) if row.linked else []
        if not (0 <= page < len(pages) and 0 <= start < end <= len(pages[page].text)):
            raise UsageError(f"document {number} has no text at {start}-{end} of page {page}.")
        return pages


def _phrases(page: Page, start: int, end: int, loosely: bool) -> list[str]:
    """A span's words, with the stems of the last. `loosely` takes all that it may have, and not only the sure one."""
    keys = [page.key(index) for index in page.covering(start, end) if any(map(str.isalnum, page.key(index)))]
    if not keys:
        raise UsageError("this span has no word to look for elsewhere. Decide it here alone.")
    *head, last = keys
    written = page.language.words(page.text[start:end]).forms
    # A span that stops before a suffix shows where the stem ends.
    stems = [page.lists.base(last, {page.lists.whole(page.lists.key(form)) for form in written[-1:]} - {last})]
    others = page.lists.likely_stems(last) if loosely else ()
    return [" ".join([*head, stem]) for stem in dict.fromkeys([*stems, *others])]
