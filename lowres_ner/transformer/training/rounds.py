"""Fine-tuning from start to end: expand the vocabulary, adapt the encoder if asked, train it, and save it."""

import json
import logging
from dataclasses import asdict
from pathlib import Path

from lowres_ner import cluster
from lowres_ner.devices import device
from lowres_ner.encoding.examples import examples
from lowres_ner.files import write_text
from lowres_ner.plugin import Corpus, TrainingRecord
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.encoder_folder import USED_PIECES_FILE
from lowres_ner.transformer.training.fine_tuning import FineTuning
from lowres_ner.transformer.training.masked_lm import adapt
from lowres_ner.transformer.training.settling import is_settled, settle_recipe
from lowres_ner.transformer.training.tracking import tracking

log = logging.getLogger("lowres_ner")


def finetune(corpus: Corpus, recipe: Recipe, out: Path) -> TrainingRecord:
    """Fine-tune `recipe.encoder` on `corpus`, and save it as a transformers folder in `out`."""
    if not is_settled(recipe):
        recipe = settle_recipe(corpus, recipe)
    checkpoints, tuning = out / "checkpoint", FineTuning(corpus, recipe)
    expansion = tuning.vocabulary.expansion
    details = asdict(tuning.schedule) | {
        "new_pieces": len(expansion.tokens) if expansion else 0,
        "init": recipe.vocab.init if expansion else "",
        "precision": recipe.train.precision,
        "device": device().partition(":")[0],
        "processes": cluster.size(),
        "encoder_revision": tuning.encoder.revision,
    }
    log.info(
        "Training on the %(device)s in %(precision)s. %(layers)d layers, %(epochs)d epochs, %(new_pieces)d new pieces.",
        details,
    )
    if recipe.train.adapt_words and corpus.text:
        adapt(tuning, checkpoints / "adapt")
    elif recipe.train.adapt_words:
        log.info("There is no --text to adapt the encoder to, so masked language modelling is left out.")
    if corpus.teachers:
        log.info("The teacher is labelling text for the student.")
    with tracking(recipe.train.trackers, out.parent, details) as track:
        tuning.fit(tuning.plan(), checkpoints, track)
    cluster.on_first(lambda: _save(tuning, out))
    details |= {"steps": tuning.steps, "step_seconds": tuning.seconds, "words_seen": tuning.words_seen}
    return TrainingRecord(tuning.history, details)


def _save(tuning: FineTuning, out: Path) -> None:
    model, pieces, corpus = tuning.model.cpu(), tuning.vocabulary.pieces, tuning.corpus
    model.config.lowres_ner = {"window": tuning.windower.length, "unknown_id": tuning.encoder.unknown}
    tuning.encoder.save(model, pieces.tokenizer, out)
    tuning.vocabulary.save_word_list(out)
    # An export keeps these whatever their script. Private words are left out, or their pieces would stand out there.
    labelled = {form for example in examples(corpus.train, corpus.language, corpus.script) for form in example.forms}
    used = {id for word in labelled - tuning.words.private for id in pieces.word(word)}
    write_text(out / USED_PIECES_FILE, json.dumps(sorted(used)))
