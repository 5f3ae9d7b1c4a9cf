"""Scoring a model that is still being made, on a corpus's own records."""

from collections.abc import Sequence
from dataclasses import dataclass

from lowres_ner import cluster
from lowres_ner.plugin import Language, Schema, Scorer
from lowres_ner.scoring.scores import f1_by_threshold, score
from lowres_ner.tagging.manifest import manifest_for
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.text import Document

THRESHOLDS = (0.0, 0.4, 0.5, 0.6)
# With fewer validation entities, the choice among them would be chance.
ENTITIES_FOR_THRESHOLD = 100


def count_entities(documents: Sequence[Document]) -> int:
    return sum(len(document.entities) for document in documents)


@dataclass(frozen=True)
class Validator:
    """Tags and scores records as `evaluate` would. `fallback` is the threshold where `valid` is too small to choose."""

    language: Language
    script: str
    schema: Schema
    valid: Sequence[Document]
    fallback: float = 0.0

    def tagger(self, scorer: Scorer, threshold: float = 0.0) -> Tagger:
        tagger = Tagger(scorer, manifest_for("", self.language, self.script, self.schema), language=self.language)
        tagger.threshold = threshold
        return tagger

    def tag(
        self, scorer: Scorer, documents: Sequence[Document], threshold: float = 0.0, shared: bool = False
    ) -> list[Document]:
        """If `shared`, every process must call this, and each does a part."""
        tagger = self.tagger(scorer, threshold)

        def work(share: Sequence[Document]) -> list[Document]:
            return list(tagger.pipe(share, any_script=True))

        return cluster.shared_map(work, documents) if shared else work(documents)

    def f1(self, gold: Sequence[Document], predicted: Sequence[Document]) -> float:
        return float(score(gold, predicted, self.language)["f1"])

    def validate(self, scorer: Scorer, shared: bool = False) -> tuple[float, float]:
        """The best F1 that a threshold gives on `valid`, and the lowest threshold that gives it."""
        thresholds = THRESHOLDS if count_entities(self.valid) >= ENTITIES_FOR_THRESHOLD else (self.fallback,)
        found = f1_by_threshold(self.valid, self.tag(scorer, self.valid, shared=shared), self.language, thresholds)
        return max(zip(found, thresholds, strict=True), key=lambda pair: pair[0])
