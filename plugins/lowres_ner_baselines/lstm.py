"""Training the two BiLSTMs, on the CPU. The epoch that is best on validation is kept."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

import lowres_ner
from lowres_ner.plugin import Corpus, TrainingRecord
from lowres_ner.progress import progress
from lowres_ner_baselines.network import FILE, Batch, Network, word_keys
from lowres_ner_baselines.options import checked
from lowres_ner_baselines.storing import write_arrays

log = logging.getLogger("lowres_ner")
# A small corpus gets smaller batches, or an epoch would hold too few updates to learn from.
LEAST_BATCHES = 32
LARGEST_GRADIENT = 5.0


def train_bilstm(corpus: Corpus, recipe: "lowres_ner.Recipe", out: Path) -> TrainingRecord:
    return _train(corpus, recipe, out, full=False)


def train_bilstm_cnn_crf(corpus: Corpus, recipe: "lowres_ner.Recipe", out: Path) -> TrainingRecord:
    return _train(corpus, recipe, out, full=True)


def _train(corpus: Corpus, recipe: "lowres_ner.Recipe", out: Path, full: bool) -> TrainingRecord:
    options = checked(recipe.options)
    examples = lowres_ner.examples(corpus.train, corpus.language, corpus.script)
    forms = Counter(form for example in examples for form in example.forms)
    words, kinds = np.unique(word_keys(list(forms)), return_inverse=True)
    letters = np.array(sorted(map(ord, set("".join(forms)))), dtype=np.int64) if full else None
    # Rare words often stand in for the unknown word, which would otherwise never be learned.
    counts = np.bincount(kinds, list(forms.values()))
    forgetting = torch.tensor([0, *(0.5 / counts)])

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(recipe.seed)
        network = Network(words, letters, options["hidden"], len(corpus.tags))
        optimiser = torch.optim.Adam(network.parameters(), options["learning_rate"], fused=True)
        batches = _batches(network, examples, corpus.tags, options["batch_size"])
        history: list[dict[str, float]] = []
        best_f1, best_epoch = 0.0, 0
        with progress("Training", options["epochs"] * len(batches)) as step:
            for epoch in range(1, options["epochs"] + 1):
                loss = _epoch(network, optimiser, batches, forgetting, step) / forms.total()
                history.append({"step": epoch * len(batches), "epoch": epoch, "loss": loss})
                f1 = 0.0
                if corpus.valid:
                    f1 = history[-1]["valid_f1"] = corpus.validate(network.eval().score)
                    log.info("Epoch %d: loss %.3f, validation F1 %.1f", epoch, loss, 100 * f1)
                # Until something is found, the newest weights are the best there are.
                if f1 > best_f1 or not best_f1:
                    best_f1, best_epoch = f1, epoch
                    best = {name: tensor.numpy().copy() for name, tensor in network.state_dict().items()}
                elif epoch - best_epoch >= options["patience"]:
                    break
    write_arrays(out / FILE, best)
    return TrainingRecord(history, {"epochs": len(history), "best_epoch": best_epoch})


def _batches(network: Network, examples: Sequence[Any], tags: Sequence[str], size: int) -> list[tuple[Batch, Tensor]]:
    """Batches of like length, made once. Only their order changes between epochs."""
    size = max(1, min(size, len(examples) // LEAST_BATCHES))
    numbers = {tag: number for number, tag in enumerate(tags)}
    shuffled = (examples[index] for index in torch.randperm(len(examples)).tolist())
    ordered = sorted(shuffled, key=lambda example: len(example.forms))
    return [
        (
            network.batch([example.forms for example in chosen]),
            torch.tensor([numbers[tag] for example in chosen for tag in example.tags]),
        )
        for chosen in (ordered[start : start + size] for start in range(0, len(ordered), size))
    ]


def _epoch(
    network: Network,
    optimiser: torch.optim.Optimizer,
    batches: Sequence[tuple[Batch, Tensor]],
    forgetting: Tensor,
    step: Callable[[], None],
) -> float:
    """One pass over the batches. Returns the summed loss."""
    network.train()
    total = 0.0
    for index in torch.randperm(len(batches)).tolist():
        batch, tags = batches[index]
        kept = torch.rand(len(batch.words)) >= forgetting[batch.words]
        loss = network.loss(batch._replace(words=batch.words * kept), tags)
        optimiser.zero_grad()
        (loss / len(batch.lengths)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT)
        optimiser.step()
        total += loss.item()
        step()
    return total
