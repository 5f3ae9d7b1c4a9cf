import numpy as np
import pytest

import lowres_ner
from lowres_ner.plugin import Corpus, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.tagging.manifest import Manifest
from lowres_ner.text import tag_names
from lowres_ner_ug.starter import generate


def _manifest(lang, schema, **fields):
    language = registry.languages[lang]
    fields = {"script": language.scripts[0].code if language.scripts else "Latn", "version": "v1", **fields}
    version = language.normalization_version
    return Manifest(method="crf", language=lang, label_schema=schema, normalization_version=version, **fields)


@pytest.fixture(scope="session")
def fake():
    """A tagger that knows only these words, each as a tag or as (tag, probability)."""

    def build(words=None, lang="ug", schema=None, **fields):
        schema = schema or registry.schemas["bilegalnerd" if lang == "ug" else "ug-general"]
        tags = tag_names(schema.labels)

        def row(form):
            known = (words or {}).get(form, "O")
            tag, probability = (known, 0.999) if isinstance(known, str) else known
            weights = np.full(len(tags), 1e-6, np.float32)
            weights[0] += 1 - probability
            weights[tags.index(tag)] += probability
            return np.log(weights)

        def scorer(passages):
            return [np.array([row(form) for form in forms]) for forms in passages]

        return lowres_ner.Tagger(scorer, _manifest(lang, schema, **fields))

    return build


@pytest.fixture(scope="session")
def starter():
    return generate()


@pytest.fixture(scope="session")
def model(tmp_path_factory, starter):
    """The folder of a small real model."""
    folder, schema = tmp_path_factory.mktemp("model"), registry.schemas["bilegalnerd"]
    corpus = Corpus(registry.languages["ug"], "Arab", schema, starter.train[:80], [], [], None)
    registry.methods["crf"].train(corpus, resolve_recipe("crf", {"options.iterations": 25}), folder)
    _manifest("ug", schema).sealed(folder).save(folder)
    return folder
