"""What users have stored keeps working. `scripts/store_models.py` wrote the folders, and they are never edited."""

import json
import runpy
import shutil
import tomllib
from pathlib import Path

import pytest

import lowres_ner
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import flatten
from lowres_ner.tagging.manifest import FORMAT_VERSION

HERE = Path(__file__).parent
CELL = "benchmark/cells/corpus-crf-seed0-640a7ffda5"
write_binaries = runpy.run_path(str(HERE / "arrays.py"))["write_binaries"]


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    write_binaries(folder := shutil.copytree(HERE / "format-1", tmp_path / "stored"))
    monkeypatch.chdir(folder)


def assert_recorded(folder, kind):
    recorded = json.loads(Path("entities.json").read_bytes())
    found = [span for document in lowres_ner.load(folder).pipe(recorded["texts"]) for span in document.entities]
    wanted = [span for spans in recorded[kind] for span in spans]
    assert wanted and [[span.start, span.end, span.label] for span in found] == [span[:3] for span in wanted]
    assert [span.score for span in found] == pytest.approx([span[3] for span in wanted], abs=0.01)


def test_the_format_that_this_release_writes_is_stored():
    assert (HERE / f"format-{FORMAT_VERSION}").is_dir(), "Run scripts/store_models.py."


@pytest.mark.parametrize("kind", ["transformer", "export", "crf", "bilstm", "bilstm-cnn-crf"])
def test_a_stored_model_gives_its_recorded_entities(kind):
    assert_recorded(CELL if kind == "crf" else kind, kind)


@pytest.fixture(params=range(2, FORMAT_VERSION + 1))
def later_format(request, tmp_path, monkeypatch):
    write_binaries(folder := shutil.copytree(HERE / f"format-{request.param}", tmp_path / "later"))
    monkeypatch.chdir(folder)


@pytest.mark.parametrize("kind", ["ensemble", "export", "student", "letter-rules"])
def test_a_stored_model_of_a_later_format_gives_its_recorded_entities(kind, later_format):
    assert_recorded(kind, kind)


def test_a_stored_frozen_encoder_gives_the_entities_that_it_was_sure_of(later_format):
    """Its made-up weights magnify int8's rounding, which differs between CPUs, so near calls are not compared."""
    recorded = json.loads(Path("entities.json").read_bytes())
    for document, spans in zip(lowres_ner.load("frozen").pipe(recorded["texts"]), recorded["frozen"], strict=True):
        found = {(span.start, span.end, span.label): span.score for span in document.entities}
        assert found.keys() >= {tuple(span[:3]) for span in spans if span[3] > 0.9} != set()
        assert {span for span, score in found.items() if score > 0.9} <= {tuple(span[:3]) for span in spans}


def test_a_stored_unfinished_run_of_a_later_format_goes_on_with_the_model_that_it_had_trained(later_format):
    trained = Path("interrupted/unfinished/model/crf.safetensors").read_bytes()
    lowres_ner.run("ug", data="corpus.jsonl", recipe="crf", out="interrupted")
    assert Path("interrupted/model/crf.safetensors").read_bytes() == trained
    assert resolve_recipe("ensemble.toml").ensemble.members == ("crf", "bilstm-cnn-crf")


def test_a_stored_transformer_can_be_exported():
    assert_recorded(lowres_ner.export("transformer", "small"), "transformer")


def test_a_stored_recipe_trains_on_from_a_stored_model(cli):
    arguments = ("--lang", "ug", "--data", "corpus.jsonl", "--encoder", "transformer", "--out", "again")
    assert cli("run", "--recipe", "transformer.toml", *arguments).exit_code == 0
    before, after = (
        flatten(tomllib.loads(Path(name).read_text())) for name in ("transformer.toml", "again/recipe.toml")
    )
    settled = {key for key in before.keys() & after.keys() if before[key] not in (after[key], "auto")}
    assert settled == {"encoder", "vocab.size"}
    assert after["ensemble.members"] == []


def test_a_stored_cell_is_finished_and_fills_its_row():
    (row,) = lowres_ner.benchmark("grid.toml", "benchmark", tables_only=True)["rows"]
    assert (row["status"], row["reference"], row["f1"]) == ("finished", "crf", 1)


def test_a_stored_unfinished_run_goes_on_with_the_model_that_it_had_trained():
    lowres_ner.run("ug", data="corpus.jsonl", recipe="crf", out="interrupted")
    assert Path("interrupted/model/crf.safetensors").read_bytes() == Path(CELL, "model/crf.safetensors").read_bytes()


def test_a_stored_unfinished_run_is_not_continued_by_another_command():
    with pytest.raises(UsageError, match=r"differs in: options\.l1"):
        lowres_ner.run("ug", data="corpus.jsonl", recipe="crf", settings={"options.l1": 0.5}, out="interrupted")


def test_a_stored_baseline_that_may_spell_names_is_not_exported():
    with pytest.raises(DataError, match="names can be read out"):
        lowres_ner.export(CELL, "small")
    assert not Path("small").exists()
