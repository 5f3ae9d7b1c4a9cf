import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from zlib import crc32

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import lowres_ner
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Corpus, EntityType, Schema, Splits, registry
from lowres_ner.plugin.recipes import resolve_recipe
from lowres_ner.text import Document, Span
from lowres_ner_baselines.crf_training import _Trainer
from lowres_ner_baselines.lstm import LstmScorer, make_batch, word_keys
from lowres_ner_baselines.network import Network

METHODS = ["crf", "bilstm", "bilstm-cnn-crf"]
SMALL = {"options.epochs": 3, "options.hidden": 16, "options.learning_rate": 0.02}
PASSAGES = [["Dolma", "went", "to", "Lhasa", "."], ["x"], ["\0", "𞤀" * 500, "to"]]


def sentences(people, places):
    return [
        Document(
            text := f"{person} went to {place}.",
            [Span(0, len(person), "PER"), Span(len(text) - 1 - len(place), len(text) - 1, "LOC")],
        )
        for person, place in product(people, places)
    ]


TRAIN = sentences(["Dolma", "Tashi Nyima", "Pema", "Erkin"], ["Lhasa", "Turpan", "Hotan"])


def train(name, out, validate=lambda scorer: 0.5, valid=TRAIN, records=TRAIN, **settings):
    schema = Schema("s", [EntityType.named(label) for label in ("PER", "LOC", "UNUSED")])
    corpus = Corpus(registry.languages["und"], "Latn", schema, records, valid, (), validate)
    recipe = resolve_recipe(name, ({} if name == "crf" else SMALL) | settings)
    return registry.methods[name].train(corpus, recipe, out)


@pytest.fixture(scope="module", params=METHODS)
def trained(request, tmp_path_factory):
    train(request.param, folder := tmp_path_factory.mktemp("model"), valid=())
    return registry.methods[request.param], folder


def test_it_learns_its_training_text_and_never_favours_an_unused_type(trained):
    method, folder = trained
    scores = method.load(folder)(PASSAGES)
    assert [row.shape for row in scores] == [(5, 7), (1, 7), (3, 7)]
    assert scores[0].argmax(axis=1).tolist() == [1, 0, 0, 3, 0]
    assert all(np.isfinite(row).all() and row.argmax(axis=1).max() < 5 for row in scores)


def test_a_passage_scores_the_same_alone_in_a_batch_and_among_threads(trained):
    method, folder = trained
    scorer = method.load(folder)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda passage: scorer([passage])[0], PASSAGES * 10))
    for one, together in zip(alone, scorer(PASSAGES) * 10, strict=True):
        assert one == pytest.approx(together, abs=1e-4)


def test_no_part_of_a_name_is_stored(trained):
    (file,) = trained[1].iterdir()
    arrays = load_file(file)
    stored = {int(own) & 0xFFFFFFFF for name in ("keys", "common", "known_words") for own in arrays.get(name, ())}

    def found(words):
        parts = {part for word in words for size in range(3, 7) for part in (word[:size], word[-size:])}
        return {part for part in parts if crc32(part.encode()) in stored}

    assert found(["went", "lhasa"]) >= {"went", "lhasa"}
    assert found(["dolma", "tashi", "nyima", "pema", "erkin"]) == set()


def test_a_corpus_that_lacks_a_type_teaches_nothing_about_it(trained, tmp_path):
    people = [
        replace(record, entities=record.entities[:1], types=frozenset({"PER"}))
        for record in sentences(["Gul", "Norbu", "Abel", "Sonam"] * 4, ["Lhasa", "Turpan", "Hotan"])
    ]
    train(trained[0].name, tmp_path, valid=(), records=[*TRAIN, *people])
    assert trained[0].load(tmp_path)(PASSAGES)[0].argmax(axis=1).tolist() == [1, 0, 0, 3, 0]


def test_the_network_scores_the_same_without_torch():
    torch.manual_seed(0)
    known, letters = np.sort(word_keys(["went", "to"])), np.array(sorted(map(ord, "Dalmos")))
    network = Network(known, letters, 4, 3, crf=False).eval()
    expected = network(make_batch(PASSAGES, known, letters)).detach().numpy()
    np.testing.assert_allclose(np.concatenate(LstmScorer(network.arrays())(PASSAGES)), expected, atol=1e-5)


