import random

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from lowres_ner.encoding.windows import Window
from lowres_ner.runs.job import Job
from lowres_ner.tagging.ensemble import choose
from lowres_ner.transformer.training.adapting import _cloze
from lowres_ner.transformer.training.loop import Trainer

BEST = {"distill.ensemble": ["crf"], "train.adapt_words": 4000, "train.layerwise": True, "export.int8": False}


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
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            quick_run(tmp_path / "cut", settings=settings, text=text)
    quick_run(tmp_path / "cut", settings=settings, text=text)
    assert taken == expected
    assert same(weights(tmp_path / "cut"), weights(whole.folder))
    assert [epoch["epoch"] for epoch in whole.metrics["history"]] == [1, 2, 3]
    assert not list(whole.folder.rglob("crf*"))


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


def test_an_ensemble_that_does_not_help_leaves_the_fine_tuned_weights(trained, quick_run, tmp_path, monkeypatch):
    step, validate, taught = Trainer.step, Job.validate, []

    def watched(self, batches, number, total):
        taught.append(batches[0][0].targets.ndim == 2)
        return step(self, batches, number, total)

    monkeypatch.setattr(Trainer, "step", watched)
    monkeypatch.setattr(Job, "validate", lambda *args, **kw: (0.0, 0.0) if any(taught) else validate(*args, **kw))
    run = quick_run(tmp_path, settings={"distill.ensemble": ["crf"], "export.int8": False})
    assert any(taught) and run.metrics["training"]["learned_from"] == []
    assert same(weights(tmp_path), weights(trained.folder))


@pytest.mark.parametrize(("verdicts", "final"), [((["crf"], ["crf"]), True), ((["crf"], []), False)])
def test_after_cross_validation_the_folds_choose_the_members(verdicts, final, quick_run, tmp_path, monkeypatch):
    unseen = []

    def learn(learner, _):
        unseen.append(learner.corpus.valid_is_unseen)
        return [*verdicts, ["crf"]][len(unseen) - 1]

    monkeypatch.setattr("lowres_ner.transformer.training.finetune._learn_from_ensemble", learn)
    quick_run(tmp_path, settings={"distill.ensemble": ["crf"], "export.int8": False, "train.epochs": 1}, folds=2)
    assert unseen == [True, True] + [False] * final


def test_members_that_drag_the_ensemble_are_left_out():
    def member(chance):
        return str(chance), lambda passages: [np.log(np.array([[chance, 1 - chance]], np.float32)) for _ in passages]

    def closeness(scorer):
        return -abs(np.exp(scorer([["word"]])[0][0, 0]) - 0.7)

    high, weak, low = member(0.8), member(0.1), member(0.62)
    assert choose([high, weak, low], closeness) == [low, high]


def test_a_cloze_asks_for_a_fifth_of_the_pieces_and_never_the_frame():
    window = Window(list(range(100, 152)), [1, 2], 0)
    cloze, answers = _cloze(window, 7, random.Random(0))
    assert len(answers) == 10 and list(answers) == [100 + place for place in cloze.firsts]
    assert 0 < min(cloze.firsts) <= max(cloze.firsts) < 51
    assert {place for place, id in enumerate(cloze.ids) if id != 100 + place} <= set(cloze.firsts)
    assert cloze.ids.count(7) >= 6
