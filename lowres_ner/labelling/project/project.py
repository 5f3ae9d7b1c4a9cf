"""An open labelling project, as a page or a program works on it."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from types import TracebackType
from typing import Any, Self

from lowres_ner.errors import UsageError
from lowres_ner.labelling.learning.background import Background
from lowres_ner.labelling.project import answers, order
from lowres_ner.labelling.project.database import Database
from lowres_ner.plugin import EntityType, Schema, quote
from lowres_ner.text import Offsets, Span

_TYPE_NAME = re.compile(r"[^\s,=]{1,40}")
# In characters. An imported neighbour may be a whole document.
_CONTEXT = 300


@dataclass(frozen=True)
class Question:
    """A sentence to label, with its neighbours in its document and the offsets of its words.

    `reason` is "suggested", "random", "test", "doubtful", "undone" or "labelled". A doubtful one has the `audit`'s
    note. `revision` goes back with the answer.
    """

    number: int
    revision: int
    text: str
    spans: Sequence[Span]
    words: Sequence[Offsets]
    before: str
    after: str
    source: str
    reason: str
    audit: dict[str, Any] | None


class LabellingProject:
    """An open project, which `open_project` gives. Threads may share it. Close it, or use it in a `with` block.

    Every method that changes it returns only once the change is on disk. `errors` has a message for each file
    or record that could not be added.
    """

    Conflict = answers.Conflict

    def __init__(self, database: Database, learner: Background, held: ExitStack, errors: Sequence[str]) -> None:
        self.language, self.script, self.errors = database.language, database.script, errors
        self._database, self._learner, self._held = database, learner, held

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self._learner.stop()
        self._held.close()

    def start_learning(self) -> None:
        """Start the process that pre-labels, chooses sentences and draws the curve. It ends with this one."""
        self._learner.start()

    @property
    def schema(self) -> Schema:
        return self._database.schema

    def next(self, wait: bool = False) -> Question | None:
        """The sentence to label next, or None if there is none.

        Args:
            wait: While the learner starts, give None and not a sentence without pre-labels.
        """
        with self._database.transaction(writes=False):
            waiting = wait and self._learner.status(self._database)["state"] == "starting"
            if waiting and self._database.setting("audit_due"):
                return None
            number = order.next_number(self._database, order.count(self._database), chosen_only=waiting)
            return None if number is None else self.question(number)

    def question(self, number: int) -> Question:
        """The sentence with this number, as it would be shown now."""
        with self._database.transaction(writes=False):
            sentence, labels = answers.find(self._database, number), self.schema.labels
            reason, spans, audit = order.proposal(self._database, sentence)
            record = sentence.record
            query = "SELECT number, text FROM sentences WHERE number IN (?, ?) AND +document = ?"
            near = dict(self._database.run(query, number - 1, number + 1, record.meta["document"]))
        words = self.language.words(record.text)
        return Question(
            number,
            sentence.revision,
            record.text,
            record.with_entities(span for span in spans if span.label in labels).entities,
            list(zip(words.starts, words.ends, strict=True)),
            near.get(number - 1, "")[-_CONTEXT:],
            near.get(number + 1, "")[:_CONTEXT],
            str(record.source or ""),
            reason,
            audit,
        )

    def accept(self, number: int, revision: int, spans: Sequence[Span]) -> None:
        """Give a question's sentence these labels. Raises `Conflict` if it has been given others since."""
        answers.accept(self._database, number, revision, spans)

    def skip(self, number: int, revision: int, spans: Sequence[Span] = ()) -> None:
        """Pass over a question's sentence. Labels that it has stay, and `spans` are kept as a draft."""
        answers.skip(self._database, number, revision, spans)

    def undo(self, answer: int) -> Question:
        """Take back the answer that `progress` gave as "last_answer". Its sentence is the next again."""
        return self.question(answers.undo(self._database, answer))

    def reopen_skipped(self) -> None:
        """Offer the skipped sentences again."""
        answers.reopen_skipped(self._database)

    def add_type(self, name: str) -> None:
        """Add a type, unless it is there. The sentences that were labelled before teach nothing about it."""
        with self._database.transaction():
            if name.casefold() not in map(str.casefold, (schema := self.schema).labels):
                self._database.set_types([*schema.types, new_type(name)])

    def remove_type(self, name: str) -> None:
        """Remove a type that no sentence is labelled with."""
        with self._database.transaction():
            query = """SELECT count(DISTINCT a.sentence) FROM answers a, json_each(a.spans) span
            WHERE kind != 'skipped' AND NOT undone AND json_extract(span.value, '$[2]') = ?"""
            if used := self._database.run(query, name)[0][0]:
                raise UsageError(f"{quote(name)} is used in {used} sentence(s), so it stays. `run --map` can drop it.")
            if not (others := [kind for kind in self.schema.types if kind.name != name]):
                raise UsageError("a project needs one type at least. Add another first.")
            self._database.set_types(others)

    def progress(self) -> dict[str, Any]:
        """The "counts" of sentences, the "learner" and its state, the learning "curve" and the "last_answer"."""
        with self._database.transaction(writes=False):
            return {
                "counts": asdict(order.count(self._database)),
                "learner": self._learner.status(self._database),
                "curve": self._database.setting("curve"),
                "last_answer": answers.last_answer(self._database),
            }


def new_type(name: str) -> EntityType:
    """A type whose name every corpus format can hold."""
    if not _TYPE_NAME.fullmatch(name) or not name.isprintable() or name == "O":
        raise UsageError(f'{quote(name)} cannot name a type. Use one word of up to 40 letters, such as "VILLAGE".')
    return EntityType.named(name)
