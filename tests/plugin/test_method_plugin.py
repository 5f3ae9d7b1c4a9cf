"""A stranger's method, with its own first and last steps, needs no change to the engine."""

import pytest

import lowres_ner
from lowres_ner.errors import UsageError

PLUGIN = """
import json
from collections import Counter

import numpy as np

import lowres_ner
from lowres_ner.errors import UsageError
from lowres_ner.plugin import FinishRecord, Method, Preset, TrainingRecord, hookimpl


def prepare(corpus, recipe):
    if recipe.options["least"] < 0:
        raise UsageError("options.least is negative.")
    return recipe.updated({"options.least": recipe.options["least"] or 1 + len(corpus.train) // 1000})


def train(corpus, recipe, out):
    examples = lowres_ner.training_examples(corpus)
    pairs = Counter(pair for own in examples for pair in zip(own.forms, corpus.tag_set.numbers(own.tags)))
    table = {word: tag for (word, tag), count in reversed(pairs.most_common()) if count >= recipe.options["least"]}
    (out / "table.json").write_text(json.dumps([len(corpus.tags), table]))
    return TrainingRecord()


def finish(corpus, recipe, out):
    size, table = json.loads((out / "table.json").read_text())
    (out / "table.json").write_text(json.dumps([size, kept := {word: tag for word, tag in table.items() if tag}]))
    return FinishRecord({"entries": len(kept)})


def load(folder):
    size, table = json.loads((folder / "table.json").read_text())
    return lambda passages: [9 * np.eye(size, dtype="f")[[table.get(word, 0) for word in own]] for own in passages]


@hookimpl
def lowres_ner_methods():
    return [Method("lookup", train, load, {"least": 0}, prepare=prepare, finish=finish)]


@hookimpl
def lowres_ner_recipes():
    return [Preset("lookup", "Each word's commonest tag.", {"method": "lookup"})]
"""


@pytest.fixture
def lookup(install, tmp_path):
    (folder := tmp_path / "plugin").mkdir()
    (folder / "lookup_plugin.py").write_text(PLUGIN)
    (folder / "pyproject.toml").write_text(
        '[project]\nname = "lookup"\nentry-points.lowres_ner.own = "lookup_plugin"\n'
    )
    install(folder)


def test_prepare_settles_the_recipe_and_finish_changes_the_sealed_model(lookup, small_corpus, tmp_path):
    run = lowres_ner.run("ug", data=small_corpus, recipe="lookup", settings={"baseline": False}, out=tmp_path / "run")
    assert run.metrics["recipe"]["options"] == {"least": 1}
    assert run.metrics["entries"] > 20 and run.metrics["test"]["f1"] > 0.2
    assert lowres_ner.load(run)(next(lowres_ner.read(small_corpus)).text).entities
    with pytest.raises(UsageError, match="cannot be exported"):
        lowres_ner.export(run, tmp_path / "small")


def test_prepare_can_refuse_before_anything_is_written(lookup, small_corpus, tmp_path):
    with pytest.raises(UsageError, match="negative"):
        lowres_ner.run("ug", data=small_corpus, recipe="lookup", settings={"options.least": -1}, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_it_can_be_a_member_of_an_ensemble(lookup, small_corpus, tmp_path):
    settings = {"ensemble.members": ["lookup"], "options.iterations": 1}
    run = lowres_ner.run("ug", data=small_corpus, recipe="crf", settings=settings, out=tmp_path / "run")
    assert [member.method for member in lowres_ner.load(run).manifest.members] == ["lookup"]
