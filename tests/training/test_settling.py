import json
import shutil

import pytest

from lowres_ner.encoding.examples import Example
from lowres_ner.errors import UsageError
from lowres_ner.plugin import Corpus, EntityType, Schema, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.recipe import TrainSettings
from lowres_ner.text import Document
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.training import settling
from lowres_ner.transformer.training.loop import Trainer


@pytest.fixture(scope="module")
def encoder(tiny_encoders):
    return Pretrained(str(tiny_encoders["wordpiece"]))


def settled(encoder, text, settings):
    schema = Schema("s", [EntityType.named("PER")])
    corpus = Corpus(registry.languages["und"], "Latn", schema, [Document(text)] * 20, [], [], None)
    return settling.settle_recipe(corpus, resolve_recipe("full", settings, encoder=encoder.name))


@pytest.mark.parametrize(
    ("preset", "words", "layers", "epochs"),
    [
        ("full", 3000, 12, 20),
        ("full", 26_000, 12, 8),
        ("full", 110_000, 12, 6),
        ("full", 110_000, 4, 3),
        ("default", 110_000, 8, 3),
        ("full", 600_000, 12, 2),
    ],
)
def test_epochs_follow_the_corpus_the_depth_and_the_ensemble(preset, words, layers, epochs):
    corpus = [Example(["a"] * 50, ["O"] * 50)] * (words // 50)
    assert (
        settling.resolve_schedule(
            resolve_recipe(preset, {"train.frozen_layers": 0}), corpus, [52], layers, 510
        ).train.epochs
        == epochs
    )


@pytest.mark.parametrize(
    ("filler", "settings", "merged"), [(0, {}, True), (40, {}, False), (40, {"vocab.min_count": 8}, True)]
)
def test_an_encoder_that_knows_the_words_gets_merged_pieces_only_if_they_save_much(filler, settings, merged, encoder):
    recipe = settled(encoder, "bzqxk" + " a" * filler, settings)
    assert (recipe.vocab.size > 0) == merged and settling.is_settled(recipe)


@pytest.mark.parametrize(
    ("filler", "settings", "layers"),
    [
        (0, {}, (4, 0)),
        (40, {}, (8, 4)),
        (0, {"vocab.mode": "none"}, (8, 4)),
        (0, {"model.layers": 9}, (9, 0)),
        (40, {"model.layers": 2}, (2, 1)),
        (40, {"model.layers": "all", "train.frozen_layers": 10}, (12, 10)),
    ],
)
def test_merged_pieces_mean_fewer_layers_and_none_frozen(filler, settings, layers, encoder, tmp_path):
    shutil.copytree(encoder.name, tmp_path, dirs_exist_ok=True)
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"num_hidden_layers": 12}))
    automatic = dict.fromkeys(("model.layers", "train.frozen_layers"), "auto")
    recipe = settled(Pretrained(str(tmp_path)), "bzqxk" + " a" * filler, automatic | settings)
    assert (recipe.model.layers, recipe.train.frozen_layers) == layers


def test_a_budget_takes_epochs_and_layers_away_and_one_too_small_is_refused(encoder, monkeypatch):
    # A layer takes a minute for an epoch of these 20 records of 3 pieces.
    monkeypatch.setattr(settling, "training_seconds", lambda config, precision, layers, pieces: layers * pieces)
    assert settled(encoder, "a", {"train.minutes": 100}).train.epochs == 20
    assert settled(encoder, "a", {"train.minutes": 7}).train.epochs == 3
    with pytest.raises(UsageError, match=r"needs about 20\.0 minutes"):
        settled(encoder, "a", {"train.minutes": 7, "train.epochs": 10})


def test_layerwise_rates_rise_with_the_layers(encoder):
    model = encoder.classifier(["O"])
    trainer = Trainer(model, TrainSettings(layerwise=True), rate=1.0, seed=0)
    scales = {id(weight): group["scale"] for group in trainer.optimizer.param_groups for weight in group["params"]}
    first, *_, last = (layer.output.dense.weight for layer in model.bert.encoder.layer)
    assert [scales[id(weight)] for weight in (first, last, model.classifier.weight)] == pytest.approx([0.432, 2, 2])
