import contextlib
import re
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

import lowres_ner
from lowres_ner.errors import UsageError
from lowres_ner.files import RECEIPT, locked
from lowres_ner.tagging.encoder_folder import load_windower
from lowres_ner.transformer.training.loop import Trainer

TABLE = "bert.embeddings.word_embeddings.weight"


def weights(run):
    return (run / "model" / "model.safetensors").read_bytes()


def fail_at_step(monkeypatch, fatal):
    step, seen = Trainer.step, []

    def failing(self, batches, number, total):
        if number == fatal:
            raise KeyboardInterrupt
        seen.append(number)
        return step(self, batches, number, total)

    monkeypatch.setattr(Trainer, "step", failing)
    return seen


def test_a_run_learns_and_leaves_its_results(trained):
    names = {path.name for path in trained.folder.iterdir()} - {RECEIPT}
    assert names == {"model", "metrics.json", "recipe.toml", "report.html", "test.predictions.jsonl"}
    assert trained.metrics["test"]["f1"] > 0.5
    assert sum(trained.metrics["data"]["records"].values()) == 100
    assert '"auto"' not in (trained.folder / "recipe.toml").read_text("utf-8")


def test_the_model_folder_holds_no_path_of_the_machine(trained, tiny_encoders):
    for file in (trained.folder / "model").iterdir():
        assert str(tiny_encoders["wordpiece"].parent).encode() not in file.read_bytes(), file


@pytest.mark.parametrize("kind", ["wordpiece", "unigram", "bpe"])
def test_the_cards_snippet_gives_our_ids_and_logits_in_plain_transformers(kind, quick_run, tmp_path):
    folder = quick_run(tmp_path, kind, {"train.epochs": 1, "export.int8": False}).folder / "model"
    names = {"folder": folder}
    exec(re.search(r"```python\n(.*?)```", (folder / "README.md").read_text("utf-8"), re.S)[1], names)
    (window,) = load_windower(folder)(names["words"])
    assert names["inputs"]["input_ids"][0].tolist() == window.ids
    (ours,) = lowres_ner.load(folder).scorer([names["words"]])
    np.testing.assert_allclose(names["logits"][names["firsts"]].detach(), ours, atol=1e-5)


def test_rows_that_training_never_touches_are_saved_as_they_were(trained, tiny_encoders):
    before = load_file(tiny_encoders["wordpiece"] / "model.safetensors")[TABLE.removeprefix("bert.")]
    after = load_file(trained.folder / "model" / "model.safetensors")[TABLE]
    pieces = load_windower(trained.folder / "model").pieces
    assert torch.equal(after[pieces.word("~")], before[pieces.word("~")])
    assert not torch.equal(after[pieces.word(".")], before[pieces.word(".")])


def test_an_interrupted_run_goes_on_to_the_same_weights(trained, quick_run, tmp_path, monkeypatch):
    fatal = int(trained.metrics["history"][1]["step"]) + 3
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        fail_at_step(patch, fatal)
        quick_run(tmp_path, settings={"train.checkpoint_seconds": 0})
    with pytest.raises(UsageError, match=r"differs in: train\.rate"):
        quick_run(tmp_path, settings={"train.rate": 0.02})
    with pytest.raises(lowres_ner.LowresNerError, match="not finished"):
        lowres_ner.load(tmp_path)
    seen = fail_at_step(monkeypatch, None)
    assert quick_run(tmp_path).metrics["history"] == trained.metrics["history"]
    assert seen[0] == fatal
    assert weights(tmp_path) == weights(trained.folder)


def test_frozen_layers_and_the_embeddings_stay_as_they_were(quick_run, tiny_encoders, tmp_path):
    quick_run(tmp_path, settings={"train.epochs": 1, "train.frozen_layers": 1, "vocab.mode": "none"})
    before, after = (load_file(own / "model.safetensors") for own in (tiny_encoders["wordpiece"], tmp_path / "model"))
    kept = {name: torch.equal(own, after[f"bert.{name}"]) for name, own in before.items() if "pooler" not in name}
    assert kept[TABLE.removeprefix("bert.")]
    assert {name.split(".")[2] for name, same in kept.items() if not same} == {"1"}


def test_the_best_epoch_is_kept_not_the_last(quick_run, tmp_path, monkeypatch):
    fit, heads = Trainer.fit, []

    def scripted(self, epochs, folder, validate):
        def peaked():
            heads.append(self.model.classifier.weight.detach().clone())
            return [0.1, 0.9, 0.5][len(heads) - 1]

        return fit(self, epochs, folder, peaked)

    monkeypatch.setattr(Trainer, "fit", scripted)
    quick_run(tmp_path, settings={"train.epochs": 3})
    assert torch.equal(load_file(tmp_path / "model" / "model.safetensors")["classifier.weight"], heads[1])


