"""Opinions on records from taggers that never saw them."""

from collections.abc import Iterator, Sequence

from lowres_ner.corpus.same_text import text_hash
from lowres_ner.runs.quick import train_quickly
from lowres_ner.tagging.tagger import Analysis, Tagger
from lowres_ner.text import Document

FOLDS = 3


def was_trained_on(tagger: Tagger, records: Sequence[Document]) -> bool:
    """Whether these records are most of what the model learned from, mistakes included."""
    known = tagger.manifest.text_hashes
    if not known or len(records) < FOLDS:
        return False
    return 2 * len(known & {text_hash(tagger.language, tagger.script, r.text) for r in records}) > len(known)


def cross_validated(tagger: Tagger, records: Sequence[Document]) -> Iterator[tuple[int, Analysis]]:
    """Each record's number, and its analysis by a tagger that was trained on the other folds."""
    for fold in range(FOLDS):
        others = [record for number, record in enumerate(records) if number % FOLDS != fold]
        stranger = train_quickly(others, tagger.language, tagger.script, tagger.schema)
        analyses = stranger.analyse(records[fold::FOLDS], any_script=True)
        yield from zip(range(fold, len(records), FOLDS), analyses, strict=True)
