"""A throw-away tagger that trains in seconds, without the folder and the report of a run."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from lowres_ner.errors import LowresNerError
from lowres_ner.plugin import Corpus, Language, Method, Schema, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.tagger import Tagger
from lowres_ner.tagging.validation import Validator
from lowres_ner.text import Document


def quick_method() -> Method | None:
    return next((method for method in registry.methods.values() if method.quick), None)


def quick_recipe(method: Method, seed: int = 0) -> Recipe:
    return resolve_recipe(Recipe(), method=method.name, seed=seed)


def train_quickly(
    documents: Sequence[Document], language: Language, script: str, schema: Schema, seed: int = 0
) -> Tagger:
    if not (method := quick_method()):
        raise LowresNerError("no installed method trains in seconds. Reinstall lowres-ner.")
    corpus = Corpus(language, script, schema, documents, [], [], lambda scorer: 0.0)
    with tempfile.TemporaryDirectory() as folder:
        method.train(corpus, quick_recipe(method, seed), Path(folder))
        return Validator(language, script, schema, []).tagger(method.load(Path(folder)))
