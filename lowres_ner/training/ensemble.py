"""Several models as one teacher."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lowres_ner.encoding.decoding import softmax
from lowres_ner.encoding.windows import Scores
from lowres_ner.plugin import Scorer

log = logging.getLogger("lowres_ner")
Passages = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Ensemble:
    members: Sequence[Scorer]

    def probabilities(self, passages: Passages) -> list[Scores]:
        opinions = zip(*(member(passages) for member in self.members), strict=True)
        return [np.mean([softmax(scores) for scores in several], axis=0) for several in opinions]

    def __call__(self, passages: Passages) -> list[Scores]:
        return [np.log(np.maximum(rows, 1e-30)) for rows in self.probabilities(passages)]


def choose(members: Sequence[Scorer], validate: Callable[[Scorer], float]) -> list[Scorer]:
    """The best few members, as many as do best together on validation. On some corpora a CRF only drags."""
    remembering = [_remembering(member) for member in members]
    ranked = sorted(range(len(members)), key=lambda number: -validate(remembering[number]))
    f1, count = max(
        (validate(Ensemble([remembering[number] for number in ranked[:count]])), count)
        for count in range(1, len(members) + 1)
    )
    log.info("Learning from %d of the %d models, whose validation F1 together is %.1f.", count, len(members), 100 * f1)
    return [members[number] for number in ranked[:count]]


def _remembering(scorer: Scorer) -> Scorer:
    known: dict[tuple[str, ...], Scores] = {}

    def score(passages: Passages) -> list[Scores]:
        if new := [forms for forms in map(tuple, passages) if forms not in known]:
            known.update(zip(new, scorer(new), strict=True))
        return [known[tuple(forms)] for forms in passages]

    return score
