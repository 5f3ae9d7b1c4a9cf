"""The CRF. CRFsuite trains it, and numpy runs it.

CRFsuite's own tagger keeps state between calls and trusts the offsets in its file, so threads cannot
share it and a cut file can crash the process. Only the weights are kept.
"""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite

import lowres_ner
from lowres_ner.errors import WriteError
from lowres_ner.plugin import Corpus, TrainingRecord
from lowres_ner.progress import progress
from lowres_ner_baselines.batching import Passages, in_batches
from lowres_ner_baselines.chain import Floats, log_marginals
from lowres_ner_baselines.features import VERSION, features
from lowres_ner_baselines.options import checked
from lowres_ner_baselines.storing import Arrays, Keys, read_arrays, rows, write_arrays

FILE = "crf.safetensors"
NEVER = -100.0


class CrfScorer:
    """It changes nothing after it is built, so threads can share it."""

    def __init__(self, arrays: Arrays) -> None:
        if arrays["version"].item() != VERSION:
            raise ValueError("another version of the CRF's features made it")
        self._keys, self._transitions = arrays["keys"], arrays["transitions"]
        self._prior = arrays["prior"]
        if self._transitions.shape != (len(self._prior),) * 2:
            raise ValueError("its tables disagree on the number of tags")
        self._weights = np.zeros((len(self._keys) + 1, len(self._prior)), dtype=np.float32)
        self._weights[arrays["rows"], arrays["tags"]] = arrays["weights"]

    def __call__(self, passages: Passages) -> list[Floats]:
        return in_batches(self._score, passages)

    def _score(self, passages: Passages) -> Floats:
        found = rows(self._keys, np.ascontiguousarray(features(passages).T))
        emissions = np.tile(self._prior, (found.shape[1], 1))
        for column in found:
            emissions += self._weights.take(column, axis=0)
        return log_marginals(emissions, [len(passage) for passage in passages], self._transitions)


def load(folder: Path) -> CrfScorer:
    with read_arrays(folder / FILE) as arrays:
        return CrfScorer(arrays)


def train(corpus: Corpus, recipe: "lowres_ner.Recipe", out: Path) -> TrainingRecord:
    options = checked(recipe.options, may_be_zero=("l1", "l2"))
    examples = lowres_ner.examples(corpus.train, corpus.language, corpus.script)
    words = sum(len(example.forms) for example in examples)
    with progress("Training the CRF", options["iterations"]) as step:
        arrays, losses = fit(examples, corpus.tags, options, step)
    write_arrays(out / FILE, arrays)
    history = [{"step": n, "epoch": n, "loss": loss / words} for n, loss in enumerate(losses, 1)]
    if history and corpus.valid:
        history[-1]["valid_f1"] = corpus.validate(CrfScorer(arrays))
    return TrainingRecord(history, {"iterations": len(losses), "features": len(arrays["keys"])})


def fit(
    examples: Sequence[Any], tags: Sequence[str], options: Mapping[str, Any], step: Callable[[], None]
) -> tuple[Arrays, list[float]]:
    """The model's arrays, and the loss after each iteration."""
    keys = features([example.forms for example in examples])
    known, numbers = np.unique(keys, return_inverse=True)
    # CRFsuite gets only numbers, since it reports its weights in a text format that words could break.
    names = np.arange(len(known)).astype(str).astype(object)[numbers.reshape(keys.shape)]
    codes = {tag: str(number) for number, tag in enumerate(tags)}

    trainer = _Trainer(verbose=False)
    trainer.step = step
    trainer.set_params(
        {
            "c1": options["l1"],
            "c2": options["l2"],
            "max_iterations": options["iterations"],
            "feature.possible_transitions": True,
        }
    )
    start = 0
    for example in examples:
        end = start + len(example.forms)
        trainer.append(names[start:end].tolist(), [codes[tag] for tag in example.tags])
        start = end
    with tempfile.TemporaryDirectory() as scratch:
        trainer.train(path := str(Path(scratch, "model")))
        try:
            with (tagger := pycrfsuite.Tagger()).open(path):
                model = tagger.info()
        except ValueError as error:  # CRFsuite does not say that its write failed.
            raise WriteError(f"{scratch}: the CRF could not be written. Free some disk space there.") from error
    return _arrays(model, known, len(tags)), [entry["loss"] for entry in trainer.logparser.iterations]


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    step: Callable[[], None]

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.step()


def _arrays(model: Any, known: Keys, tag_count: int) -> Arrays:
    pairs = np.array([*model.state_features], dtype=np.int64).reshape(-1, 2)
    used, places = np.unique(pairs[:, 0], return_inverse=True)
    transitions = np.zeros((tag_count, tag_count), dtype=np.float32)
    for (before, after), weight in model.transitions.items():
        transitions[int(before), int(after)] = weight
    # A tag that training never met has no weights, which would make it as likely as any other.
    prior = np.full(tag_count, NEVER, dtype=np.float32)
    prior[[int(label) for label in model.labels]] = 0
    return {
        "version": np.array([VERSION]),
        "keys": known[used],
        "rows": (places + 1).astype(np.int32),
        "tags": pairs[:, 1].astype(np.int32),
        "weights": np.array([*model.state_features.values()], dtype=np.float32),
        "transitions": transitions,
        "prior": prior,
    }
