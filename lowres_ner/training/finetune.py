"""The transformer method: widen an encoder's vocabulary and fine-tune it."""

import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from lowres_ner import cluster
from lowres_ner.encoding.examples import examples
from lowres_ner.encoding.windows import Windower, WindowScorer
from lowres_ner.files import write_text
from lowres_ner.plugin import Corpus, TrainingRecord
from lowres_ner.tagging.hub import Pretrained
from lowres_ner.tagging.loading import USED_PIECES_FILE
from lowres_ner.tagging.torch_backend import TorchBackend
from lowres_ner.training.embeddings import PartlyFrozenEmbedding
from lowres_ner.training.loop import Trainer
from lowres_ner.training.objectives import gold_tags, teacher_scores
from lowres_ner.training.plan import Schedule, Step, plan_epochs, settle
from lowres_ner.training.recipe import Recipe
from lowres_ner.training.widening import Widened, widen
from lowres_ner.vocab.rows import fill_untrained
from lowres_ner.vocab.words import count_words

log = logging.getLogger("lowres_ner")


@dataclass(frozen=True)
class Setup:
    """All that stands ready before the first step."""

    encoder: Pretrained
    widened: Widened
    schedule: Schedule
    windower: Windower
    epochs: list[list[Step]]
    trainer: Trainer
    used: list[int]


def set_up(corpus: Corpus, recipe: Recipe) -> Setup:
    encoder = Pretrained(recipe.encoder)
    torch.manual_seed(recipe.seed)
    layers = None if recipe.model.layers == "all" else recipe.model.layers
    model = encoder.classifier(corpus.tags, layers, recipe.train.attention_dropout)
    labelled = examples(corpus.train, corpus.language, corpus.script)
    widened = widen(encoder, labelled, corpus.text, corpus.language, corpus.script, corpus.schema, recipe)
    widened.grow(model, recipe)
    schedule = settle(recipe, labelled, widened.pieces, model.config.num_hidden_layers, encoder.longest_window)
    windower = Windower(widened.pieces, schedule.window)
    if corpus.teachers:
        log.info("Labelling text for the student.")
        objective = teacher_scores(labelled, corpus, recipe, schedule.mention_swap)
    else:
        objective = gold_tags(labelled, corpus, recipe, schedule.mention_swap)
    epochs = plan_epochs(objective, windower, widened, schedule, recipe.seed, cluster.size())
    used = {id for steps in epochs for step in steps for batch in step for item in batch for id in item.window.ids}
    model.set_input_embeddings(PartlyFrozenEmbedding(model.get_input_embeddings(), used | {encoder.unknown}))
    # An export keeps these whatever their script. Names are left out, or their pieces would stand out there.
    public = {id for word in count_words(labelled, [], corpus.schema).public for id in widened.pieces.word(word)}
    for weight in model.parameters():  # Lets go of the weights file, which is mapped into memory.
        weight.data = weight.data.clone()
    trainer = Trainer(model, recipe.train, schedule.rate, recipe.seed)
    return Setup(encoder, widened, schedule, windower, epochs, trainer, sorted(public))


def finetune(corpus: Corpus, recipe: Recipe, out: Path) -> TrainingRecord:
    setup = set_up(corpus, recipe)
    trainer, expansion = setup.trainer, setup.widened.expansion
    details = asdict(setup.schedule) | {
        "new_pieces": len(expansion.tokens) if expansion else 0,
        "init": setup.widened.init,
        "precision": "bf16" if trainer.bf16 else "float32",
        "device": trainer.accelerator.device.type,
        "processes": cluster.size(),
    }
    log.info(
        "Training for %(epochs)d epochs on the %(device)s in %(precision)s, with %(new_pieces)d new pieces.",
        details,
    )
    scorer = WindowScorer(setup.windower, TorchBackend(trainer.model, trainer.bf16))
    position = trainer.fit(setup.epochs, lambda: corpus.validate(scorer), out / "checkpoint")
    cluster.on_first(lambda: _save(setup, out))
    words = sum(len(item.targets) for steps in setup.epochs for step in steps for batch in step for item in batch)
    return TrainingRecord(
        position.history,
        details | {"steps": position.step, "step_seconds": position.seconds, "words_seen": words},
    )


def _save(setup: Setup, out: Path) -> None:
    model, widened = setup.trainer.model.cpu(), setup.widened
    embeddings = model.get_input_embeddings()
    model.set_input_embeddings(embeddings.merged())
    if widened.expansion and widened.init == "random" and not widened.word_list:
        fill_untrained(model.get_input_embeddings().weight.data, widened.expansion, set(embeddings.ids.tolist()))
    model.config.lowres_ner = {"window": setup.windower.length, "unknown_id": setup.encoder.unknown}
    setup.encoder.save(model, widened.pieces.tokenizer, out)
    widened.save_word_list(out)
    write_text(out / USED_PIECES_FILE, json.dumps(setup.used))
