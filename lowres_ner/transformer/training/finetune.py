"""The transformer method: widen an encoder's vocabulary, adapt it if asked, fine-tune it, and teach it if asked."""

import json
import logging
from dataclasses import asdict, replace
from pathlib import Path

import torch

from lowres_ner import cluster
from lowres_ner.files import write_text
from lowres_ner.plugin import Corpus, TrainingRecord
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.ensemble import Member, choose
from lowres_ner.tagging.loading import USED_PIECES_FILE
from lowres_ner.transformer.training.adapting import adapt
from lowres_ner.transformer.training.checkpoints import defaults_version
from lowres_ner.transformer.training.learner import Learner
from lowres_ner.transformer.training.objectives import gold_tags, teacher_scores
from lowres_ner.transformer.training.plan import Epochs
from lowres_ner.transformer.vocab.words import count_words

log = logging.getLogger("lowres_ner")
# Learning from an ensemble takes this share of the epochs again.
ENSEMBLE_EPOCHS = 1 / 3


def finetune(corpus: Corpus, recipe: Recipe, out: Path) -> TrainingRecord:
    checkpoints = out / "checkpoint"
    learner = Learner(corpus, recipe, cluster.on_first(lambda: defaults_version(checkpoints)))
    expansion = learner.widened.expansion
    details = asdict(learner.schedule) | {
        "new_pieces": len(expansion.tokens) if expansion else 0,
        "init": learner.widened.init,
        "precision": "bf16" if learner.bf16 else "float32",
        "device": "cuda" if torch.cuda.is_available() else "cpu",
        "processes": cluster.size(),
    }
    log.info(
        "Training on the %(device)s in %(precision)s. Epochs: %(epochs)d. New pieces: %(new_pieces)d.",
        details,
    )
    if recipe.train.adapt_words and corpus.text:
        adapt(learner, checkpoints / "adapt")
    elif recipe.train.adapt_words:
        log.info("There is no --text to adapt the encoder to, so that round is left out.")
    learner.fit(_first_lessons(learner), checkpoints)
    if recipe.distill.ensemble:
        details["learned_from"] = _learn_from_ensemble(learner, checkpoints / "ensemble")
    cluster.on_first(lambda: _save(learner, out))
    details |= {"steps": learner.steps, "step_seconds": learner.seconds, "words_seen": learner.words}
    return TrainingRecord(learner.history, details)


def _first_lessons(learner: Learner) -> Epochs:
    corpus, recipe, schedule = learner.corpus, learner.recipe, learner.schedule
    objective = gold_tags(learner.labelled, corpus, recipe, schedule.mention_swap)
    if recipe.distill.teacher:
        log.info("The teacher is labelling text for the student.")
        teachers = [open_teacher() for open_teacher in corpus.teachers]
        objective = teacher_scores(objective, learner.labelled, corpus, recipe, teachers)
    return learner.plan(objective, schedule)


def _learn_from_ensemble(learner: Learner, checkpoints: Path) -> list[str]:
    """Return the methods that the final weights have learned from."""
    corpus, recipe, schedule = learner.corpus, learner.recipe, learner.schedule
    others = zip(recipe.distill.ensemble, corpus.teachers, strict=True)
    teachers: list[Member] = [
        (recipe.method, learner.scorer),
        *((name, open_teacher()) for name, open_teacher in others),
    ]
    to_beat = 0.0
    if corpus.valid_is_unseen:  # Else cross-validation has chosen the members.
        teachers = choose(teachers, corpus.validate)
        to_beat = max((epoch["valid_f1"] for epoch in learner.history), default=0.0)
    gold = gold_tags(learner.labelled, corpus, recipe, schedule.mention_swap)
    objective = teacher_scores(gold, learner.labelled, corpus, recipe, [scorer for _, scorer in teachers])
    shorter = replace(schedule, epochs=max(1, round(schedule.epochs * ENSEMBLE_EPOCHS)))
    learner.fit(learner.plan(objective, shorter), checkpoints, to_beat)
    helped = any(epoch["valid_f1"] >= to_beat for epoch in learner.history[-shorter.epochs :])
    return [name for name, _ in teachers if helped]


def _save(learner: Learner, out: Path) -> None:
    model, pieces = learner.model.cpu(), learner.widened.pieces
    model.config.lowres_ner = {"window": learner.windower.length, "unknown_id": learner.encoder.unknown}
    learner.encoder.save(model, pieces.tokenizer, out)
    learner.widened.save_word_list(out)
    # An export keeps these whatever their script. Names are left out, or their pieces would stand out there.
    public = count_words(learner.labelled, [], learner.corpus.schema).public
    write_text(out / USED_PIECES_FILE, json.dumps(sorted({id for word in public for id in pieces.word(word)})))
