"""The model that a user gave to pre-label with, and whether the project's own has overtaken it."""

from collections.abc import Sequence

import numpy as np

from lowres_ner.corpus.same_text import text_hash
from lowres_ner.labelling.learning.curve import Predictions, counts_of
from lowres_ner.labelling.project.database import Database, Sentence
from lowres_ner.labelling.sentences import known_hashes
from lowres_ner.scoring.significance import f1_of
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Span

# The two are compared on the latest answers, once there are enough.
LEAST_COMPARED, MOST_COMPARED = 20, 100


def predictions(tagger: Tagger, sentences: Sequence[Sentence]) -> dict[int, Sequence[Span]]:
    tagged = tagger.pipe((own.record for own in sentences), any_script=True)
    return {own.number: document.entities for own, document in zip(sentences, tagged, strict=True)}


class GivenModel:
    """It is compared with the project's model on new answers, before that learns them. Test sentences play no part."""

    def __init__(self, database: Database, tagger: Tagger) -> None:
        self.tagger, self._database, self._known = tagger, database, known_hashes(tagger)
        stored = database.setting("comparison") or {}
        self._counts: list[list[int]] = stored["counts"] if stored.get("version") == tagger.version else []
        self._test: dict[int, Sequence[Span]] = {}

    @property
    def leads(self) -> bool:
        counts = np.array(self._counts, np.int64)
        return len(counts) < LEAST_COMPARED or f1_of(counts[:, :2]) >= f1_of(counts[:, 2:])

    def compare(self, own: Tagger | None, new: Sequence[Sentence]) -> None:
        if own and (new := self._unseen(new)):
            both = [counts_of(new, predictions(tagger, new), own.language) for tagger in (self.tagger, own)]
            self._counts = [*self._counts, *np.hstack(both).tolist()][-MOST_COMPARED:]
            self._database.set("comparison", {"version": self.tagger.version, "counts": self._counts})

    def test_predictions(self, test: Sequence[Sentence]) -> Predictions:
        self._test |= predictions(self.tagger, self._unseen([own for own in test if own.number not in self._test]))
        return self._test

    def _unseen(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Without those of the model's own corpus, on which it would look too good."""
        language, script = self.tagger.language, self.tagger.script
        return [own for own in sentences if text_hash(language, script, own.record.text) not in self._known]
