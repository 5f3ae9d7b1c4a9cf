import random

import pytest
import torch
from safetensors.torch import load_file

from lowres_ner.encoding.windows import Window
from lowres_ner.transformer.training.loop import Trainer
from lowres_ner.transformer.training.masked_lm import _cloze

BEST = {"train.adapt_words": 4000, "train.layerwise": True, "export.int8": False}


@pytest.fixture
def text(tmp_path):
    from lowres_ner_ug.starter import generate

    path = tmp_path / "text.txt"
    path.write_text("\n".join(document.text for document in generate().train[100:200]), encoding="utf-8")
    return path


def weights(folder):
    return load_file(folder / "model" / "model.safetensors")


def same(first, second):
    return first.keys() == second.keys() and all(torch.equal(first[name], second[name]) for name in first)


def test_a_run_cut_in_each_of_its_rounds_repeats_no_step_and_ends_the_same(quick_run, text, tmp_path, monkeypatch):
    settings = BEST | {"train.checkpoint_seconds": 0, "train.epochs": 2}
    step, taken, cut = Trainer.step, [], set()

    def watched(self, batches, number, total):
        round_ = (type(self.model).__name__, batches[0][0].targets.ndim)
        if cutting and number == 1 and round_ not in cut:
            cut.add(round_)
            raise KeyboardInterrupt
        taken.append((round_, number))
        return step(self, batches, number, total)

    monkeypatch.setattr(Trainer, "step", watched)
    cutting = False
    whole = quick_run(tmp_path / "whole", settings=settings, text=text)
    expected, taken[:], cutting = list(taken), [], True
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            quick_run(tmp_path / "cut", settings=settings, text=text)
    quick_run(tmp_path / "cut", settings=settings, text=text)
    assert taken == expected
    assert same(weights(tmp_path / "cut"), weights(whole.folder))
    assert [epoch["epoch"] for epoch in whole.metrics["history"]] == [1, 2]


@pytest.mark.parametrize("kind", ["wordpiece", "unigram", "bpe"])
def test_adapting_learns_to_guess_and_changes_the_encoder(kind, quick_run, text, tmp_path, monkeypatch):
    step, losses = Trainer.step, []
    monkeypatch.setattr(Trainer, "step", lambda *arguments: losses.append(step(*arguments)) or losses[-1])
    settings = {"train.epochs": 0, "export.int8": False}
    plain = weights(quick_run(tmp_path / "plain", kind, settings, text=text).folder)
    adapted = weights(quick_run(tmp_path / "adapted", kind, settings | {"train.adapt_words": 30_000}, text=text).folder)
    assert losses[-1] < losses[0] - 0.5
    unchanged = {name for name in plain if torch.equal(plain[name], adapted[name])}
    assert unchanged == {"classifier.weight", "classifier.bias"}


def test_a_cloze_asks_for_a_fifth_of_the_pieces_and_never_the_frame():
    window = Window(list(range(100, 152)), [1, 2], 0)
    cloze, answers = _cloze(window, 7, random.Random(0))
    assert len(answers) == 10 and list(answers) == [100 + place for place in cloze.firsts]
    assert 0 < min(cloze.firsts) <= max(cloze.firsts) < 51
    assert {place for place, id in enumerate(cloze.ids) if id != 100 + place} <= set(cloze.firsts)
    assert cloze.ids.count(7) >= 6
