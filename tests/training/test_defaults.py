import pytest

from lowres_ner.encoding.examples import Example
from lowres_ner.plugin import Schema, registry
from lowres_ner.tagging.hub import Pretrained
from lowres_ner.training.loop import Trainer
from lowres_ner.training.plan import settle
from lowres_ner.training.recipe import Recipe, TrainSettings, resolve_recipe
from lowres_ner.training.widening import widen


@pytest.fixture(scope="module")
def encoder(tiny_encoders):
    return Pretrained(str(tiny_encoders["wordpiece"]))


@pytest.mark.parametrize(
    ("words", "layers", "epochs"),
    [(3000, 12, 20), (26_000, 12, 8), (110_000, 12, 6), (110_000, 4, 3), (600_000, 12, 2)],
)
def test_epochs_follow_the_corpus_and_the_depth(words, layers, epochs, encoder):
    corpus = [Example(["a"] * 50, ["O"] * 50)] * (words // 50)
    assert settle(Recipe(), corpus, encoder.pieces, layers, 510).epochs == epochs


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
