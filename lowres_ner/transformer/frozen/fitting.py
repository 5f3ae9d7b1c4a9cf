"""Training a head for a corpus, in memory: on other languages, on its labels, and then on its unlabelled text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lowres_ner.encoding.examples import examples
from lowres_ner.plugin import Corpus, SourceCorpus
from lowres_ner.recipe import Recipe
from lowres_ner.tagging.frozen import FrozenScorer, Head
from lowres_ner.tagging.frozen_features import WordFeatures
from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.general import GENERAL_TAGS, GeneralHead, general_head, named_match
from lowres_ner.transformer.frozen.method import FrozenOptions
from lowres_ner.transformer.frozen.network import Network, Sample
from lowres_ner.transformer.frozen.samples import (
    augmented,
    learnable_features,
    measure,
    to_samples,
    unlabelled,
    untagged,
)
from lowres_ner.transformer.frozen.training import History, predict, self_labelled, train

SOURCE_EPOCHS = 2
SELF_TRAINING_EPOCHS, SELF_TRAINING_RATE = 3, 3e-4
# In self-training, the labelled text is repeated until it makes up this share of the words.
LABELLED_SHARE = 0.2
# A type starts from the general type to which the general head gives its words at least this probability.
LEAST_LIKENESS = 0.4


@dataclass(frozen=True)
class TrainedHead:
    """`scorer` reads vectors through the encoder's cache. `details` is for the run's metrics."""

    scorer: FrozenScorer
    history: History
    details: dict[str, Any]


def schedule(options: FrozenOptions, words: int) -> tuple[int, float]:
    """The epochs and the learning rate for this many labelled words. A few must not pull a general head far."""
    size, general = max(words, 1) / 5000, options.start == "general"
    epochs = round(np.clip(12 * size**-0.25, 4, 20) * (1 if general else 1.5))
    rate = float(f"{np.clip(1e-3 * size**0.6, 3e-4, 1e-3):.1g}") if general else 2e-3
    return (epochs if options.epochs == "auto" else options.epochs), (rate if options.rate == "auto" else options.rate)


def train_head(encoder: FrozenEncoder, corpus: Corpus, recipe: Recipe) -> TrainedHead:
    """Train a head. Nothing is written but the cache, and the validation part is not read.

    Args:
        encoder: Keep it between calls, and a second training takes seconds.
        corpus: What to learn from. It needs labels, unless the recipe starts from the general head.
        recipe: One of the frozen method. It need not be settled.
    """
    options, tags = FrozenOptions(**recipe.options), corpus.tag_set
    general = general_head(encoder) if options.start == "general" else None
    own, text = examples(corpus.train, corpus.language, corpus.script), unlabelled(corpus, options.text_words)
    prior = general.statistics(corpus.language.code, corpus.script) if general else None
    statistics = measure(encoder, [example.forms for example in own] + text, prior)
    features = learnable_features(corpus, own)
    gold = to_samples(own + augmented(corpus, own, recipe.train.name_swap), tags, encoder, statistics, features)
    foreign = [sample for source in corpus.sources for sample in _source(source, corpus, encoder, general, features)]

    network = Network(encoder.width, len(features.names), len(tags), np.random.default_rng(recipe.seed))
    details: dict[str, Any] = {"layers": encoder.layers, "encoder_revision": encoder.revision}
    if general:
        matches = _matches(general, corpus, gold + foreign, encoder.width)
        network.take(general.weights_for(matches))
        details |= {"starts_from": dict(zip(tags.types, matches, strict=True)), "terms": general.about["terms"]}
    epochs, rate = schedule(options, sum(len(example.forms) for example in own))
    history: History = []
    if foreign:
        _extend(history, train(network, foreign + gold, SOURCE_EPOCHS, rate, "Training on other languages"))
    if gold:
        _extend(history, train(network, gold, epochs, rate))
    if text and options.self_training:
        guessed = self_labelled(network, to_samples(untagged(text), tags, encoder, statistics, features))
        repeats = LABELLED_SHARE / (1 - LABELLED_SHARE) * _words(guessed) / max(_words(gold), 1)
        mixed = guessed + gold * int(np.clip(repeats, 1, epochs))
        _extend(history, train(network, mixed, SELF_TRAINING_EPOCHS, SELF_TRAINING_RATE, "Self-training"))
        details["self_training_words"] = _words(guessed)
    head = Head(network.arrays() | {"mean": statistics.mean, "deviation": statistics.deviation}, features)
    return TrainedHead(FrozenScorer(encoder, head), history, details | {"epochs": len(history)})


def _source(
    source: SourceCorpus, corpus: Corpus, encoder: FrozenEncoder, general: GeneralHead | None, features: WordFeatures
) -> list[Sample]:
    """Another language is standardised by its own statistics."""
    if (spaced := source.language.script(source.script).spaced) != encoder.spaced:
        encoder = FrozenEncoder(encoder.name, encoder.layers, spaced)
    own = examples(source.documents, source.language, source.script)
    prior = general.statistics(source.language.code, source.script) if general else None
    statistics = measure(encoder, [example.forms for example in own], prior)
    return to_samples(own, corpus.tag_set, encoder, statistics, features)


def _matches(general: GeneralHead, corpus: Corpus, samples: Sequence[Sample], width: int) -> list[str | None]:
    """For each type, the general type to start from: by its name, or else by what the general head calls its words."""
    matches = [named_match(kind) for kind in corpus.schema.types]
    if None not in matches:
        return matches
    network = Network(width, 0, len(GENERAL_TAGS), np.random.default_rng(0))
    network.take(general.arrays)
    some = [replace(own, features=np.zeros_like(own.features)) for own in samples[:: len(samples) // 2000 + 1]]
    totals = np.zeros((len(corpus.tag_set), len(GENERAL_TAGS)))
    for sample, probabilities in predict(network, some):
        totals += (sample.targets & (sample.targets.sum(axis=1, keepdims=True) == 1)).T @ probabilities
    for number, label in enumerate(corpus.tag_set.types):
        given = totals[corpus.tag_set.of_types([label])].sum(axis=0)
        likeness = given[GENERAL_TAGS.BEGIN] + given[GENERAL_TAGS.INSIDE]
        if not matches[number] and likeness.max() > LEAST_LIKENESS * given.sum():
            matches[number] = GENERAL_TAGS.types[likeness.argmax()]
    return matches


def _words(samples: Sequence[Sample]) -> int:
    return sum(map(len, samples))


def _extend(history: History, more: History) -> None:
    last = history[-1] if history else {"step": 0, "epoch": 0}
    history += [own | {key: last[key] + own[key] for key in ("step", "epoch")} for own in more]
