import json
import shutil
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
import torch
import transformers

import lowres_ner
from lowres_ner.errors import DataError, UsageError
from lowres_ner.plugin import Lexicon
from lowres_ner.tagging.frozen import HEAD_FILE, Head, read_arrays
from lowres_ner.tagging.frozen_features import WordFeatures, spelling
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.network import Network, Sample
from lowres_ner.transformer.frozen.statistics import Statistics
from lowres_ner.transformer.frozen.training import predict, sequence_loss

TEXT = "7 Wujax went to Merton ."


def found(model, text=TEXT):
    return [(text[span.start : span.end], span.label) for span in lowres_ner.load(model)(text).entities]


def test_a_head_learns_and_the_run_stores_its_settled_options(frozen_model):
    assert frozen_model.metrics["test"]["f1"] > 0.95
    assert found(frozen_model) == [("Wujax", "PER"), ("Merton", "LOC")]
    assert "auto" not in lowres_ner.describe(frozen_model).recipe["options"].values()


def test_an_export_tags_without_torch_or_the_cache(frozen_model, tmp_path, monkeypatch):
    lowres_ner.export(frozen_model, tmp_path / "out")
    monkeypatch.setenv("LOWRES_NER_CACHE", str(tmp_path / "cache"))
    code = (
        "import sys, lowres_ner; tagger = lowres_ner.load(sys.argv[1]);"
        "print(len(tagger(sys.argv[2]).entities), 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "out", TEXT], text=True).split() == [
        "2",
        "False",
    ]
    assert not (tmp_path / "cache").exists()


def test_tagging_gives_the_scores_of_training():
    rng, forms = np.random.default_rng(0), ["Ana", "left", "2018"]
    features = WordFeatures(spelling("left"))
    network = Network(6, len(features.names), 5, rng).eval()
    network.take({"features.weight": rng.normal(size=network.features.weight.shape) * (np.arange(8) > 0)[:, None]})
    vectors, statistics = rng.normal(size=(3, 6)).astype(np.float16), Statistics(*rng.uniform(1, 2, (2, 6)))
    sample = Sample(statistics.standardised(vectors), features(forms), np.empty(0))
    longer = Sample(np.ones((9, 6), np.float16), features(forms * 3), np.empty(0))
    head = Head(network.arrays() | vars(statistics), features)
    expected = next(rows for own, rows in predict(network, [sample, longer]) if own is sample)
    np.testing.assert_allclose(np.exp(head([forms], [vectors])[0]), expected, atol=2e-3)


def test_the_loss_and_its_gradient_are_those_of_summing_over_every_legal_sequence():
    rng = np.random.default_rng(0)
    scores = torch.tensor(rng.normal(size=(6, 5)), dtype=torch.float32, requires_grad=True)
    marked = np.array([[1, 0, 0, 1, 1], [1, 0, 0, 1, 1], [0, 1, 0, 0, 0]], np.bool_)
    taught = rng.dirichlet(np.ones(5), 3).astype(np.float32)
    legal = [
        path
        for path in product(range(5), repeat=3)
        if all(tag not in (2, 4) or before in (tag - 1, tag) for before, tag in pairwise((0, *path)))
    ]

    def log_sum(rows, paths):
        return torch.stack([rows[range(3), path].sum() for path in paths]).logsumexp(0)

    allowed = [path for path in legal if marked[range(3), path].all()]
    expected = log_sum(scores[:3], legal) - log_sum(scores[:3], allowed)
    expected = expected + log_sum(scores[3:], legal) - (scores[3:] * torch.from_numpy(taught)).sum()
    loss = sequence_loss(scores, [Sample(np.empty(3), np.empty(3), targets) for targets in (marked, taught)])
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(*(torch.autograd.grad(own, scores) for own in (loss, expected)))


def test_scores_do_not_depend_on_what_else_is_tagged(frozen_model):
    scorer = lowres_ner.load(frozen_model).scorer
    assert np.array_equal(scorer([["a"] * 300, TEXT.split(), ["x" * 500]])[1], scorer([TEXT.split()])[0])


