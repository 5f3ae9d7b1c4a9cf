"""Choosing the sentences most worth labelling next."""

import heapq
import logging
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from lowres_ner.corpus.arguments import listed
from lowres_ner.corpus.inputs import read_inputs
from lowres_ner.corpus.same_text import text_hash
from lowres_ner.errors import DataError, UsageError
from lowres_ner.files import StrPath
from lowres_ner.progress import progress
from lowres_ner.tagging.loading import load
from lowres_ner.tagging.tagger import Analysis, Tagger
from lowres_ner.text import Document

log = logging.getLogger("lowres_ner")
# Added to a sentence's length, so that fragments do not win.
OVERHEAD = 3
# Words that share this many first letters count as one, since they mostly differ by a suffix.
STEM = 5
# What a word is still worth each time that a chosen sentence has it.
DECAY = 0.5
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, slots=True)
class _Candidate:
    document: Document
    doubts: dict[str, float]
    cost: int


def suggest(
    model: StrPath | Tagger,
    inputs: StrPath | Iterable[StrPath | Document] = (),
    n: int = 100,
    *,
    format: str | None = None,
) -> list[Document]:
    """The `n` most useful sentences of files, folders, documents or stdin, pre-labelled, the best first.

    Repeats, and texts that the model was trained or validated on, are left out.
    """
    if n < 1:
        raise UsageError(f"-n is {n}. Ask for at least one sentence.")
    tagger = model if isinstance(model, Tagger) else load(model)
    given: list[StrPath | Document] = listed(inputs)
    documents = [item for item in given if isinstance(item, Document)]
    paths = [item for item in given if not isinstance(item, Document)]
    if paths or not given:
        documents = [*documents, *read_inputs(paths, tagger.language, format=format)]
    unreadable: list[Exception] = []
    candidates = []
    with progress("Reading sentences") as step:
        for analysis in tagger.analyse(_new_sentences(documents, tagger), on_error=unreadable.append):
            candidates.append(_candidate(analysis))
            step()
    if unreadable:
        log.warning("%d sentences were left out. The first: %s", len(unreadable), unreadable[0])
    if not candidates:
        raise DataError("the inputs hold no sentence that is new to this model. Give it unlabelled text.")
    if len(candidates) < n:
        log.warning("only %d sentences are new to this model, so there are fewer than %d.", len(candidates), n)
    return list(_choose(candidates, n))


def _new_sentences(documents: Iterable[Document], tagger: Tagger) -> Iterator[Document]:
    known, seen = tagger.manifest.text_hashes, set()
    for document in documents:
        if text_hash(tagger.language, tagger.script, document.text) in known:
            continue
        sentences = tagger.language.sentences(document.text)
        for number, (start, end) in enumerate(sentences, 1):
            text = document.text[start:end]
            digest = text_hash(tagger.language, tagger.script, text)
            if digest not in known and digest not in seen and any(map(str.isalpha, text)):
                seen.add(digest)
                name = document.id if len(sentences) == 1 or document.id is None else f"{document.id}.{number}"
                yield replace(document, text=text, entities=(), id=name, tokens=None)


def _candidate(analysis: Analysis) -> _Candidate:
    doubts: dict[str, float] = {}
    for form, sure in zip(analysis.words.forms, analysis.probabilities.max(axis=1).tolist(), strict=True):
        word = _DIGIT.sub("0", form)[:STEM]
        doubts[word] = max(doubts.get(word, 0.0), 1 - sure)
    return _Candidate(analysis.document, doubts, len(analysis.words) + OVERHEAD)


def _choose(candidates: Sequence[_Candidate], n: int) -> Iterator[Document]:
    """Greedily, by doubt resolved for each word read. A sentence's worth only falls, so few are rescored."""
    in_pool: dict[str, float] = defaultdict(float)
    for candidate in candidates:
        for word, doubt in candidate.doubts.items():
            in_pool[word] += doubt
    # Labelling a word that is doubtful all over the pool teaches more than labelling an oddity.
    weights = {word: math.sqrt(1 + total) for word, total in in_pool.items()}

    def worth(index: int) -> float:
        doubts = candidates[index].doubts.items()
        return sum(doubt * weights[word] for word, doubt in doubts) / candidates[index].cost

    queue = [(-worth(index), index) for index in range(len(candidates))]
    heapq.heapify(queue)
    for _ in range(min(n, len(queue))):
        _, index = heapq.heappop(queue)
        while queue and (fresh := (-worth(index), index)) > queue[0]:
            _, index = heapq.heapreplace(queue, fresh)
        for word in candidates[index].doubts:
            weights[word] *= DECAY
        yield candidates[index].document
