import pytest

import lowres_ner
from lowres_ner import Document, Span
from lowres_ner.errors import UsageError
from lowres_ner.plugin import EntityType, Lexicon, Schema
from lowres_ner.tagging.hub import is_cached
from lowres_ner.transformer.frozen import general

NO_LABELS = {"train": None, "valid": None}
TIBETAN = "བཀྲ་ཤིས་ལྷ་སར་ཕྱིན།"


@pytest.mark.parametrize("with_text", [False, True])
def test_with_no_labels_the_general_head_tags(with_text, tiny_general, frozen_run, invented, tmp_path):
    text = [Document(own.text) for own in invented(40, 5)] if with_text else ()
    result = frozen_run(tmp_path / "run", "transfer", text=text, **NO_LABELS)
    manifest = lowres_ner.describe(result)
    assert manifest.label_schema.labels == ["PER", "LOC", "ORG", "DATE"]
    assert result.metrics["test"]["f1"] > 0.7
    assert ("self_training_words" in result.metrics["training"]) == with_text
    assert "Share alike." in (result.folder / "model" / "README.md").read_text()


def test_the_users_types_start_from_those_that_they_resemble(tiny_general, frozen_run, invented, tmp_path):
    labels = {"PER": "WHO", "LOC": "GPE"}
    train = [*invented(8, 0, labels), Document("the rain is long", [Span(4, 8, "WEATHER")])]
    parts = {"train": train, "valid": invented(5, 1, labels), "test": invented(20, 2, labels)}
    result = frozen_run(tmp_path / "run", "transfer", {"options.epochs": 1}, **parts)
    assert result.metrics["training"]["starts_from"] == {"GPE": "LOC", "WEATHER": None, "WHO": "PER"}
    assert result.metrics["test"]["f1"] > 0.7


@pytest.mark.parametrize(
    ("recipe", "arguments", "message"),
    [
        ("frozen", NO_LABELS, "needs labelled sentences"),
        ("transfer", {"kind": "wordpiece"}, "no general head.*--recipe frozen"),
        ("transfer", NO_LABELS | {"names": Lexicon({"PER": ["Ana"]})}, "learned from labelled"),
        ("transfer", NO_LABELS | {"test": None, "schema": Schema("own", [EntityType("TOOL")])}, "not TOOL"),
        ("transfer", NO_LABELS | {"test": None, "lang": "bo"}, "does not know Tibetan.*Vocabulary expansion"),
        ("transfer", NO_LABELS | {"test": None, "lang": "sat"}, "does not know Santali"),
    ],
)
def test_what_cannot_work_is_refused_before_a_run(recipe, arguments, message, tiny_general, frozen_run, tmp_path):
    with pytest.raises(UsageError, match=message):
        frozen_run(tmp_path / "run", recipe, **arguments)
    assert not (tmp_path / "run").exists()


def test_with_labels_an_unknown_script_gets_a_warning(frozen_run, tmp_path, caplog):
    train = [Document(TIBETAN * count, [Span(0, 7, "PER")]) for count in range(1, 4)]
    frozen_run(tmp_path / "run", lang="bo", settings={"options.epochs": 1}, train=train, valid=None, test=None)
    assert "does not know Tibetan" in caplog.text


def test_a_language_that_the_encoder_did_not_learn_gets_a_warning(tiny_general, frozen_run, tmp_path, caplog):
    frozen_run(tmp_path / "en", "transfer", {"options.epochs": 1})
    assert "not pretrained" not in caplog.text
    frozen_run(tmp_path / "yo", "transfer", {"options.epochs": 1}, lang="yo")
    assert "not pretrained on Yoruba" in caplog.text


def test_the_shipped_heads_are_small_and_know_no_spelling():
    assert 0 < sum(path.stat().st_size for path in general.FOLDER.glob("*.safetensors")) < 5_000_000
    for head in general.general_heads():
        assert "features.weight" not in head.arrays
        assert "CC BY-SA" in head.about["terms"]
        pooled = head.statistics("xx", "Latn").mean
        for language, script in [("ug", "Arab"), ("kk", "Cyrl"), ("mn", "Cyrl")]:
            assert (head.statistics(language, script).mean != pooled).any()


@pytest.mark.skipif(not is_cached("FacebookAI/xlm-roberta-base"), reason="XLM-R is not in the Hugging Face cache")
def test_the_shipped_head_tags_uyghur_in_any_script_with_no_labels(tmp_path):
    tagger = lowres_ner.load(lowres_ner.run("ug", recipe="transfer", out=tmp_path / "run"))
    for text in ("ئەركىن تۇرسۇن 2018-يىلى قەشقەرگە باردى.", "Erkin Tursun 2018-yili Qeshqerge bardi."):
        assert [span.label for span in tagger(text).entities] == ["PER", "DATE", "LOC"]
