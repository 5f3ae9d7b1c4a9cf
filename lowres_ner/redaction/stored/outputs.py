"""The third step: writing each document's output, which is read back and searched before it is released."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from lowres_ner.errors import DataError, LowresNerError
from lowres_ner.files import make_folder
from lowres_ner.files.staging import staged_file
from lowres_ner.plugin import Language, Lexicon, PhraseMatcher, RedactedCopy, extractor_for_file, registry
from lowres_ner.redaction.placeholders import Redaction, replacements
from lowres_ner.redaction.stored.database import Row
from lowres_ner.redaction.stored.store import ORIGINALS, Store

SHARED = "redacted"
_DELETED = "its output was deleted. To write it again, give its original to `lowres-ner redact`."
# OCR makes up shorter strings than this from specks and from the placeholders themselves.
_SHORTEST_SEARCHED = 4


def copy_writer(path: Path) -> RedactedCopy | None:
    """How to write a redacted copy of this file. None means that its output is plain text."""
    extractor = extractor_for_file(path, registry.text_extractors.values())
    return extractor.copy if extractor else None


def stored_original(store: Store, row: Row) -> tuple[Path, RedactedCopy]:
    path = store.private / ORIGINALS / row.original
    if not (path.is_file() and (writer := copy_writer(path))):
        raise DataError("this copy of the original is missing or cannot be read. Redact the original again.", path)
    return path, writer


def publish(store: Store, named: Iterable[int] = ()) -> list[str]:
    """Write the outputs that are due, and return what went wrong.

    An output that someone deleted may have been unfit to share, so it comes back only if it is `named`.
    """
    problems, named = [], set(named)
    for row in store.database.rows("linked"):
        present = os.path.lexists(store.out / row.output)
        if present and row.published == row.state:
            continue
        if row.published and not present and row.number not in named:
            store.database.update(row.number, problem=_DELETED)
            continue
        try:
            _publish(store, row.number)
        except LowresNerError as error:
            problem = str(error).replace(str(store.private / ORIGINALS / row.original), row.source)
            store.database.update(row.number, problem=problem)
            problems.append(problem)
    return problems


def _publish(store: Store, number: int) -> None:
    database = store.database
    with database.transaction(writes=False):
        row = database.row(number)
        pages, pictures = store.redactions(row), store.decisions.kept_pictures(number)
    path = store.out / row.output
    _refuse_changed(store, row)
    # Decisions go on while a file is drawn, which may take minutes.
    content = _content(store, row, pages, pictures)
    with database.transaction():
        if (now := database.row(number)).state != row.state or not now.linked:
            return
        _refuse_changed(store, now)
        store.withdraw(now)
        # The hash is on disk before the file, so that a kill leaves no file that seems to be someone else's.
        database.update(number, file_digest=hashlib.sha256(hashlib.sha256(content).digest()).hexdigest())
    with database.transaction():
        if database.row(number).state == row.state:
            make_folder(path.parent)
            with staged_file(path) as scratch:
                scratch.write_bytes(content)
            database.update(number, published=row.state, problem="")


def _refuse_changed(store: Store, row: Row) -> None:
    if os.path.lexists(path := store.out / row.output) and not store.is_own_output(row):
        raise DataError(
            "this was changed by hand, so it stays as it is and LACKS the latest redactions. Make the same "
            "corrections in `lowres-ner review`, move this file away, and repeat `redact`.",
            path,
        )


def _content(store: Store, row: Row, pages: Sequence[Redaction], pictures: Sequence[str]) -> bytes:
    text = "".join(page.lines for page in pages)
    if not row.original:
        return text.encode()
    path, writer = stored_original(store, row)
    texts = [replacements(page.original.text, page.hidden, page.placeholders) for page in pages]
    content = writer.write(path, store.language, texts, pictures)
    if leaks := find_leaks(pages, writer.read_back(content, store.language), store.language):
        raise DataError(
            f'the redacted copy still shows {len(leaks)} hidden item(s), such as "{leaks[0]}", so it was not '
            "published. Hide that everywhere in `lowres-ner review`, or redact the file's extracted text.",
            path,
        )
    return content


def find_leaks(pages: Sequence[Redaction], found: str, language: Language) -> list[str]:
    """The hidden strings that occur more often in what was `found` in a file than in its redacted text."""
    hidden = list({span.text: None for page in pages for span in page.hidden if len(span.text) >= _SHORTEST_SEARCHED})
    matcher = PhraseMatcher(Lexicon({str(index): [text] for index, text in enumerate(hidden)}), language)

    def counts(text: str) -> Counter[str]:
        return Counter(name for match in matcher.find(language.words(text).forms) for name in match.types)

    surplus = counts(found) - counts("\n".join(page.text for page in pages))
    return [hidden[index] for index in sorted(map(int, surplus))]
