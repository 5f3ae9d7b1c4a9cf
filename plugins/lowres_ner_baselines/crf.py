"""The CRF, as numpy runs it.

CRFsuite's own tagger keeps state between calls and trusts the offsets in its file, so threads cannot share it and a
cut file can crash the process. Only the weights are kept.
"""

from pathlib import Path

import numpy as np

import lowres_ner
from lowres_ner.plugin import Corpus, ExportOptions, export_lists, read_lists
from lowres_ner_baselines.batching import Passages, in_batches
from lowres_ner_baselines.chain import Floats, log_marginals
from lowres_ner_baselines.features import VERSION, Features
from lowres_ner_baselines.storing import Arrays, export_arrays, read_arrays, rows

FILE = "crf.safetensors"
# Seconds on one core of an ordinary CPU, for a character of training text, a tag and an iteration.
_SECONDS = 2.5e-8


class CrfScorer:
    """It changes nothing after it is built, so threads can share it."""

    def __init__(self, arrays: Arrays, features: Features) -> None:
        if not 1 <= arrays["version"].item() <= VERSION:
            raise ValueError("a later version of the CRF's features made it")
        self._features, self._keys, self._transitions = features, arrays["keys"], arrays["transitions"]
        self._prior = arrays["prior"]
        if self._transitions.shape != (len(self._prior),) * 2:
            raise ValueError("its tables disagree on the number of tags")
        self._weights = np.zeros((len(self._keys) + 1, len(self._prior)), dtype=np.float32)
        self._weights[arrays["rows"], arrays["tags"]] = arrays["weights"]

    def __call__(self, passages: Passages) -> list[Floats]:
        return in_batches(self._score, passages)

    def _score(self, passages: Passages) -> Floats:
        found = rows(self._keys, np.ascontiguousarray(self._features(passages).T))
        emissions = np.tile(self._prior, (found.shape[1], 1))
        for column in found:
            emissions += self._weights.take(column, axis=0)
        return log_marginals(emissions, [len(passage) for passage in passages], self._transitions)


def load(folder: Path) -> CrfScorer:
    with read_arrays(folder / FILE) as arrays:
        return CrfScorer(arrays, Features(arrays.get("common", np.zeros(0, np.int64)), read_lists(folder)))


def export(source: Path, target: Path, options: ExportOptions) -> None:
    export_arrays(source / FILE, target / FILE)
    export_lists(source, target, options.keep_names)


def expected_seconds(corpus: Corpus, recipe: "lowres_ner.Recipe") -> float:
    return float(_SECONDS * corpus.characters * (len(corpus.tags) + 10) * recipe.options["iterations"])
