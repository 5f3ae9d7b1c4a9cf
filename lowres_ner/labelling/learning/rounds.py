"""The learner: it retrains as answers come in, and keeps the project's suggestions and its curve up to date."""

import json
from collections.abc import Sequence
from dataclasses import replace

from lowres_ner.labelling.choosing import Candidate, candidates, choose
from lowres_ner.labelling.learning.curve import learning_curve, store_round, stored_rounds
from lowres_ner.labelling.learning.doubts import find_doubtful
from lowres_ner.labelling.learning.given import GivenModel, predictions
from lowres_ner.labelling.learning.trainers import choose_trainer
from lowres_ner.labelling.project.database import Database, Sentence, encode_spans
from lowres_ner.tagging.tagger import Tagger

# It retrains after this many answers, or after this share of all the labels if that is more.
ANSWERS_A_ROUND, SHARE_A_ROUND = 5, 0.02
# Sentences are chosen from a random pool, which grows by steps while there is nothing else to do.
POOL, POOL_STEP = 1500, 100
# Each label moves the pool on by this many sentences, so the easy ones do not come to fill it.
POOL_TURNOVER = 5
SUGGESTIONS = 100
TEST_LOOKAHEAD = 100
# With so many labels and no earlier round, half of them make one, for the curve.
LEAST_TO_HALVE = 40
# Skipping uses suggestions up without making a round due.
_STILL_SUGGESTED = f"""SELECT 1 FROM suggestions CROSS JOIN sentences ON number = sentence
WHERE state = 'open' LIMIT 1 OFFSET {SUGGESTIONS // 2}"""


class ActiveLearner:
    """Does a project's background work, a `step` at a time.

    Args:
        database: The project.
        given: The user's own model, which pre-labels until the project's does better.
        encoder: Whether the frozen encoder may be used.
    """

    def __init__(self, database: Database, given: Tagger | None = None, encoder: bool = True) -> None:
        self.database, self.language = database, database.language
        self.tagger: Tagger | None = None
        self._given = GivenModel(database, given) if given else None
        self._learned: dict[int, int | None] | None = None
        self._records: list[Sentence] = []
        self._test: list[Sentence] = []
        self._schema, self._changes = database.schema, -1
        self._pool: dict[int, Candidate | None] = {}
        self._pool_tagger: Tagger | None = None
        self._pool_size = POOL_STEP
        find_doubtful(database, given)
        if self._given:
            self._suggest()
        drawn = "state = ? AND part = 'train' ORDER BY draw LIMIT ?"
        sample = database.sentences(drawn, "open", POOL_STEP) or database.sentences(drawn, "labelled", POOL_STEP)
        texts = [own.record.text for own in sample]
        self.trainer = choose_trainer(self.language, database.script, texts, encoder, download=not given)

    def step(self) -> bool:
        """Do the most urgent piece of work. False if there was none."""
        changes, schema = self.database.setting("changes"), self.database.schema
        if changed := (changes, schema) != (self._changes, self._schema):
            labelled = sorted(self.database.all_sentences("state = 'labelled'"), key=lambda own: own.answer or 0)
            self._test = [own for own in labelled if own.part == "test"]
            records, retyped = [own for own in labelled if own.part != "test"], schema != self._schema
            self._changes, self._schema = changes, schema
            if retyped or self._is_due(records):
                self._train(records)
            elif not self.database.run(_STILL_SUGGESTED):
                self._suggest()
            given = self._given.test_predictions(self._test) if self._given else {}
            self.database.set("curve", learning_curve(self._test, stored_rounds(self.database), given, self.language))
        elif self._pre_labeller and self._pool_size < POOL and len(self._pool) >= self._pool_size:
            self._pool_size += POOL_STEP
            self._suggest()
            return True
        return changed

    def _is_due(self, records: Sequence[Sentence]) -> bool:
        if self._learned is None:
            return True
        differing = {
            number for number, _ in self._learned.items() ^ {own.number: own.answer for own in records}.items()
        }
        finished = not self._open_sentences(1)
        return len(differing) >= (1 if finished else max(ANSWERS_A_ROUND, SHARE_A_ROUND * len(records)))

    def _train(self, records: list[Sentence]) -> None:
        if records:
            self._tell("training")
        if self._given and self._learned is not None:
            self._given.compare(self.tagger, [own for own in records if own.number not in self._learned])
        self.tagger = self.trainer.train([own.record for own in records], self._schema)
        self._records, self._learned = records, {own.number: own.answer for own in records}
        self._suggest()
        self._tell("ready")
        self._store_round()

    def _store_round(self) -> None:
        labels, name = len(self._records), self.trainer.name
        if not self.tagger:
            return
        upcoming = self.database.sentences("state = 'open' AND part = 'test' ORDER BY draw LIMIT ?", TEST_LOOKAHEAD)
        test = [*self._test, *upcoming]
        earlier = "SELECT 1 FROM rounds WHERE learner = ? AND labels BETWEEN ? AND ?"
        if labels >= LEAST_TO_HALVE and not self.database.run(earlier, name, labels // 4, labels // 2):
            half = [own.record for own in self._records[1::2]]
            if tagger := self.trainer.train(half, self._schema):
                store_round(self.database, len(half), name, predictions(tagger, test))
        store_round(self.database, labels, name, predictions(self.tagger, test))

    @property
    def _pre_labeller(self) -> Tagger | None:
        return self._given.tagger if self._given and (self._given.leads or not self.tagger) else self.tagger

    def _open_sentences(self, limit: int, skipped: int = 0) -> list[int]:
        """Those that may be trained on, in their random order."""
        of_part = "SELECT number, draw FROM sentences WHERE state = 'open' AND part = '{}'".format
        query = f"{of_part('train')} UNION ALL {of_part('valid')} ORDER BY draw LIMIT ? OFFSET ?"
        return [number for number, _ in self.database.run(query, limit, skipped)]

    def _suggest(self) -> None:
        """Rank the pool again. Only the sentences that are new to it, or to the model, are tagged."""
        if not (tagger := self._pre_labeller):
            return
        if tagger is not self._pool_tagger:
            self._pool, self._pool_tagger = {}, tagger
        skipped = POOL_TURNOVER * sum(own.revision > 0 for own in self._records)
        numbers = self._open_sentences(self._pool_size, skipped)
        numbers += self._open_sentences(min(skipped, self._pool_size - len(numbers)))
        new = [number for number in numbers if number not in self._pool]
        sentences = self.database.sentences("s.number IN (SELECT value FROM json_each(?))", json.dumps(new))
        found = candidates(tagger, [replace(own.record, id=own.number) for own in sentences], lambda error: None)
        tagged = {candidate.document.id: candidate for candidate in found}
        self._pool = {number: self._pool.get(number) or tagged.get(number) for number in numbers}
        chosen = choose([candidate for candidate in self._pool.values() if candidate], SUGGESTIONS)
        rows = [(rank, own.id, encode_spans(own.entities)) for rank, own in enumerate(chosen)]
        with self.database.transaction():
            self.database.run("DELETE FROM suggestions")
            self.database.run_many("INSERT INTO suggestions VALUES (?, ?, ?)", rows)

    def _tell(self, state: str) -> None:
        source = self._pre_labeller and ("own" if self._pre_labeller is self.tagger else "given")
        about = {"name": self.trainer.name, "note": self.trainer.note, "labels": len(self._records)}
        self.database.set("learner", {"state": state, "pre_labels": source, **about})
