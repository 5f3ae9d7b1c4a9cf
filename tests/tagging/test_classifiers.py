"""Token classifiers that were not trained here."""

import numpy as np
import pytest

import lowres_ner
from lowres_ner.errors import DataError, EncoderUnavailable, UsageError
from lowres_ner.plugin import Splits
from lowres_ner.tagging.hub import hub_id
from lowres_ner.text import Document, Span
from lowres_ner.transformer.classifiers import AsIob2
from lowres_ner.transformer.encoder import iob2_tag

REAL = "dslim/bert-base-NER"
TEXT = "Dolma Tsering flew from Lhasa to Kampala, where she joined Unicef."


@pytest.fixture(scope="module")
def real():
    try:
        return lowres_ner.load(REAL, "en")
    except EncoderUnavailable:
        pytest.skip(f"{REAL} cannot be downloaded")


def test_a_hub_classifier_tags_whole_words_by_our_offsets(real):
    found = [(span.text, span.label) for span in real(TEXT).entities]
    assert found == [("Dolma Tsering", "PER"), ("Lhasa", "LOC"), ("Kampala", "LOC"), ("Unicef", "ORG")]
    assert real.schema["PER"].person
    with pytest.raises(UsageError, match="Give --lang"):
        lowres_ner.load(REAL)


def test_as_an_encoder_its_head_is_kept_and_the_run_says_for_which_types(real, tmp_path, caplog):
    caplog.set_level("INFO", "lowres_ner")
    records = [Document(f"Pema paid {cost} yuan.", [Span(0, 4, "PER"), Span(10, 16, "SUM")]) for cost in range(3)]
    settings = {
        "train.epochs": 0,
        "export.int8": False,
        "vocab.mode": "none",
        "ensemble.members": [],
        "baseline": False,
    }
    run = lowres_ner.run("en", REAL, data=Splits(records, [], []), settings=settings, out=tmp_path)
    assert "It is kept for PER; starts anew for SUM; is dropped for MISC, ORG, LOC" in caplog.text
    assert Span(0, 13, "PER") in lowres_ner.load(run)(TEXT).entities


def test_as_a_teacher_it_teaches_types_that_the_labels_lack(real, tmp_path):
    places = ("Lhasa", "Kampala", "Paris", "Almaty")
    records = [Document(f"Pema flew to {place}.", [Span(0, 4, "PER")], types=frozenset({"PER"})) for place in places]
    settings = {"options.epochs": 30, "options.hidden": 16, "options.learning_rate": 0.02, "baseline": False}
    student = lowres_ner.distill(real, Splits(records, [], []), tmp_path, settings=settings)
    assert [span.label for span in lowres_ner.load(student)("Pema flew to Paris.").entities] == ["PER", "LOC"]


@pytest.mark.parametrize(
    ("label", "tag"),
    [("S-PER", "B-PER"), ("E-PER", "I-PER"), ("L_LOC", "I-LOC"), ("U-LOC", "B-LOC"), ("LOC", "I-LOC"), ("[PAD]", "O")],
)
def test_every_tag_scheme_is_read(label, tag):
    assert iob2_tag(label) == tag


def test_an_inside_tag_that_continues_nothing_opens_an_entity():
    scorer = AsIob2(lambda _: [9 * np.eye(3, dtype="f")[[0, 2, 2]]], np.eye(3, dtype="f"))
    assert scorer([["a", "b", "c"]])[0].argmax(axis=1).tolist() == [0, 1, 2]


def test_a_mistyped_path_is_never_taken_for_a_hub_id(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cases").mkdir()
    assert [hub_id(name) for name in ("runs/ug", "cases/erkin", "./a/b", "a/b/c", "ug", "a/b")] == [None] * 5 + ["a/b"]
    with pytest.raises(DataError, match="no such folder"):
        lowres_ner.load("runs/ug")
