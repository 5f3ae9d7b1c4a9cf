"""Where a tagger and a corpus's labels disagree, and how likely each time the label is the one at fault."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lowres_ner.encoding.examples import examples
from lowres_ner.tagging.tagger import Analysis, Tagger
from lowres_ner.text import Document, Span, tags_to_spans

# How much the model's confidence counts beside the rarity of a disagreement.
CONFIDENCE_WEIGHT = 1.5
# Added to each type's count of entities, so that a slip in a rare type still stands out.
PRIOR = 20


@dataclass(frozen=True, slots=True)
class Disagreement:
    """`kind` is what is wrong with which types. `margin` is the model's mean log odds for its tags."""

    record: int
    kind: tuple[str, ...]
    margin: float
    labelled: list[Span]
    predicted: list[Span]


def scored_disagreements(
    records: Sequence[Document], analyses: Iterable[tuple[int, Analysis, Tagger]]
) -> list[tuple[float, Disagreement]]:
    """From each record's number, its analysis and the tagger that made it."""
    found = [one for number, analysis, by in analyses for one in _disagreements(number, records[number], analysis, by)]
    return list(_scored(found, records))


def _disagreements(number: int, record: Document, analysis: Analysis, tagger: Tagger) -> Iterator[Disagreement]:
    words = analysis.words
    tags = [tag for example in examples([record], tagger.language, tagger.script) for tag in example.tags]
    scores = np.log(np.maximum(analysis.probabilities, 1e-9))
    given = scores[np.arange(len(tags)), [tagger.tags.index(tag) for tag in tags]]
    labelled = set(tags_to_spans(tags, words.starts, words.ends))
    predicted = {span for span in analysis.document.entities if record.types is None or span.label in record.types}
    for group in _overlapping(sorted(labelled ^ predicted)):
        ours, theirs = [s for s in group if s in labelled], [s for s in group if s in predicted]
        first = bisect_left(words.starts, group[0].start)
        last = bisect_left(words.starts, max(span.end for span in group))
        margins = scores[first:last].max(axis=1) - given[first:last]
        margin = float(margins.sum()) / max(1, int(np.count_nonzero(margins)))
        yield Disagreement(number, _kind(ours, theirs), margin, ours, theirs)


def _overlapping(spans: Sequence[Span]) -> list[list[Span]]:
    groups: list[list[Span]] = []
    end = 0
    for span in spans:
        if span.start >= end:
            groups.append([])
        groups[-1].append(span)
        end = max(end, span.end)
    return groups


def _kind(labelled: Sequence[Span], predicted: Sequence[Span]) -> tuple[str, ...]:
    if not labelled or not predicted:
        return ("spurious", labelled[0].label) if labelled else ("missing", predicted[0].label)
    if len(labelled) + len(predicted) > 2:
        return "split or joined", labelled[0].label
    (ours,), (theirs,) = labelled, predicted
    if ours.label != theirs.label:
        return "type", theirs.label, ours.label, str((ours.start, ours.end) == (theirs.start, theirs.end))
    moved = np.sign([ours.start - theirs.start, ours.end - theirs.end])
    return "edge", ours.label, str(moved)


def _scored(found: Sequence[Disagreement], records: Sequence[Document]) -> Iterator[tuple[float, Disagreement]]:
    """A disagreement that recurs is the model's weakness or a loose convention; a rare one is a slip."""
    entities = Counter(span.label for record in records for span in record.entities)
    margins: dict[tuple[str, ...], list[float]] = defaultdict(list)
    for disagreement in sorted(found, key=lambda disagreement: disagreement.margin):
        margins[disagreement.kind].append(disagreement.margin)
    for disagreement in found:
        peers = margins[disagreement.kind]
        as_strong = len(peers) - bisect_left(peers, disagreement.margin)
        rarity = math.log((entities[disagreement.kind[1]] + PRIOR) / as_strong)
        yield rarity + CONFIDENCE_WEIGHT * disagreement.margin, disagreement
