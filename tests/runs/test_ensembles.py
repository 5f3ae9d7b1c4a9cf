import json
import pickle
import subprocess
import sys

import numpy as np
import pytest

import lowres_ner
from lowres_ner.encoding.examples import Example
from lowres_ner.errors import DataError, EncoderUnavailable
from lowres_ner.plugin import EntityType, Schema, registry
from lowres_ner.tagging.ensemble import LEAST_FIRST_WEIGHT, Ensemble, fit_weights
from lowres_ner.tagging.validation import Validator
from lowres_ner.text import Document, Span, TagSet

WITHOUT_TORCH = """
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
import lowres_ner
print([len(lowres_ner.load(folder)(sys.argv[1]).entities) for folder in sys.argv[2:]])
"""


@pytest.fixture(scope="module")
def ensemble(quick_run, tmp_path_factory):
    """Fixed weights keep every member, whichever happen to help."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lowres_ner.runs.assembling.fit_weights", lambda *_: [0.2, 0.5, 0.3])
        settings = {"ensemble.members": ["crf", "bilstm"], "baseline": True}
        return quick_run(tmp_path_factory.mktemp("ensemble"), settings=settings)


def member(chances):
    rows = np.log(np.array([[1 - chance, chance, 1e-9] for chance in chances], np.float32))
    return lambda passages: [rows]


@pytest.mark.parametrize(
    ("members", "kept"),
    [
        ([[0.9] * 60, [0.2] * 60], [True, False]),
        ([[0.9, 0.1] * 30, [0.1, 0.9] * 30, [0.2] * 60], [True, True, False]),
        ([[0.01] * 60, [0.9] * 60], [True, True]),
    ],
)
def test_members_that_drag_are_left_out_but_never_the_first(members, kept):
    weights = fit_weights(list(map(member, members)), [Example(["w"] * 60, ["B-PER"] * 60)], TagSet(["PER"]))
    assert [weight > 0 for weight in weights] == kept
    assert sum(weights) == pytest.approx(1, abs=0.01) and weights[0] >= 0.9 * LEAST_FIRST_WEIGHT


@pytest.mark.parametrize(("geometric", "chance"), [(False, 0.7), (True, 0.75)])
def test_the_members_probabilities_are_joined_by_one_of_two_means(geometric, chance):
    (scores,) = Ensemble([member([0.9]), member([0.5])], geometric=geometric)([["w"]])
    assert np.exp(scores[0, 1]) == pytest.approx(chance, abs=1e-4)


def test_a_cautious_tagger_stays_so_in_another_process(ensemble):
    tagger = lowres_ner.load(ensemble)
    assert not pickle.loads(pickle.dumps(tagger.cautious())).scorer.geometric and tagger.scorer.geometric


@pytest.mark.parametrize(("records", "wrong", "threshold"), [(100, 0.45, 0.5), (100, 0.2, 0.0), (99, 0.45, 0.0)])
def test_the_threshold_is_the_lowest_that_is_best_on_enough_validation_entities(records, wrong, threshold):
    rows = np.log(
        np.array([[0.1, 0.9, 0, 0, 0], [0.3 if wrong > 0.4 else 0.6, wrong, 0, 0.25 if wrong > 0.4 else 0.2, 0]]) + 1e-9
    )
    schema = Schema("s", [EntityType("PER"), EntityType("LOC")])
    validator = Validator(registry.languages["und"], "Latn", schema, [Document("a b", [Span(0, 1, "PER")])] * records)
    assert validator.validate(lambda passages: [rows] * len(passages))[1] == threshold


def test_a_loaded_ensemble_gives_its_runs_score_and_shows_the_encoder_alone(ensemble, trained):
    tagger, (encoder, crf, _) = lowres_ner.load(ensemble), ensemble.metrics["members"]
    predicted = list(lowres_ner.read(ensemble.folder / "test.predictions.jsonl"))
    assert [own.entities for own in tagger.pipe(predicted)] == [own.entities for own in predicted]
    assert encoder["test_f1"] == trained.metrics["test"]["f1"] != ensemble.metrics["test"]["f1"]
    assert ensemble.metrics["baseline"]["test_f1"] == crf["test_f1"]
    assert f"{100 * encoder['test_f1']:.1f}" in (tagger.folder / "README.md").read_text("utf-8")


def test_an_ensemble_and_its_export_tag_without_torch(ensemble, small_corpus, tmp_path):
    text = next(lowres_ner.read(small_corpus)).text
    small = lowres_ner.export(ensemble, tmp_path / "small")
    done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH, text, ensemble.folder, small], capture_output=True)
    assert json.loads(done.stdout or "null") == [len(lowres_ner.load(ensemble)(text).entities)] * 2, done.stderr
    (small / "members/crf/crf.safetensors").write_bytes(b"cut")
    with pytest.raises(DataError, match="has 3 bytes"):
        lowres_ner.load(small)


def test_a_member_whose_encoder_is_missing_is_named_before_any_training(quick_run, tmp_path):
    with pytest.raises(EncoderUnavailable, match=r'member "frozen:nobody/nothing" needs it: in ensemble\.members'):
        quick_run(tmp_path / "run", settings={"ensemble.members": ["crf", "frozen:nobody/nothing"]})
    assert not (tmp_path / "run").exists()


def test_with_folds_the_folds_choose_the_weights(small_corpus, tmp_path, monkeypatch):
    verdicts = iter([[0.9, 0.1], [0.5, 0.5]])
    monkeypatch.setattr("lowres_ner.runs.assembling.fit_weights", lambda *_: next(verdicts))
    settings = {"ensemble.members": ["crf"], "options.iterations": 5}
    run = lowres_ner.run("ug", data=small_corpus, recipe="crf", settings=settings, folds=2, out=tmp_path)
    assert [own.weight for own in lowres_ner.describe(run).members] == [0.3]
