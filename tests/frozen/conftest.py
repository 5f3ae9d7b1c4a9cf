import random
from dataclasses import replace

import numpy as np
import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.testing.general import tiny_general_head
from lowres_ner.transformer.frozen import general

PEOPLE = ["Zuvqa", "Xojwin", "Qyzbek", "Wujax", "Vexqo"]
PLACES = ["Altona", "Belmar", "Dorset", "Elmira", "Merton"]
FRAMES = [
    "{PER} went to {LOC} .",
    "in {LOC} the rain met {PER} .",
    "the road to {LOC} is long .",
    "ask {PER} about it .",
]


def sentences(count, seed=0, labels=None):
    """Invented sentences. `labels` renames the types, and leaves out those that it lacks."""
    rng, found = random.Random(seed), []
    labels = labels or {"PER": "PER", "LOC": "LOC"}
    for number in range(count):
        text, spans = f"{seed}{number} ", []
        for word in rng.choice(FRAMES).split():
            if (kind := word.strip("{}")) != word:
                word = rng.choice(PEOPLE if kind == "PER" else PLACES)
                spans += [Span(len(text), len(text) + len(word), labels[kind])] if kind in labels else []
            text += word + " "
        found.append(Document(text.strip(), spans))
    return found


@pytest.fixture(scope="session")
def invented():
    return sentences


@pytest.fixture(scope="package", autouse=True)
def cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LOWRES_NER_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
        yield folder


@pytest.fixture(scope="package")
def frozen_run(tiny_encoders, cache):
    def run(out, recipe="frozen", settings=(), kind="unigram", lang="en", **arguments):
        quick = {"options.epochs": 15, "options.rate": 0.005, "baseline": False} | dict(settings)
        given = {"train": sentences(60), "valid": sentences(10, 1), "test": sentences(20, 2)} | arguments
        return lowres_ner.run(lang, tiny_encoders[kind], recipe=recipe, settings=quick, out=out, **given)

    return run


@pytest.fixture(scope="package")
def frozen_model(frozen_run, tmp_path_factory):
    return frozen_run(tmp_path_factory.mktemp("frozen") / "run")


@pytest.fixture
def tiny_general(frozen_model, tiny_encoders, monkeypatch):
    """Stands in for the shipped heads: the tiny encoder's own, which knows people and places."""
    tagger, head = lowres_ner.load(frozen_model), tiny_general_head(tiny_encoders["unigram"])
    arrays = dict(tagger.scorer.head.arrays)
    rows = [tagger.tags.index(tag) if tag in tagger.tags else 0 for tag in general.GENERAL_TAGS.names]
    unknown = np.array([not row and number > 0 for number, row in enumerate(rows)])
    arrays |= {"output.weight": arrays["output.weight"][rows], "output.bias": arrays["output.bias"][rows] - 9 * unknown}
    arrays |= {"mean.pooled": arrays["mean"], "deviation.pooled": arrays["deviation"]}
    trained = replace(head, arrays={name: arrays[name] for name in head.arrays})
    monkeypatch.setattr(general, "general_heads", lambda: [trained])
