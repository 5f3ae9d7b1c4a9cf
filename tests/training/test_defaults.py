import pytest

from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import Schema, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import Recipe, TrainSettings
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.training.checkpoints import DEFAULTS_VERSION, defaults_version
from lowres_ner.transformer.training.loop import Trainer
from lowres_ner.transformer.training.plan import settle
from lowres_ner.transformer.vocab.vocabulary import widen


@pytest.fixture(scope="module")
def encoder(tiny_encoders):
    return Pretrained(str(tiny_encoders["wordpiece"]))


@pytest.mark.parametrize(
    ("words", "layers", "epochs"),
    [(3000, 12, 20), (26_000, 12, 8), (110_000, 12, 6), (110_000, 4, 3), (600_000, 12, 2)],
)
def test_epochs_follow_the_corpus_and_the_depth(words, layers, epochs, encoder):
    corpus = [Example(["a"] * 50, ["O"] * 50)] * (words // 50)
    assert settle(Recipe(), corpus, encoder.pieces, layers, 510, DEFAULTS_VERSION).epochs == epochs


def test_a_run_goes_on_under_the_defaults_that_it_began_with(encoder, tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
    assert defaults_version(tmp_path / "new") == DEFAULTS_VERSION
    for name in ("old", "new"):
        (tmp_path / name / "last.pt").touch()
    corpus = [Example(["a"] * 50, ["O"] * 50)] * 2200
    versions = [defaults_version(tmp_path / name) for name in ("old", "new")]
    assert [settle(Recipe(), corpus, encoder.pieces, 12, 510, version).epochs for version in versions] == [3, 6]


@pytest.mark.parametrize(
    ("filler", "settings", "merged"), [(0, {}, True), (40, {}, False), (40, {"vocab.min_count": 8}, True)]
)
def test_an_encoder_that_knows_the_words_gets_merged_pieces_only_if_they_save_much(filler, settings, merged, encoder):
    forms = ["bzqxk"] + ["a"] * filler
    assert len(encoder.pieces.word("bzqxk")) > 2
    corpus = [Example(forms, ["O"] * len(forms))] * 20
    recipe = resolve_recipe("default", settings)
    widened = widen(encoder, corpus, [], registry.languages["und"], "Latn", Schema("", []), recipe)
    assert (len(widened.pieces.word("bzqxk")) == 1) == merged


def test_layerwise_rates_rise_with_the_layers(encoder):
    model = encoder.classifier(["O"])
    trainer = Trainer(model, TrainSettings(layerwise=True), rate=1.0, seed=0)
    scales = {id(weight): group["scale"] for group in trainer.optimizer.param_groups for weight in group["params"]}
    first, *_, last = (layer.output.dense.weight for layer in model.bert.encoder.layer)
    assert [scales[id(weight)] for weight in (first, last, model.classifier.weight)] == pytest.approx([0.432, 2, 2])
