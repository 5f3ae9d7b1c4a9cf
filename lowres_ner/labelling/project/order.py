"""Which sentence a labeller gets next, and with which pre-labels."""

import json
from dataclasses import dataclass
from typing import Any

from lowres_ner.labelling.project.database import Database, Sentence, decode_spans
from lowres_ner.text import Span

# One sentence in five is for testing until there are this many, and one in ten after that.
EARLY_TEST_SENTENCES = 100


@dataclass(frozen=True)
class Counts:
    """`test` and `others` count the sentences that were labelled here, and `imported` those that came labelled."""

    total: int
    test: int
    others: int
    imported: int
    skipped: int
    doubtful: int

    @property
    def test_is_due(self) -> bool:
        shown = self.test + self.others + 1
        return self.test < max(min(shown // 5, EARLY_TEST_SENTENCES), shown // 10)


def count(database: Database) -> Counts:
    labelled = """SELECT total(part = 'test' AND NOT imported), total(part != 'test' AND NOT imported), total(imported)
    FROM sentences WHERE state = 'labelled'"""
    rest = """SELECT (SELECT count(*) FROM sentences WHERE state = 'skipped'),
    (SELECT count(*) FROM revisits WHERE rank > 0)"""
    return Counts(database.setting("sentences"), *map(int, database.run(labelled)[0]), *database.run(rest)[0])


def next_number(database: Database, counts: Counts, chosen_only: bool) -> int | None:
    """A sentence to revisit, a test sentence that is due, the learner's choice, or else one at random."""
    at_random = "SELECT number, draw FROM sentences WHERE state = 'open' AND part = '{}' ORDER BY draw LIMIT 1"
    test, train, valid = map(at_random.format, ("test", "train", "valid"))
    revisits = """SELECT sentence FROM revisits CROSS JOIN sentences ON number = sentence
    WHERE state != 'context' ORDER BY rank LIMIT 1"""
    suggested = """SELECT sentence FROM suggestions CROSS JOIN sentences ON number = sentence
    WHERE state = 'open' ORDER BY rank LIMIT 1"""
    either = f"SELECT * FROM ({train}) UNION ALL SELECT * FROM ({valid}) ORDER BY draw"
    queries = [revisits, *[test] * counts.test_is_due, suggested, *([] if chosen_only else [either, test])]
    return next((int(rows[0][0]) for query in queries if (rows := database.run(query))), None)


def proposal(database: Database, sentence: Sentence) -> tuple[str, list[Span], Any]:
    """Why a sentence is shown, the spans that it is shown with, and the audit's note on it, if any.

    A test sentence never has a suggestion, so it gets no span but the labeller's own.
    """
    noted = database.run("SELECT note FROM revisits WHERE sentence = ? AND rank > 0", sentence.number)
    last = database.run("SELECT undone, spans FROM answers WHERE sentence = ? ORDER BY number DESC", sentence.number)
    if last and last[0][0]:
        return "undone", decode_spans(last[0][1]), None
    if sentence.answer:
        spans = list(sentence.record.entities)
        return ("doubtful", spans, json.loads(noted[0][0])) if noted else ("labelled", spans, None)
    if suggested := database.run("SELECT spans FROM suggestions WHERE sentence = ?", sentence.number):
        return "suggested", decode_spans(suggested[0][0]), None
    return "test" if sentence.part == "test" else "random", decode_spans(last[0][1]) if last else [], None
