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
Member = tuple[str, Scorer]


@dataclass(frozen=True)
class Ensemble:
    members: Sequence[Scorer]

    def probabilities(self, passages: Passages) -> list[Scores]:
        opinions = zip(*(member(passages) for member in self.members), strict=True)
        return [np.mean([softmax(scores) for scores in several], axis=0) for several in opinions]

    def __call__(self, passages: Passages) -> list[Scores]:
        return [np.log(np.maximum(rows, 1e-30)) for rows in self.probabilities(passages)]


def choose(members: Sequence[Member], validate: Callable[[Scorer], float]) -> list[Member]:
    """The best few members, as many as do best together on validation. On some corpora a CRF only drags."""
    cached = [remembering(scorer) for _, scorer in members]
    ranked = sorted(range(len(members)), key=lambda number: -validate(cached[number]))
    f1, count = max(
        (validate(Ensemble([cached[number] for number in ranked[:count]])), count)
        for count in range(1, len(members) + 1)
    )
    kept = [members[number] for number in ranked[:count]]
    log.info("Learning from %s: validation F1 %.1f.", " + ".join(name for name, _ in kept), 100 * f1)
    return kept


def remembering(scorer: Scorer) -> Scorer:
    """A scorer that asks `scorer` about each passage only once."""
    known: dict[tuple[str, ...], Scores] = {}

    def score(passages: Passages) -> list[Scores]:
        if new := [forms for forms in dict.fromkeys(map(tuple, passages)) if forms not in known]:
            known.update(zip(new, scorer(new), strict=True))
        return [known[tuple(forms)] for forms in passages]

    return score