def test_a_finished_run_is_replaced_only_by_force_and_only_by_a_finished_one(quick_run, tmp_path, monkeypatch):
    quick_run(tmp_path, settings={"train.epochs": 0})
    old = weights(tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="--force"):
        quick_run(tmp_path, settings={"train.epochs": 0})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        fail_at_step(patch, 2)
        quick_run(tmp_path, settings={"train.epochs": 1}, force=True)
    assert weights(tmp_path) == old
    quick_run(tmp_path, settings={"train.epochs": 1}, force=True)
    assert weights(tmp_path) != old
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_two_runs_cannot_share_a_folder(quick_run, tmp_path):
    with locked(tmp_path), pytest.raises(UsageError, match="another run"):
        quick_run(tmp_path)


def test_a_failed_export_loses_nothing(quick_run, tmp_path, monkeypatch):
    monkeypatch.setattr("lowres_ner.transformer.onnx.int8.write_onnx", lambda *_, **__: 1 / 0)
    run = quick_run(tmp_path)
    assert run.metrics["tagging"]["backend"] == "torch"
    assert "ZeroDivisionError" in run.metrics["tagging"]["note"]
    assert run.metrics["test"]["f1"] > 0.5


def test_int8_that_disagrees_with_float_is_not_kept(quick_run, tmp_path, monkeypatch):
    from lowres_ner.transformer.onnx import graph as onnx_graph

    quantised = onnx_graph._quantised
    monkeypatch.setattr(onnx_graph, "_quantised", lambda weights, axis, peak: quantised(weights[::-1], axis, peak))
    assert "agrees with float32" in quick_run(tmp_path).metrics["tagging"]["note"]
    assert not (tmp_path / "model" / "model.onnx").exists()


