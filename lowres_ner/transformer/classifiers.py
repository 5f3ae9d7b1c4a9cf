"""Token classifiers that this project did not train, whatever their tag scheme."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lowres_ner.encoding.decoding import softmax
from lowres_ner.encoding.windows import Scores, Windower, WindowScorer
from lowres_ner.errors import UsageError
from lowres_ner.plugin import EntityType, Schema, Scorer
from lowres_ner.text import TagSet
from lowres_ner.transformer.encoder import Pretrained, iob2_tag
from lowres_ner.transformer.torch_backend import TorchBackend

# Such models learned from single sentences, and longer windows cost more.
WINDOW = 256


@dataclass(frozen=True)
class AsIob2:
    """A classifier's scores as IOB2. `mapping` has a row for each of its labels, with a 1 at our tag."""

    scorer: Scorer
    mapping: Scores

    def __call__(self, passages: Sequence[Sequence[str]]) -> list[Scores]:
        return [self._converted(softmax(scores) @ self.mapping) for scores in self.scorer(passages)]

    @staticmethod
    def _converted(rows: Scores) -> Scores:
        """In IO and IOB1 an I opens an entity, as far as the word before it is not of its type."""
        begin, inside = rows[:, TagSet.BEGIN], rows[:, TagSet.INSIDE]
        before = np.vstack([np.zeros_like(begin[:1]), (begin + inside)[:-1]])
        opening = inside * (1 - before)
        begin += opening
        inside -= opening
        return np.log(np.maximum(rows, 1e-30))


def open_classifier(name: str) -> tuple[Scorer, Schema]:
    encoder = Pretrained(name)
    if not encoder.head_types:
        raise UsageError(f"{name} has no head for named entities. Train one: lowres-ner run --encoder {name}")
    tags = TagSet(encoder.head_types)
    labels = [iob2_tag(encoder.config.id2label[id]) for id in range(encoder.config.num_labels)]
    mapping = np.eye(len(tags), dtype=np.float32)[tags.numbers(labels)]
    scorer = WindowScorer(Windower(encoder.pieces, min(WINDOW, encoder.longest_window)), TorchBackend.open(name))
    return AsIob2(scorer, mapping), Schema("classifier", [EntityType.named(label) for label in tags.types])
