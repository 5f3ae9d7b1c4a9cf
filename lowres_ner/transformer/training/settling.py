"""Resolving each "auto" of a recipe for a corpus, an encoder and this machine."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from lowres_ner.encoding.examples import Example, training_examples
from lowres_ner.encoding.pieces import PieceEncoder
from lowres_ner.errors import UsageError
from lowres_ner.plugin import Corpus
from lowres_ner.recipe import Auto, Recipe, flatten
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.training.cost import training_seconds
from lowres_ner.transformer.training.hardware import uses_bf16
from lowres_ner.transformer.training.tracking import check_trackers
from lowres_ner.transformer.vocab.vocabulary import corpus_words, knows_language, settle_vocabulary

log = logging.getLogger("lowres_ner")
SHALLOW = 6
FEWEST_LAYERS = 2
MERGED_PIECES_A_WORD = 1.3


def is_settled(recipe: Recipe) -> bool:
    return "auto" not in flatten(recipe.model_dump()).values() and recipe.model.layers != "all"


def settle_recipe(corpus: Corpus, recipe: Recipe) -> Recipe:
    check_trackers(recipe.train.trackers)
    encoder, examples = Pretrained(recipe.encoder, corpus), training_examples(corpus)
    encoder.tell_of_head(corpus.schema.labels)
    if recipe.train.adapt_words and corpus.text and encoder.head_types:
        raise UsageError(
            "adaptation needs the encoder's masked-language head, which a fine-tuned model no longer has. "
            "Start from a pretrained encoder, or pass --set train.adapt_words=0."
        )
    if recipe.vocab.mode != "none" and not any(kind.person for kind in corpus.schema.types):
        log.warning("no type is marked as a person, so names may enter the vocabulary. Mark one with --schema.")
    words = corpus_words(corpus, recipe)
    recipe, vocabulary = settle_vocabulary(encoder, words, corpus, recipe)
    keeps_pieces = recipe.vocab.mode == "none" or not recipe.vocab.size
    layers, frozen = _layers(recipe, encoder, keeps_pieces and knows_language(words, encoder.pieces))
    lengths = _lengths(examples, vocabulary.pieces)

    def resolved(layers: int, epochs: int | Auto) -> Recipe:
        own = min(frozen, layers // 2 if recipe.train.frozen_layers == "auto" else layers)
        chosen = recipe.updated({"train.epochs": epochs, "train.frozen_layers": own})
        return resolve_schedule(chosen, examples, lengths, layers, encoder.longest_window)

    settled = resolved(layers, recipe.train.epochs)
    if recipe.train.minutes == "unlimited":
        return settled
    return resolved(*_fit_budget(recipe, settled, sum(lengths), encoder.config, 60 * recipe.train.minutes))


def _lengths(examples: Sequence[Example], pieces: PieceEncoder) -> list[int]:
    frame = len(pieces.opening) + len(pieces.closing)
    return [frame + sum(len(pieces.word(form)) for form in example.forms) for example in examples]


def _layers(recipe: Recipe, encoder: Pretrained, familiar: bool) -> tuple[int, int]:
    """How many layers to keep, and the most to freeze.

    If the language and its pieces are `familiar`, the first layers need no training. If not, the upper ones add little.
    A trained head needs them all.
    """
    depth: int = encoder.config.num_hidden_layers
    if depth <= SHALLOW or encoder.head_types:
        kept, frozen = depth, 0
    else:
        kept, frozen = (depth * 2 // 3, depth // 3) if familiar else (depth // 3, 0)
    if recipe.model.layers != "auto":
        kept = depth if recipe.model.layers == "all" else min(recipe.model.layers, depth)
    return kept, frozen if recipe.train.frozen_layers == "auto" else recipe.train.frozen_layers


def resolve_schedule(
    recipe: Recipe, examples: Sequence[Example], lengths: Sequence[int], layers: int, longest: int
) -> Recipe:
    """`lengths` has each example's number of pieces, and `longest` is the most that the encoder reads at once."""
    if isinstance(recipe.model.window, int) and recipe.model.window > longest:
        raise UsageError(
            f"model.window is {recipe.model.window}, but this encoder reads at most {longest} pieces at once."
        )
    # Counted in words, so that runs with and without expansion make the same number of passes.
    counts = Counter(form for example in examples for form in example.forms)
    words = max(counts.total(), 1)
    passes = (8e5 / words) ** 0.6
    # On its own, a deep encoder still gains about a point at six passes. Other members gain more, for less.
    if layers > SHALLOW and not recipe.ensemble.members:
        passes = max(passes, min(6, 7e5 / words))
    # The share of words seen once is about the share of a new text's words that will be unseen.
    unseen = min(sum(count == 1 for count in counts.values()) / words, 0.25)
    trained = layers - int(recipe.train.frozen_layers)
    automatic: dict[str, Any] = {
        "model.window": min(int(np.clip(np.percentile(lengths, 99), 64, 256)), longest),
        "train.epochs": int(np.clip(round(passes), 2, 20)),
        "train.rate": 3e-5 if layers > 12 else 2e-4 if trained <= SHALLOW else 1e-4,
        "train.batch_size": 0,
        "train.batch_pieces": int(np.clip(sum(lengths) // 100, 256, 768)),
        "train.warmup_steps": "tenth",
        "train.word_dropout": 0.4 * unseen,
        "train.resplit": 1.2 * unseen,
        "train.mention_swap": 0.4 if unseen >= 0.15 else 0.0,
        "train.precision": "bf16" if uses_bf16(recipe.train.precision) else "float32",
    }
    given = flatten(recipe.model_dump())
    return recipe.updated(
        {key: value for key, value in automatic.items() if given[key] == "auto"} | {"model.layers": layers}
    )


def _fit_budget(asked: Recipe, settled: Recipe, pieces: int, config: Any, seconds: float) -> tuple[int, int]:
    """The layers and epochs that fit. Of the two, whichever is nearer to its full number gives way first."""
    most_layers, most_epochs = layers, epochs = int(settled.model.layers), int(settled.train.epochs)
    least_layers = layers if isinstance(asked.model.layers, int) else min(layers, FEWEST_LAYERS)
    least_epochs = min(epochs, 1) if asked.train.epochs == "auto" else epochs
    while (
        needed := training_seconds(config, settled.train.precision, _work(settled, layers), epochs * pieces)
    ) > seconds:
        if layers > least_layers and (epochs == least_epochs or layers / most_layers >= epochs / most_epochs):
            layers -= 1
        elif epochs > least_epochs:
            epochs -= 1
        else:
            raise UsageError(
                f"the encoder alone needs about {needed / 60:.1f} minutes on this machine, with {layers} layers and "
                f"{epochs} epoch(s). Give more --minutes, or use a recipe that fine-tunes no encoder."
            )
    return layers, epochs


def _work(settled: Recipe, layers: int) -> float:
    """What this many layers cost, in trained ones. A frozen layer has no backward pass, which is two thirds of that."""
    return layers - 2 / 3 * min(int(settled.train.frozen_layers), layers // 2)


def expected_seconds(corpus: Corpus, recipe: Recipe) -> float:
    encoder, examples = Pretrained(recipe.encoder, corpus), training_examples(corpus)
    words, merged = sum(len(example.forms) for example in examples), recipe.vocab.mode != "none" and recipe.vocab.size
    pieces = MERGED_PIECES_A_WORD * words if merged else sum(_lengths(examples, encoder.pieces))
    passes = int(recipe.train.epochs) * (1 + recipe.distill.augment * bool(recipe.distill.teacher))
    if corpus.text:
        adapted = min(recipe.train.adapt_words, 3 * sum(len(text.split()) for text in corpus.text))
        passes += adapted / max(words, 1)
    return training_seconds(
        encoder.config, recipe.train.precision, _work(recipe, int(recipe.model.layers)), passes * pieces
    )
