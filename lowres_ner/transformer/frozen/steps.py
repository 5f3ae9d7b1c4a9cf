"""The steps of a run with a frozen encoder."""

import logging
import shutil
from pathlib import Path

from lowres_ner.cluster import cores
from lowres_ner.encoding.examples import examples
from lowres_ner.files import writing
from lowres_ner.plugin import Corpus, ExportOptions, FinishRecord, TrainingRecord, export_lists, write_lists
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.frozen import HEAD_FILE, FrozenScorer, load_head
from lowres_ner.tagging.frozen_encoder import ENCODER_FILES
from lowres_ner.transformer.frozen.checks import check_general_head, check_language, check_without_labels
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.fitting import SELF_TRAINING_EPOCHS, schedule, train_head
from lowres_ner.transformer.frozen.method import FrozenOptions
from lowres_ner.transformer.frozen.samples import unlabelled

log = logging.getLogger("lowres_ner")
# On one core of a plain CPU: the head's training, and the encoder's words times its width and its last layer.
HEAD_WORDS_A_SECOND, ENCODER_PACE = 8000, 2304 * 11 * 700


def open_encoder(corpus: Corpus, recipe: Recipe) -> FrozenEncoder:
    """The encoder that a recipe of the frozen method names, ready for the corpus's script."""
    layers, script = FrozenOptions(**recipe.options).layers, corpus.language.script(corpus.script)
    return FrozenEncoder(recipe.encoder or script.encoder, () if layers == "auto" else layers, script.spaced)


def settle_recipe(corpus: Corpus, recipe: Recipe) -> Recipe:
    options, encoder = FrozenOptions(**recipe.options), open_encoder(corpus, recipe)
    own = [example.forms for example in examples(corpus.train, corpus.language, corpus.script)]
    check_general_head(encoder, options)
    if not own:
        check_without_labels(corpus, options)
    check_language(corpus, encoder, own[:: len(own) // 500 + 1] or unlabelled(corpus, 5000))
    epochs, rate = schedule(options, sum(map(len, own)))
    return recipe.updated({"options.layers": encoder.layers, "options.epochs": epochs, "options.rate": rate})


def train(corpus: Corpus, recipe: Recipe, out: Path) -> TrainingRecord:
    encoder = open_encoder(corpus, recipe)
    trained = train_head(encoder, corpus, recipe)
    if starts := trained.details.get("starts_from"):
        told = [
            f"{label} from {match}" if match else f"{label} anew" for label, match in starts.items() if label != match
        ]
        log.info("Started from the general head%s.", f", with {', '.join(told)}" if told else "")
    encoder.save(out)
    with writing(out):
        trained.scorer.head.save(out)
    write_lists(out, corpus.names, corpus.language)
    return TrainingRecord(trained.history, trained.details)


def finish(corpus: Corpus, recipe: Recipe, folder: Path) -> FinishRecord:
    return FinishRecord({"tagging": {"backend": "onnx-int8", "note": "the head was trained on this graph"}}, "int8")


def export(source: Path, target: Path, options: ExportOptions) -> None:
    """The whole vocabulary stays, as the head never saw foreign words cut into letters."""
    for name in (*ENCODER_FILES, HEAD_FILE):
        shutil.copyfile(source / name, target / name)
    export_lists(source, target, options.keep_names)


def expected_seconds(corpus: Corpus, recipe: Recipe) -> float:
    """With no vectors in the cache."""
    options, encoder = FrozenOptions(**recipe.options), open_encoder(corpus, recipe)
    labelled = corpus.characters / 6
    text = min(options.text_words, sum(map(len, corpus.text)) / 6)
    passes = labelled * schedule(options, int(labelled))[0] + text * SELF_TRAINING_EPOCHS * options.self_training
    encoding = (labelled + text) * encoder.width * max(encoder.layers) / ENCODER_PACE
    return (passes / HEAD_WORDS_A_SECOND + encoding) / cores()


def reopen(corpus: Corpus, recipe: Recipe, folder: Path) -> FrozenScorer:
    """The trained model as its own run scores it: through the cache, so that folds and seeds encode nothing twice."""
    return FrozenScorer(open_encoder(corpus, recipe), load_head(folder))