@pytest.mark.parametrize("kind", ["wordpiece", "bpe", "traced"])
def test_a_vector_is_the_mean_of_its_pieces_in_any_encoder(kind, tiny_encoders, tmp_path):
    folder = tiny_encoders.get(kind)
    if not folder:
        folder = shutil.copytree(tiny_encoders["wordpiece"], tmp_path / "electra")
        sizes = {
            key: value for key, value in json.loads((folder / "config.json").read_text()).items() if "_size" in key
        }
        config = transformers.ElectraConfig(**sizes, num_hidden_layers=2, max_position_embeddings=130)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
    encoder, forms = FrozenEncoder(str(folder), [0, 2]), ["Lhasa", "and", "Kashgar"]
    (window,) = encoder.windower(forms)
    model = transformers.AutoModel.from_pretrained(folder).eval()
    states = model(torch.tensor([window.ids]), output_hidden_states=True).hidden_states
    pieces = torch.cat([states[0], states[2]], dim=2)[0, :-1].detach().numpy()
    expected = [own.mean(axis=0) for own in np.split(pieces, window.firsts)[1:]]
    np.testing.assert_allclose(encoder([forms])[0], expected, atol=0.06)
    assert [len(own) for own in encoder([forms * 100, ["x" * 400, "y"]])] == [300, 2]


def test_no_stored_feature_comes_from_names_alone(frozen_model, invented):
    stored = set(read_arrays(frozen_model.folder / "model" / HEAD_FILE)[1]["features"])
    assert set(spelling("Dorset")) <= stored
    assert not [name for name in stored if set(name.partition("=")[2]) & set("qxzvj123456789")]


def test_a_corpus_that_lacks_a_type_teaches_nothing_about_it(frozen_run, invented, tmp_path):
    only_places = [replace(own, types=frozenset(["LOC"])) for own in invented(150, 3, {"LOC": "LOC"})]
    result = frozen_run(tmp_path / "run", train=invented(20) + only_places)
    assert result.metrics["test"]["per_type"]["PER"]["recall"] > 0.9


def test_a_source_teaches_what_the_corpus_hardly_shows(frozen_run, invented, tmp_path):
    lowres_ner.write(invented(200, 4), source := tmp_path / "source.jsonl")
    few = {"train": invented(4), "settings": {"options.epochs": 1}}
    alone, joint = frozen_run(tmp_path / "a", **few), frozen_run(tmp_path / "b", source=source, **few)
    assert joint.metrics["test"]["f1"] > alone.metrics["test"]["f1"] + 0.3


def test_listed_names_are_features_and_people_stay_out_of_an_export(frozen_run, tmp_path):
    names = Lexicon({"GIVEN": ["Wujax", "Zuvqa", "Secretname"], "LOC": ["Merton"]})
    result = frozen_run(tmp_path / "run", names=names)
    exported = lowres_ner.export(result, tmp_path / "out")
    assert not [path for path in exported.rglob("*") if path.is_file() and b"Secretname" in path.read_bytes()]
    full, public = (lowres_ner.load(model).scorer for model in (result, exported))
    assert not np.array_equal(full([["Secretname"]]), public([["Secretname"]]))
    assert np.array_equal(full([["Merton"]]), public([["Merton"]]))
    assert found(exported) == [("Wujax", "PER"), ("Merton", "LOC")]


def test_a_seed_gives_the_same_head_again(frozen_run, frozen_model, tmp_path):
    assert lowres_ner.describe(frozen_run(tmp_path / "run")).version == lowres_ner.describe(frozen_model).version


def test_a_damaged_head_is_named(frozen_model, tmp_path):
    head = shutil.copytree(frozen_model.folder / "model", tmp_path / "model") / HEAD_FILE
    head.write_bytes(bytes(head.stat().st_size))
    with pytest.raises(DataError, match=rf"{HEAD_FILE}.*damaged"):
        lowres_ner.load(head.parent)


def test_a_layer_that_the_encoder_lacks_is_refused(frozen_run, tmp_path):
    with pytest.raises(UsageError, match="has 2 layers"):
        frozen_run(tmp_path / "run", settings={"options.layers": [1, 3]})


def test_it_is_a_member_of_an_ensemble_under_folds(frozen_run, tmp_path):
    settings = {"ensemble.members": ["crf"], "options.epochs": 3}
    result = frozen_run(tmp_path / "run", settings=settings, folds=2)
    assert [member["method"] for member in result.metrics["members"]] == ["frozen", "crf"]
    assert found(lowres_ner.export(result, tmp_path / "out")) == found(result) != []


def test_one_long_record_is_learned_in_parts(frozen_run, invented, tmp_path):
    text, spans = "", []
    for own in invented(90):
        spans += [replace(span, start=span.start + len(text), end=span.end + len(text)) for span in own.entities]
        text += own.text + " "
    assert frozen_run(tmp_path / "run", train=[lowres_ner.Document(text, spans)]).metrics["test"]["f1"] > 0.5