def test_int8_in_blocks_is_tried_next_and_exported(quick_run, small_corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("lowres_ner.transformer.onnx.graph.SMOOTHING", -8)
    run = quick_run(tmp_path / "run")
    assert run.metrics["tagging"]["backend"] == "onnx-int8-blocks"
    documents = list(lowres_ner.read(small_corpus))
    exported = lowres_ner.load(lowres_ner.export(run, tmp_path / "small"))
    assert list(exported.pipe(documents)) == list(lowres_ner.load(run).pipe(documents))


def test_an_earlier_run_as_encoder_keeps_the_types_that_it_shares(trained, quick_run, small_corpus, tmp_path):
    documents = [
        document.with_entities(span for span in document.entities if span.label == "NT")
        for document in lowres_ner.read(small_corpus)
    ]
    lowres_ner.write(documents, tmp_path / "times.jsonl")
    (tmp_path / "schema.toml").write_text('[[types]]\nname = "NEW"\n[[types]]\nname = "NT"\n')
    settings = {"train.epochs": 0, "vocab.mode": "none"}
    run = quick_run(
        tmp_path / "run",
        encoder=trained.folder,
        data=tmp_path / "times.jsonl",
        schema=tmp_path / "schema.toml",
        settings=settings,
    )
    old, new = (load_file(each.folder / "model" / "model.safetensors")["classifier.weight"] for each in (trained, run))
    assert torch.equal(new[3], old[lowres_ner.load(trained).tags.index("B-NT")])


def test_unlabelled_text_adds_pieces_but_held_out_records_in_it_do_not(trained, quick_run, tmp_path):
    secret = next(lowres_ner.read(trained.folder / "test.predictions.jsonl")).text
    (tmp_path / "text.txt").write_text(
        f"qqzzqq {secret[: len(secret) * 3 // 4]}\n" * 9 + "xxjjxx\n" * 9, encoding="utf-8"
    )
    run = quick_run(tmp_path / "run", text=[tmp_path / "text.txt"], settings={"train.epochs": 0})
    pieces = load_windower(run.folder / "model").pieces
    assert len(pieces.word("xxjjxx")) == 1
    assert len(pieces.word("qqzzqq")) > 1


def test_the_paper_recipe_adds_whole_words_and_saves_their_list(quick_run, tmp_path):
    (tmp_path / "list.txt").write_text("ئۈرۈمچى،\r\nئۈرۈمچى\r\nقەشقەر\r\n", encoding="utf-8-sig")
    settings = {"train.epochs": 1, "vocab.word_list": tmp_path / "list.txt"}
    run = quick_run(tmp_path / "run", recipe="paper", settings=settings)
    assert (run.folder / "model" / "words.txt").read_text("utf-8").split() == ["ئۈرۈمچى", "قەشقەر"]
    assert run.metrics["coverage"]["new_pieces"] == 2


def test_folds_score_every_record_once_and_then_train_on_all(small_corpus, tmp_path):
    metrics = lowres_ner.run("ug", data=small_corpus, recipe="crf", folds=3, out=tmp_path).metrics
    assert len(metrics["folds"]["f1"]) == 3
    assert metrics["data"]["records"]["train"] == 100
    assert metrics["test"] is None
    entities = sum(len(document.entities) for document in lowres_ner.read(small_corpus))
    assert sum(scores["support"] for scores in metrics["valid"]["per_type"].values()) == entities
    assert 0.5 < metrics["valid"]["f1"] < 1
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "on the held-out folds" in page and "validation split" not in page.lower()


def test_folds_warn_of_the_records_that_an_earlier_model_has_seen(trained, quick_run, tmp_path, caplog):
    quick_run(tmp_path, settings={"train.epochs": 0, "export.int8": False}, encoder=trained.folder, folds=2)
    assert f"has seen {100 - trained.metrics['data']['records']['test']} of these records" in caplog.text


def test_a_small_export_is_told_its_script_its_faulty_task_and_how_unsure_its_score_is(cli, tmp_path):
    spans = [lowres_ner.Span(0, 5, "PER")]
    tasks = [lowres_ner.Document(f"Dolma left on day {day}", spans, id=day) for day in range(19)]
    tasks.append(lowres_ner.Document("Dolmas left", spans, id=407))
    lowres_ner.write(tasks, export := tmp_path / "export.json", "label-studio")
    command = ("run", "--data", export, "--recipe", "crf", "--out", tmp_path / "run", "--force")
    told = cli(*command, "--lang", "ug").stderr
    assert "read as Uyghur in the Latn script" in told
    assert 'The record\'s id is "407"' in told and "1 in all" not in told
    assert "few entities were scored (" in told
    told = cli(*command, "--lang", "und", "--folds", 2).stderr
    assert "joined: 20 records" in told and "few entities" not in told and "read as" not in told


def test_the_bare_command_says_what_its_data_is_and_reports_the_crf(cli, tiny_encoders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    alone = ("--set", "ensemble.members=[]", "--set", "export.int8=false")
    result = cli("run", "--lang", "ug", "--encoder", tiny_encoders["wordpiece"], "--set", "train.epochs=0", *alone)
    assert "model-written demonstration data" in result.stderr
    assert "--data bilegalnerd" in result.stderr
    assert "On validation the CRF wins" in result.stderr
    assert result.stderr.index("Expected time") < result.stderr.index("Training on")
    assert "Redaction hides people (NHCS, NHVI)" in result.stderr
    (folder,) = (tmp_path / "runs").iterdir()
    assert lowres_ner.load(folder).manifest.starter


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["--lang", "uyghr"], 2, 'unknown language "uyghr"'),
        (["--recipe", "crf", "--encoder", "mbert"], 2, "takes no encoder"),
        (["--recipe", "crf", "--text", "bad.conll"], 2, "does not use --text"),
        (["--set", "seed=1", "--set", "seed=2"], 2, "two values"),
        (["--device", "gpu"], 2, 'unknown device "gpu"'),
        (["--device", "cuda:99"], 2, "cuda:99 cannot be used"),
        (["--set", 'train.trackers=["tensorbord"]'], 2, 'Did you mean "tensorboard"'),
        (["--lang", "bo"], 2, "no starter corpus"),
        (["--data", "missing.conll"], 1, "missing.conll: there is no such file"),
        (["--data", "empty.conll"], 1, "empty.conll"),
        (["--data", "bad.conll"], 1, "bad.conll:2"),
        (["--encoder", "mbrt"], 2, 'Did you mean "mbert"'),
        (["--encoder", "nobody/nothing"], 1, "could not be downloaded"),
        (["--recipe", "quick"], 2, 'unknown recipe "quick"'),
        (["--set", "train.lr=1"], 2, 'unknown recipe key "train.lr"'),
    ],
)
def test_bad_input_gets_one_error_before_anything_is_written(arguments, code, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    (tmp_path / "empty.conll").touch()
    (tmp_path / "bad.conll").write_text("ئۇ O\nئەركىن B_PER\nكەلدى O\n", encoding="utf-8")
    result = cli("run", *([] if "--lang" in arguments else ["--lang", "ug"]), *arguments)
    assert result.exit_code == code
    assert message in result.stderr
    assert not (tmp_path / "runs").exists()


def test_a_users_own_unfinished_folder_is_never_deleted(quick_run, tmp_path):
    (tmp_path / "unfinished").mkdir()
    (tmp_path / "unfinished" / "labels.txt").write_text("mine")
    with pytest.raises(UsageError, match="would be lost"):
        quick_run(tmp_path, force=True)


@pytest.mark.parametrize("fatal", ["recipe.toml", "metrics.json", ".partial.unfinished"])
def test_a_kill_while_the_results_move_up_loses_none(fatal, small_corpus, tmp_path, monkeypatch):
    move = Path.replace

    def dying(path, target):
        if target == tmp_path / fatal:
            raise KeyboardInterrupt
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", dying)
        lowres_ner.run("ug", data=small_corpus, recipe="crf", out=tmp_path)
    with contextlib.suppress(UsageError):  # After the last move the run counts as finished.
        lowres_ner.run("ug", data=small_corpus, recipe="crf", out=tmp_path)
    assert not (tmp_path / "unfinished").exists()
    assert (tmp_path / "metrics.json").exists() and (tmp_path / "report.html").exists()
    assert lowres_ner.load(tmp_path).manifest.method == "crf"


def test_vocab_never_replaces_a_trained_model(trained, small_corpus):
    with pytest.raises(UsageError, match="holds the input"):
        lowres_ner.expand_vocabulary("ug", trained.folder, data=small_corpus, out=trained.folder / "model", force=True)
