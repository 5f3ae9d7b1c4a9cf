import pytest

import lowres_ner
from lowres_ner.errors import UsageError
from lowres_ner.tagging.encoder_folder import load_windower


@pytest.mark.parametrize("kind", ["wordpiece", "unigram"])
def test_an_export_drops_foreign_pieces_but_no_character(kind, quick_run, small_corpus, tmp_path):
    run = quick_run(tmp_path / "run", kind)
    small = lowres_ner.export(run, tmp_path / "small")
    names = {file.name for file in small.glob("[!.]*")}
    assert names == {"README.md", "config.json", "lowres_ner.json", "model.onnx", "tokenizer.json"}
    whole, trimmed = load_windower(run.folder / "model").pieces, load_windower(small).pieces
    assert len(trimmed.word("the")) > len(whole.word("the"))
    assert trimmed.unknown not in trimmed.word("the")
    documents = list(lowres_ner.read(small_corpus))
    assert list(lowres_ner.load(small).pipe(documents)) == list(lowres_ner.load(run).pipe(documents))
    assert not lowres_ner.load(small).manifest.text_hashes
    assert f"{100 * run.metrics['test']['f1']:.1f}" in (small / "README.md").read_text("utf-8")


def test_force_never_replaces_a_folder_of_other_things(trained, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(UsageError, match="would be lost"):
        lowres_ner.export(trained, tmp_path, force=True)


def test_an_encoders_settings_ask_for_a_student_with_fewer_layers(cli, trained, small_corpus, tmp_path):
    settings = ("--set", "train.epochs=2", "--set", "train.rate=0.01", "--set", "baseline=false")
    result = cli("distill", "--model", trained.folder, "--data", small_corpus, *settings, "--out", tmp_path)
    assert result.exit_code == 0
    assert '"num_hidden_layers": 1' in (tmp_path / "model" / "config.json").read_text()
    student, teacher = lowres_ner.load(tmp_path), lowres_ner.load(trained)
    assert student.manifest.data_hashes == teacher.manifest.data_hashes
    assert student.manifest.scores["test"]["f1"] > teacher.manifest.scores["test"]["f1"] - 0.15


def test_the_usual_student_is_a_small_network_that_learns_the_teachers_scores(small_corpus, tmp_path):
    teacher = lowres_ner.run("ug", data=small_corpus, recipe="crf", out=tmp_path / "teacher")
    settings = {"options.epochs": 6, "options.hidden": 32, "options.learning_rate": 0.02, "distill.augment": 0}
    student = lowres_ner.distill(lowres_ner.load(teacher), small_corpus, tmp_path / "student", settings=settings)
    assert student.metrics["method"] == "bilstm-cnn" and student.metrics["size_bytes"] < 1e6
    assert student.metrics["test"]["f1"] > teacher.metrics["test"]["f1"] - 0.2
