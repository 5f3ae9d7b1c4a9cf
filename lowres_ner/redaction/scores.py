"""Reading a model's scores for recall: a word is hidden even if it is far from likely to be a name."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lowres_ner.redaction.marked_text import MarkedText
from lowres_ner.redaction.page import Page
from lowres_ner.redaction.proposals import Reason
from lowres_ner.redaction.types import PERSON, PLACE, HiddenTypes
from lowres_ner.tagging.tagger import Analysis
from lowres_ner.text import Span, TagSet


class Thresholds(NamedTuple):
    """The probabilities of being a person from which a word is hidden, and from which it is a doubt."""

    hide: float
    doubt: float


# Chosen on validation data, by what the word's spelling says.
CAPITAL = Thresholds(0.003, 0.0003)
FIRST_IN_SENTENCE = Thresholds(0.005, 0.0003)
CASELESS = Thresholds(0.05, 0.01)
UNLISTED = Thresholds(0.1, 0.02)
"""For a caseless word in a language whose lexicon finds most of the names that a model is unsure of."""
EVERYDAY = Thresholds(0.5, 0.1)
_OTHER_TYPE = 0.5
_SURE_THING = 0.5


def mark_scores(marked: MarkedText, analysis: Analysis, offset: int, labels: Sequence[str], types: HiddenTypes) -> None:
    """Mark a model's entities, and the words that it gives enough weight. It read the page from `offset` on."""
    page = marked.page
    entities = [Span(e.start + offset, e.end + offset, e.label, e.score) for e in analysis.document.entities]
    mark_entities(marked, entities, types, Reason.MODEL)
    by_type = analysis.probabilities[:, TagSet.BEGIN] + analysis.probabilities[:, TagSet.INSIDE]
    hidden_as = [types.label(name) for name in labels]
    for label in dict.fromkeys(filter(None, hidden_as)):
        scores = by_type[:, [label == own for own in hidden_as]].sum(axis=1)
        for at in np.flatnonzero(scores >= (CAPITAL.doubt / 100 if label == PERSON else _OTHER_TYPE)).tolist():
            for index in page.covering(analysis.words.starts[at] + offset, analysis.words.ends[at] + offset):
                if label == PERSON:
                    marked.person_scores[index] = max(marked.person_scores[index], float(scores[at]))
                elif index not in marked.doubts and not (
                    label == PLACE and _is_everyday(page, range(index, index + 1))
                ):
                    marked.mark(index, label, Reason.POSSIBLE)


def mark_possible_people(marked: MarkedText) -> None:
    """Mark words by the highest score that any model gave them."""
    page = marked.page
    for index, score in enumerate(marked.person_scores):
        if not score or not page.key(index)[:1].isalpha() or _links_people(page, index):
            continue
        thresholds = _thresholds(page, index)
        if score >= thresholds.hide and (not marked.labels[index] or score > _OTHER_TYPE):
            marked.mark(index, PERSON, Reason.POSSIBLE)
        elif score >= thresholds.doubt:
            marked.doubt(index, Reason.POSSIBLE)


def _thresholds(page: Page, index: int) -> Thresholds:
    kind = page.entry(index).kind
    if page.has_capital(index) and not page.opens_sentence(index):
        return EVERYDAY if kind == "word" and len(page.key(index)) > 1 and page.written(index).isupper() else CAPITAL
    if page.is_small(index) or kind == "word" or (kind == "unknown" and page.in_small_letters[page.key(index)] > 1):
        return EVERYDAY
    if page.has_capital(index):
        return FIRST_IN_SENTENCE
    return UNLISTED if page.lists.knows_words else CASELESS


def mark_entities(marked: MarkedText, entities: Iterable[Span], types: HiddenTypes, reason: str) -> None:
    """Mark the entities of a model, or those that the input came with."""
    page = marked.page
    for span in entities:
        words, label = page.covering(span.start, span.end), types.label(span.label)
        score = 1.0 if span.score is None else span.score
        if label == PERSON:
            marked.spared.difference_update(words)
            names = [index for index in words if not _links_people(page, index)] or words
            why = Reason.EVERYDAY if reason == Reason.MODEL and _is_everyday(page, words) else reason
            marked.mark_entity(range(names[0], names[0] + 1) if names else words, PERSON, why)
            marked.mark_people(names, why)
        elif types.is_spared(span.label):
            marked.spared.update(index for index in words if not marked.labels[index])
        else:
            if label:
                marked.mark_entity(words, label, reason)
            if score >= _SURE_THING:
                marked.things.update(words)


def _links_people(page: Page, index: int) -> bool:
    """Whether this is the "and" or "his neighbour" that a model takes in with a name."""
    plain = page.entry(index).kind == "word" and not page.has_capital(index)
    return plain and ("AND" in page.cues(index) or page.in_role(index))


def _is_everyday(page: Page, words: range) -> bool:
    return all(
        page.entry(index).kind == "word" and page.key(index).isalpha() and "PLACE" not in page.cues(index)
        for index in words
    )
