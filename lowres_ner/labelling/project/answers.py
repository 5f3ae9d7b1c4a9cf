"""Storing and undoing answers. None is ever deleted, and a sentence's labels are those of its latest."""

import json
from collections.abc import Sequence

from lowres_ner.errors import LowresNerError, UsageError, unknown
from lowres_ner.labelling.project.database import Database, Sentence, encode_spans
from lowres_ner.text import Span

_STANDING = "SELECT number, kind FROM answers WHERE sentence = ? AND NOT undone ORDER BY number DESC"


class Conflict(LowresNerError):
    """A sentence was answered elsewhere, since it was shown."""


def find(database: Database, number: int) -> Sentence:
    if not (found := database.sentences("s.number = ? AND state != 'context'", number) if 0 < number < 2**63 else []):
        raise UsageError(f"there is no sentence {number} in this project.")
    return found[0]


def accept(database: Database, number: int, revision: int, spans: Sequence[Span]) -> None:
    with database.transaction():
        sentence = find(database, number)
        spans = _checked(database, sentence, spans)
        if sentence.revision == revision or not sentence.answer:
            _store(database, number, "accepted", spans)
        elif sentence.record.entities != spans:  # Otherwise it is the same answer, sent twice.
            raise Conflict("this sentence was given other labels in another tab.")


def skip(database: Database, number: int, revision: int, spans: Sequence[Span]) -> None:
    """The labels that a sentence has stay. `spans` are kept for when it is shown again."""
    with database.transaction():
        if (sentence := find(database, number)).revision == revision:
            _store(database, number, "skipped", _checked(database, sentence, spans))


def last_answer(database: Database) -> int | None:
    query = "SELECT number FROM answers WHERE kind != 'imported' AND NOT undone ORDER BY number DESC LIMIT 1"
    return next((int(number) for (number,) in database.run(query)), None)


def undo(database: Database, answer: int) -> int:
    """Take an answer back, and return its sentence's number. Undoing it again changes nothing."""
    with database.transaction():
        query = "SELECT sentence, undone FROM answers WHERE number = ? AND kind != 'imported'"
        if not (found := database.run(query, answer) if 0 < answer < 2**63 else []):
            raise UsageError(f"there is no answer {answer} to undo.")
        number, undone = found[0]
        if not undone:
            if database.run(_STANDING, number)[0][0] != answer:
                raise Conflict("that sentence was answered again in another tab. Undo it there.")
            database.run("UPDATE answers SET undone = 1 WHERE number = ?", answer)
            first = "SELECT ?, min(coalesce(min(rank), 0), 0) - 1, 'null' FROM revisits"
            database.run(f"INSERT OR REPLACE INTO revisits {first}", number)
            _update_state(database, number)
        return int(number)


def reopen_skipped(database: Database) -> None:
    with database.transaction():
        database.run("UPDATE sentences SET state = 'open', revision = revision + 1 WHERE state = 'skipped'")
        _count_change(database)


def _checked(database: Database, sentence: Sentence, spans: Sequence[Span]) -> list[Span]:
    labels = database.schema.labels
    if strange := [span.label for span in spans if span.label not in labels]:
        raise unknown("type", strange[0], labels)
    return list(sentence.record.with_entities(set(spans)).entities)


def _store(database: Database, number: int, kind: str, spans: Sequence[Span]) -> None:
    insert = "INSERT INTO answers (sentence, kind, spans, types) VALUES (?, ?, ?, ?)"
    database.run(insert, number, kind, encode_spans(spans), json.dumps(database.schema.labels))
    database.run("DELETE FROM revisits WHERE sentence = ?", number)
    _update_state(database, number)


def _update_state(database: Database, number: int) -> None:
    standing = database.run(_STANDING, number)
    answer = next((own for own, kind in standing if kind != "skipped"), None)
    state = "labelled" if answer else "skipped" if standing else "open"
    update = """UPDATE sentences SET state = ?, answer = ?, revision = revision + 1
    WHERE number = ? AND state != 'context'"""
    database.run(update, state, answer, number)
    _count_change(database)


def _count_change(database: Database) -> None:
    """The learner watches this number."""
    database.set("changes", (database.setting("changes") or 0) + 1)