def test_a_crf_finds_real_names_where_its_corpus_masks_them(tmp_path):
    deeds = ("بىر يانفوننى ئوغرىلىغان", "ئۆيگە كىرگەن", "پۇلنى ئالغان", "قېچىپ كەتكەن")
    records = [
        Document(f"{day}-كۈنى {role} ** {deed}.", [Span(at := len(f"{day}-كۈنى {role} "), at + 2, "PER")])
        for day, role, deed in product(range(1, 16), ("جاۋابكار", "گۇماندار"), deeds)
    ]
    tagger = lowres_ner.load(lowres_ner.run("ug", data=Splits(records, [], []), recipe="crf", out=tmp_path))
    assert [span.text for span in tagger("5-كۈنى جاۋابكار ئەركىن تۇرسۇن پۇلنى ئالغان.").entities] == ["ئەركىن تۇرسۇن"]


def test_crfsuite_is_given_an_ascii_path_whatever_the_users_name(tmp_path, monkeypatch):
    (home := tmp_path / "گۈلنار").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(home))
    monkeypatch.chdir(home)
    paths, original = [], _Trainer.train
    monkeypatch.setattr(_Trainer, "train", lambda self, path: paths.append(path) or original(self, path))
    train("crf", tmp_path / "model")
    assert paths and all(map(str.isascii, paths)) and not list(home.iterdir())


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"",
        lambda whole: whole[:40],
        lambda whole: whole[:-5],
        lambda whole: whole.replace(b"weight", b"wright"),
    ],
)
def test_a_damaged_file_gets_a_clear_error(trained, tmp_path, damage):
    method, folder = trained
    (file,) = folder.iterdir()
    (tmp_path / file.name).write_bytes(damage(file.read_bytes()))
    with pytest.raises(DataError, match="cut short or damaged"):
        method.load(tmp_path)


def test_the_same_seed_gives_the_same_file(trained, tmp_path):
    method, folder = trained
    train(method.name, tmp_path, valid=())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [file.read_bytes() for file in folder.iterdir()]


def test_the_best_epoch_is_kept_and_training_stops_when_patience_ends(tmp_path):
    scores, seen = iter([0.2, 0.9, 0.5, 0.9, 1.0]), []

    def validate(scorer):
        seen.append(scorer(PASSAGES)[0])
        return next(scores)

    record = train("bilstm", tmp_path, validate, **{"options.epochs": 5, "options.patience": 2})
    assert [entry["valid_f1"] for entry in record.history] == [0.2, 0.9, 0.5, 0.9]
    assert registry.methods["bilstm"].load(tmp_path)(PASSAGES)[0] == pytest.approx(seen[1])


def test_the_crf_layers_loss_and_gradient_are_those_of_the_plain_formula():
    torch.manual_seed(0)
    known = np.sort(word_keys(["went"])), np.array([ord("a")])
    network = Network(*known, 4, 3, crf=True).eval()
    torch.nn.init.normal_(network.transitions)
    batch, tags = make_batch(PASSAGES, *known), torch.tensor([1, 2, 0, 0, 1, 2, 0, 1, 2])
    plain = 0
    for scores, own in zip(network(batch).split(batch.lengths), tags.split(batch.lengths), strict=True):
        forward = scores[0]
        for row in scores[1:]:
            forward = (forward[:, None] + network.transitions).logsumexp(0) + row
        gold = scores[range(len(own)), own].sum() + network.transitions[own[:-1], own[1:]].sum()
        plain = plain + forward.logsumexp(0) - gold
    quick, weights = network.loss(batch, tags), list(network.parameters())
    torch.testing.assert_close(quick, plain)
    torch.testing.assert_close(torch.autograd.grad(quick, weights), torch.autograd.grad(plain, weights))


@pytest.mark.parametrize(("name", "key"), [("crf", "options.iterations"), ("bilstm", "options.epochs")])
def test_a_setting_out_of_range_is_refused(name, key, tmp_path):
    with pytest.raises(UsageError, match=key):
        train(name, tmp_path, **{key: 0})


def test_evaluate_gives_a_runs_own_score_from_its_model_and_from_its_predictions(cli, tmp_path):
    test = [*sentences(["Yangchen"], ["Kashgar", "Aksu"]), Document("Rain went to waste.")]
    splits = Splits(TRAIN, sentences(["Gul"], ["Kucha"]), test)
    result = lowres_ner.run("und", data=splits, recipe="crf", out=tmp_path / "run")
    lowres_ner.write(test, gold := tmp_path / "gold.jsonl")
    predictions = result.folder / "test.predictions.jsonl"
    scores = json.loads(cli("evaluate", gold, "--model", result.folder, "--against", predictions, "--json").stdout)
    assert scores["f1"] == result.metrics["test"]["f1"] > 0.5
    assert scores["against"]["difference"] == 0
    lowres_ner.write(TRAIN, seen := tmp_path / "train.jsonl")
    assert "12 of the 12 gold texts" in cli("evaluate", seen, "--model", result.folder).stderr
