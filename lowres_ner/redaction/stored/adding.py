"""Adding inputs to a stored redaction, and proposing again wherever the models or the lists have changed."""

import os
import shutil
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from lowres_ner.errors import LowresNerError
from lowres_ner.files import digest, digest_files, is_stream, make_folder, printable, real_path, record_output
from lowres_ner.files.staging import staged_file
from lowres_ner.redaction.inputs import Input, groups, in_one_case, is_the_inputs_fault, propose
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Proposal
from lowres_ner.redaction.proposer import Found
from lowres_ner.redaction.redactor import Redactor
from lowres_ner.redaction.stored.database import Row
from lowres_ner.redaction.stored.outputs import SHARED, copy_writer
from lowres_ner.redaction.stored.store import ORIGINALS, Store


class Adder:
    """Each step is saved as it ends, so repeating a command that was killed goes on from there.

    `settings` is a hash of the models and lists. With `case`, the files of a folder share their names.
    """

    def __init__(self, store: Store, redactor: Redactor, settings: str, case: bool, format: str | None) -> None:
        self._store, self._database, self._redactor = store, store.database, redactor
        self._settings, self._case, self._format = settings, case, format

    def add(self, item: Input) -> int:
        """Read an input unless it is known and unchanged, and return its number. That is kept even if this raises."""
        pages: list[Page] = []
        if item.path and not is_stream(item.path):
            source, content = printable(real_path(item.path)), digest([_file_digest(item.path), self._format])
        else:  # It can be read only once, and is known by its text.
            pages = item.pages(self._store.language, self._format)
            content = digest(page.text for page in pages)
            source = f"{item.name} {content[:12]}"
        row = self._row(source, content)
        lost = row.original and not (self._store.private / ORIGINALS / row.original).exists()
        try:
            if row.digest != content or lost:
                self._read(row, item, content, pages or item.pages(self._store.language, self._format))
            elif row.problem:
                self._database.update(row.number, problem="")
        except LowresNerError as error:
            if is_the_inputs_fault(error):
                self._database.update(row.number, problem=str(error))
            raise
        if self._case and (case := item.folder or self._case_around(source)) != row.case_name:
            self._database.update(row.number, case_name=case, linked=False)
        return row.number

    def _row(self, source: str, content: str) -> Row:
        if known := self._database.rows("source = ?", source):
            return known[0]
        for row in self._database.rows("digest = ?", content):
            if not Path(row.source).exists():  # The original was moved or renamed.
                self._database.update(row.number, source=source)
                return self._database.row(row.number)
        while True:
            self._database.run("INSERT INTO documents (source) VALUES (?)", source)
            (row,) = self._database.rows("source = ?", source)
            names = (f"{row.number:04}{suffix}" for suffix in (".txt", ".docx", ".pdf"))
            if not any(os.path.lexists(self._store.out / SHARED / name) for name in names):
                return row
            self._database.run("DELETE FROM documents WHERE number = ?", row.number)

    def _case_around(self, source: str) -> str:
        """The known case whose folder holds this file. Other files that were named singly are one case."""
        cases = self._database.run("SELECT DISTINCT case_name FROM documents WHERE case_name != ''")
        return max((case for (case,) in cases if Path(source).is_relative_to(case)), key=len, default="")

    def _read(self, row: Row, item: Input, content: str, pages: list[Page]) -> None:
        found = propose(self._redactor, in_one_case(pages) if self._case else pages)
        writer = copy_writer(item.path) if item.path and not self._format else None
        original = f"{row.number:04}-{content[:8]}{item.path.suffix.lower()}" if item.path and writer else ""
        originals = self._store.private / ORIGINALS
        if item.path and original:
            make_folder(originals, private=True)
            record_output(originals, (), private=True)
            with staged_file(originals / original, private=True) as scratch:
                shutil.copyfile(item.path, scratch)
        with self._database.transaction():
            self._store.withdraw(row)
            self._store.save_pages(row.number, pages)
            self._save(row.number, pages, found)
            output = f"{SHARED}/{row.number:04}{writer.suffix if writer else '.txt'}"
            self._database.update(row.number, digest=content, original=original, output=output, read=False)
        if row.original and row.original != original:
            (originals / row.original).unlink(missing_ok=True)

    def _save(self, number: int, pages: Sequence[Page], found: Sequence[Found]) -> None:
        with self._database.transaction():
            self._store.save_found(number, pages, found)
            self._database.update(number, proposed_by=self._settings, linked=False, problem="")

    def forget_failures(self) -> None:
        """Drop the inputs that could never be read and are no longer there."""
        for row in self._database.rows("digest = ''"):
            if not Path(row.source).exists():
                self._database.run("DELETE FROM documents WHERE number = ?", row.number)

    def outdated(self) -> list[Row]:
        """The documents whose findings come from other models or lists."""
        return self._database.rows("digest != '' AND proposed_by != ?", self._settings)

    def propose_again(self, row: Row) -> None:
        pages = self._store.pages(row)
        self._save(row.number, pages, propose(self._redactor, pages))

    def link(self) -> None:
        """Spread the names of each document, or of each case, that has new findings."""
        rows = sorted(self._database.rows("digest != ''"), key=lambda row: (row.case_name or "", row.case_name is None))
        for _, scope in groupby(rows, lambda row: row.scope):
            members = list(scope)
            if not all(row.linked for row in members):
                self._link(members)

    def _link(self, rows: Sequence[Row]) -> None:
        by_row = [self._store.pages(row) for row in rows]
        pages = [page for own in by_row for page in own]
        found = [item for row in rows for item in self._store.found(row.number)]
        if rows[0].case_name is not None:
            in_one_case(pages)
        proposals: list[list[Proposal]] = []
        joined: dict[str, str] = {}
        for group in groups(pages):
            linked, names = self._redactor.link([pages[at] for at in group], [found[at] for at in group])
            proposals += linked
            joined |= names
        with self._database.transaction():
            placeholders = self._store.placeholders(rows[0])
            known, first = len(placeholders.given), 0
            placeholders.inherit(joined)
            self._store.save_placeholders(rows[0].scope, placeholders, known)
            for row, own in zip(rows, by_row, strict=True):
                new = proposals[first : (first := first + len(own))]
                unread = _reveals(self._database.content(row.number, "proposals"), new)
                self._database.set_content(row.number, "proposals", new)
                self._database.update(row.number, linked=True, **({"read": False} if unread else {}))
            self._store.refresh(row.number for row in rows)


def _file_digest(path: Path) -> str:
    try:
        return digest_files([path])
    except OSError:  # The reader says why it cannot be opened.
        return ""


def _reveals(old: Sequence[Sequence[Sequence[object]]], new: Sequence[Sequence[Proposal]]) -> bool:
    """Whether the new proposals show anything that the old ones hid, which a person has then not read."""

    def hidden(proposals: Sequence[Proposal]) -> set[int]:
        return {at for proposal in proposals if proposal.hides for at in range(proposal.start, proposal.end)}

    return any(hidden(list(map(Proposal._make, a))) - hidden(b) for a, b in zip(old, new, strict=False))
