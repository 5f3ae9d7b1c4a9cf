"""Training the BiLSTMs, on the CPU. It keeps the running mean of the weights that is best on validation."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel

import lowres_ner
from lowres_ner import TrainingExample
from lowres_ner.plugin import Corpus, TrainingRecord
from lowres_ner.progress import progress
from lowres_ner_baselines.lstm import FILE, Batch, LstmScorer, make_batch, word_keys
from lowres_ner_baselines.network import Network
from lowres_ner_baselines.storing import PUBLIC, Keys, write_arrays

# A small corpus gets smaller batches, or an epoch would hold too few updates to learn from.
LEAST_BATCHES = 32
LARGEST_GRADIENT = 5.0
# Epochs take turns on this many augmented copies of the corpus, since a teacher must label each.
COPIES = 3
# The running mean of the weights looks back over about this share of the steps so far.
AVERAGED_SHARE = 0.2
Batches = list[tuple[Batch, Tensor]]


def train(corpus: Corpus, recipe: "lowres_ner.Recipe", out: Path) -> TrainingRecord:
    options, examples = recipe.options, lowres_ner.training_examples(corpus)
    private = lowres_ner.private_words(examples, corpus.schema)
    forms = Counter(form for example in examples for form in example.forms if form not in private)
    words, kinds = np.unique(word_keys(list(forms)), return_inverse=True)
    alphabet = set("".join([*forms, corpus.language.script(corpus.script).letters]))
    letters = np.array(sorted(map(ord, alphabet)), dtype=np.int64) if "cnn" in recipe.method else None
    # Rare words often stand in for the unknown word, which names always are.
    forgetting = np.array([0, *(0.5 / np.bincount(kinds, list(forms.values())))])
    draw, rng = lowres_ner.training_targets(corpus, recipe, examples), random.Random(recipe.seed)
    copies = [
        _batches(draw(rng), words, letters, options["batch_size"], rng) for _ in range(min(COPIES, options["epochs"]))
    ]

    history: list[dict[str, float]] = []
    best_f1, best_epoch, steps, generator = 0.0, 0, 0, np.random.default_rng(recipe.seed)
    with torch.random.fork_rng(devices=[]), progress("Training the BiLSTM", options["epochs"]) as advance:
        torch.manual_seed(recipe.seed)
        network = Network(words, letters, options["hidden"], len(corpus.tags), crf=recipe.method.endswith("crf"))
        optimiser = torch.optim.Adam(network.parameters(), options["learning_rate"], fused=True)
        averaged = AveragedModel(network, multi_avg_fn=_move_mean)
        optimiser.register_step_post_hook(lambda *_: averaged.update_parameters(network))
        for epoch in range(1, options["epochs"] + 1):
            steps += len(batches := copies[epoch % len(copies)])
            history.append(
                {"step": steps, "epoch": epoch, "loss": _epoch(network, optimiser, batches, forgetting, generator)}
            )
            advance()
            f1, arrays = 0.0, cast(Network, averaged.module).arrays()
            if corpus.valid:
                f1 = history[-1]["valid_f1"] = corpus.validate(LstmScorer(arrays))
            # Until something is found, the newest weights are the best there are.
            if f1 > best_f1 or not best_f1:
                best_f1, best_epoch, best = f1, epoch, arrays
            elif epoch - best_epoch >= options["patience"]:
                break
    write_arrays(out / FILE, best | PUBLIC)
    return TrainingRecord(history, {"epochs": len(history), "best_epoch": best_epoch})


@torch.no_grad()
def _move_mean(means: Sequence[Tensor], weights: Sequence[Tensor], steps: Tensor | int) -> None:
    for mean, weight in zip(means, weights, strict=True):
        mean.lerp_(weight, 1 / (1 + AVERAGED_SHARE * int(steps)))


def _batches(
    examples: Sequence[TrainingExample], words: Keys, letters: Keys | None, size: int, rng: random.Random
) -> Batches:
    """Batches of like length, made once. Only their order changes between epochs."""
    size = max(1, min(size, len(examples) // LEAST_BATCHES))
    ordered = sorted(rng.sample(examples, len(examples)), key=lambda example: len(example.forms))
    return [
        (
            make_batch([example.forms for example in chosen], words, letters),
            torch.from_numpy(np.concatenate([example.targets for example in chosen])),
        )
        for chosen in (ordered[start : start + size] for start in range(0, len(ordered), size))
    ]


def _epoch(
    network: Network, optimiser: torch.optim.Optimizer, batches: Batches, forgetting: Keys, rng: np.random.Generator
) -> float:
    """One pass over the batches. Returns the mean loss a word."""
    total = 0.0
    for index in rng.permutation(len(batches)):
        batch, targets = batches[index]
        kept = rng.random(len(batch.words)) >= forgetting[batch.words]
        loss = network.loss(batch._replace(words=batch.words * kept), targets)
        optimiser.zero_grad()
        (loss / len(batch.lengths)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
        optimiser.step()
        total += loss.item()
    return total / sum(len(targets) for _, targets in batches)
