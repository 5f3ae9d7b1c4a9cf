"""Active learning: choosing the sentences that a model is least sure of, for the words that they cost."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from lowres_ner.progress import progress
from lowres_ner.tagging.tagger import Analysis, OnError, Tagger
from lowres_ner.text import Document

# Added to a sentence's length, so that fragments do not win.
OVERHEAD = 3
# Words that share this many first letters count as one, since they mostly differ by a suffix.
STEM = 5
# What a word is still worth each time that a chosen sentence has it.
DECAY = 0.5
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class Candidate:
    """A tagged sentence, the model's doubt about each of its stems, and its cost in words."""

    document: Document
    doubts: dict[str, float]
    cost: int


def candidates(tagger: Tagger, sentences: Iterable[Document], on_error: OnError) -> list[Candidate]:
    """Tag the sentences. Those that the model cannot read go to `on_error`."""
    found = []
    with progress("Reading sentences") as step:
        for analysis in tagger.analyse(sentences, on_error=on_error):
            found.append(_candidate(analysis))
            step()
    return found


def _candidate(analysis: Analysis) -> Candidate:
    doubts: dict[str, float] = {}
    for form, sure in zip(analysis.words.forms, analysis.probabilities.max(axis=1).tolist(), strict=True):
        word = _DIGIT.sub("0", form)[:STEM]
        doubts[word] = max(doubts.get(word, 0.0), 1 - sure)
    return Candidate(analysis.document, doubts, len(analysis.words) + OVERHEAD)


def choose(pool: Sequence[Candidate], n: int) -> Iterator[Document]:
    """Greedily, by doubt resolved for each word read. A sentence's worth only falls, so few are rescored."""
    in_pool: dict[str, float] = defaultdict(float)
    for candidate in pool:
        for word, doubt in candidate.doubts.items():
            in_pool[word] += doubt
    # Labelling a word that is doubtful all over the pool teaches more than labelling an oddity.
    weights = {word: math.sqrt(1 + total) for word, total in in_pool.items()}

    def worth(index: int) -> float:
        doubts = pool[index].doubts.items()
        return sum(doubt * weights[word] for word, doubt in doubts) / pool[index].cost

    queue = [(-worth(index), index) for index in range(len(pool))]
    heapq.heapify(queue)
    for _ in range(min(n, len(queue))):
        _, index = heapq.heappop(queue)
        while queue and (fresh := (-worth(index), index)) > queue[0]:
            _, index = heapq.heapreplace(queue, fresh)
        for word in pool[index].doubts:
            weights[word] *= DECAY
        yield pool[index].document
