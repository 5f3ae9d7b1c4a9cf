"""Opinions on records from taggers that never saw them."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from lowres_ner.plugin import Corpus, Language, Schema, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.tagging.manifest import Manifest, text_hash
from lowres_ner.tagging.tagger import Analysis, Tagger
from lowres_ner.text import Document

QUICK_METHOD = "crf"
FOLDS = 3


def train_quickly(documents: Sequence[Document], language: Language, script: str, schema: Schema) -> Tagger:
    """A tagger without the folder, validation and report of a run."""
    method = registry.methods.find(QUICK_METHOD)
    corpus = Corpus(language, script, schema, documents, [], [], lambda scorer: 0.0)
    with tempfile.TemporaryDirectory() as folder:
        method.train(corpus, resolve_recipe(QUICK_METHOD), Path(folder))
        scorer = method.load(Path(folder))
    manifest = Manifest(
        method=QUICK_METHOD,
        language=language.code,
        script=script,
        label_schema=schema,
        normalization_version=language.normalization_version,
    )
    return Tagger(scorer, manifest)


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
