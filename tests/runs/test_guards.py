"""A run loses no one's files, and never scores what an earlier model has seen."""

import json
import stat

import pytest

import lowres_ner
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Preset, Splits, registry
from lowres_ner.runs.folds import with_folds
from lowres_ner.runs.parents import recipe_files
from lowres_ner.runs.preparing import read_job
from lowres_ner.runs.request import Request
from lowres_ner_ug.starter import generate

QUICK = {"options.iterations": 3}
UNTRAINED = {"train.epochs": 0, "export.int8": False}


def crf(data, out, **arguments):
    return lowres_ner.run("ug", data=data, **{"recipe": "crf", "settings": QUICK} | arguments, out=out)


def texts_scored(run):
    return {document.text for document in lowres_ner.read(run.folder / "test.predictions.jsonl")}


def test_force_replaces_no_input_and_nothing_that_the_run_did_not_write(small_corpus, tmp_path):
    crf(small_corpus, tmp_path)
    with pytest.raises(UsageError, match="holds the input"):
        crf(tmp_path / "test.predictions.jsonl", tmp_path, force=True)
    (notes := tmp_path / "model" / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match=r"model/notes\.txt, which would be lost"):
        crf(small_corpus, tmp_path, force=True)
    notes.unlink()
    (tmp_path / "report.html").chmod(0o600)
    crf(small_corpus, tmp_path, force=True)
    assert stat.S_IMODE((tmp_path / "report.html").stat().st_mode) == 0o600


def test_a_run_goes_on_with_its_own_settings_after_a_preset_has_changed(small_corpus, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("lowres_ner.runs.stages.write_results", lambda *_: (_ for _ in ()).throw(KeyboardInterrupt))
        crf(small_corpus, tmp_path)
    assert stat.S_IMODE((tmp_path / "unfinished").stat().st_mode) == 0o700
    changed = Preset("crf", "", {"method": "crf", "options": {"l1": 0.9}})
    monkeypatch.setitem(registry.recipes.claims(), "crf", [("later", changed)])
    assert crf(small_corpus, tmp_path).metrics["recipe"]["options"]["l1"] == 0.1


def test_a_baseline_that_fails_only_warns(quick_run, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("lowres_ner.runs.scores.train_quickly", lambda *_: open(tmp_path / "absent"))  # noqa: PTH123, SIM115
    assert "baseline" not in quick_run(tmp_path, settings=UNTRAINED | {"baseline": True}).metrics
    assert "not compared with a baseline" in caplog.text


@pytest.mark.parametrize("seed", [0, 1])
def test_on_a_grown_corpus_nothing_that_the_earlier_model_learned_is_scored(
    seed, trained, quick_run, small_corpus, tmp_path
):
    learned = {document.text for document in lowres_ner.read(small_corpus)} - texts_scored(trained)
    run = quick_run(tmp_path, encoder=trained.folder, data=generate().train[:200], seed=seed, settings=UNTRAINED)
    assert len(texts_scored(run)) >= 12 and texts_scored(run).isdisjoint(learned)
    before, after = lowres_ner.describe(trained), lowres_ner.describe(run)
    assert len(after.valid_hashes) >= 12 and after.valid_hashes.isdisjoint(before.text_hashes - before.valid_hashes)


def test_a_given_test_part_loses_the_records_that_the_earlier_model_learned(trained, quick_run, small_corpus, tmp_path):
    old, new = list(lowres_ner.read(small_corpus)), generate().train[100:130]
    run = quick_run(tmp_path, encoder=trained.folder, data=Splits(new[:20], new[20:], old), settings=UNTRAINED)
    assert texts_scored(run) == texts_scored(trained) != set()


def test_a_tracker_gets_the_curve(quick_run, tmp_path):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    run = quick_run(tmp_path, settings={"train.epochs": 2, "export.int8": False, "train.trackers": ["tensorboard"]})
    logged = events.EventAccumulator(str(tmp_path / "logs" / "lowres-ner")).Reload().Scalars("valid_f1")
    assert [event.value for event in logged] == pytest.approx([own["valid_f1"] for own in run.metrics["history"]])
    assert "logs" not in json.dumps(lowres_ner.describe(run).files)


def test_a_run_may_be_named_like_its_language_or_encoder(small_corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for force in (False, True):
        crf(small_corpus, "ug", force=force)
    (tmp_path / "mbert").mkdir()
    assert recipe_files(lowres_ner.Recipe(encoder="mbert")) == {}
    assert list(recipe_files(lowres_ner.Recipe(encoder="ug"))) == ["encoder"]


def test_no_fold_learns_its_scored_records_from_a_source(small_corpus):
    records = list(lowres_ner.read(small_corpus))
    _, folds = with_folds(read_job(Request("ug", data=records[:30], source=records, recipe="crf", folds=3)))
    for fold in folds:
        (source,) = fold.splits.sources
        taught = {document.text for document in source.documents}
        assert len(taught) > 60 and taught.isdisjoint(doc.text for doc in (*fold.splits.valid, *fold.splits.test))


def test_there_may_be_as_many_folds_as_records(small_corpus):
    records = list(lowres_ner.read(small_corpus))[:10]
    assert len(with_folds(read_job(Request("ug", data=records, recipe="crf", folds=10)))[1]) == 10


def test_a_data_frame_may_be_any_part():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"tokens": ["Dolma", str(day)], "ner_tags": ["B-PER", "O"]} for day in range(30))
    job = read_job(Request("en", train=frame[:10], valid=frame[10:15], source=frame[15:], recipe="crf"))
    assert [len(job.splits.train), len(job.splits.valid), len(job.splits.sources[0].documents)] == [10, 5, 15]


def test_a_model_with_no_encoder_is_refused_as_an_encoder(small_corpus, tmp_path):
    with pytest.raises(UsageError, match="holds no fine-tuned encoder"):
        lowres_ner.run("ug", crf(small_corpus, tmp_path / "crf"), data=small_corpus, out=tmp_path / "next")


def test_a_stray_record_that_cannot_be_transliterated_stops_no_job(tmp_path):
    records = [lowres_ner.Document(f"Дана {day} күні келді.", [lowres_ner.Span(0, 4, "PER")]) for day in range(30)]
    stray = lowres_ner.Document("Ol qwerty dep jazdy.", [lowres_ner.Span(3, 9, "PER")])
    lowres_ner.write([*records, stray], corpus := tmp_path / "corpus.jsonl")
    run = lowres_ner.run("kk", train=corpus, recipe="crf", settings=QUICK, out=tmp_path / "run")
    assert lowres_ner.evaluate([stray, *records], model=run)["records"] == 31
    with pytest.raises(DataError, match=r'corpus\.jsonl:31: "qwerty"'):
        read_job(Request("kk", train=corpus, script="Cyrl", recipe="crf"))
