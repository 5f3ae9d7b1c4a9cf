"""Reading a model's scores for recall: a word is hidden even if it is less than likely to be a name."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from lowres_ner.plugin import Schema
from lowres_ner.redaction.sheet import Sheet
from lowres_ner.tagging.tagger import Analysis

# The probability from which a word is hidden as a person, hidden as another type, or doubtful.
_PERSON, _OTHER, _DOUBT = 0.1, 0.5, 0.05
# The same for a place of only everyday words, such as "the market".
_PLAIN_PLACE = 0.9


def mark_by_model(sheet: Sheet, analysis: Analysis, schema: Schema, types: Sequence[str]) -> None:
    """Mark the model's entities of these types, and the words that it gives enough weight."""
    by_type = analysis.probabilities[:, 1::2] + analysis.probabilities[:, 2::2]
    for person, threshold in ((False, _OTHER), (True, _PERSON)):
        labels = [label for label in types if schema[label].person == person]
        if not labels:
            continue
        weights = by_type[:, [schema.labels.index(label) for label in labels]]
        totals = weights.sum(axis=1)
        for index in np.flatnonzero(totals >= _DOUBT).tolist():
            # On weak evidence alone, a role word or a comma beside a name is not part of it.
            if person and sheet.entries[index].kind == "word":
                continue
            if totals[index] >= threshold:
                sheet.labels[index] = labels[weights[index].argmax()]
            elif sheet.entries[index].kind != "word":
                sheet.doubts.add(index)

    for span in analysis.document.entities:
        words = range(bisect_right(sheet.words.ends, span.start), bisect_left(sheet.words.starts, span.end))
        kind = schema[span.label]
        unsure_place = kind.place and (span.score or 0) < _PLAIN_PLACE
        if span.label in types and (kind.person or unsure_place) and _is_everyday(sheet, words):
            sheet.doubts.update(words)
            sheet.labels[words.start : words.stop] = [""] * len(words)
        elif span.label in types:
            sheet.begins.add(words.start)
            sheet.labels[words.start : words.stop] = [span.label] * len(words)
        elif kind.person:
            sheet.spared.update(words)


def _is_everyday(sheet: Sheet, words: range) -> bool:
    """Whether the language knows every word to be no name. Models take unfamiliar headings for names."""
    return not sheet.follows_role(words.start) and all(
        entry.kind == "word" and entry.key.isalpha() and entry.cues.isdisjoint(("title", "place"))
        for entry in sheet.entries[words.start : words.stop]
    )
