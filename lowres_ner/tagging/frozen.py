"""Tagging with a small head on a frozen encoder, without torch."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from lowres_ner.encoding.marginals import tag_marginals
from lowres_ner.encoding.windows import Scores
from lowres_ner.errors import DataError
from lowres_ner.plugin import read_lists
from lowres_ner.tagging.frozen_encoder import Passages, Vectors, WordEncoder
from lowres_ner.tagging.frozen_features import WordFeatures
from lowres_ner.tagging.lstm import BiLstm

HEAD_FILE = "head.safetensors"
FORMAT_VERSION = 1
Arrays = Mapping[str, NDArray[Any]]


class Head:
    """Standardises word vectors, projects them, adds the words' features, and reads them with a BiLSTM.

    `arrays` has the weights under the names that training gives them, and the vectors' "mean" and "deviation".
    """

    def __init__(self, arrays: Arrays, features: WordFeatures) -> None:
        self.arrays = {name: np.asarray(array, np.float32) for name, array in arrays.items()}
        self.features, self._lstm = features, BiLstm(arrays)
        self._projection = (self.arrays["projection.weight"] / self.arrays["deviation"]).T
        if self.arrays["features.weight"].shape != (len(features.names) + 1, self._lstm.input_size):
            raise ValueError("the features do not fit their weights")

    def __call__(self, passages: Passages, vectors: list[Vectors]) -> list[Scores]:
        """Each word's log-probabilities. A passage is scored on its own, so they do not depend on the others."""
        arrays, scores = self.arrays, []
        for forms, own in zip(passages, vectors, strict=True):
            x = (own - arrays["mean"]) @ self._projection + arrays["projection.bias"]
            x += arrays["features.weight"][self.features(forms)].sum(axis=1)
            x *= 0.5 + 0.5 * np.tanh(0.7978845608 * (x + 0.044715 * x * x * x))  # GELU, in torch's tanh form.
            scores.append(np.hstack([self._lstm(x), x]) @ arrays["output.weight"].T + arrays["output.bias"])
        if not scores:
            return []
        lengths = list(map(len, scores))
        probabilities = tag_marginals(np.concatenate(scores), lengths)[0]
        return np.split(np.log(np.maximum(probabilities, 1e-30)), np.cumsum(lengths)[:-1])

    def save(self, folder: Path) -> None:
        write_arrays(folder / HEAD_FILE, self.arrays, {"features": self.features.names})


@dataclass(frozen=True)
class FrozenScorer:
    """The scorer of a head and the encoder that it was trained on."""

    encoder: Callable[[Passages], list[Vectors]]
    head: Head

    def __call__(self, passages: Passages) -> list[Scores]:
        return self.head(passages, self.encoder(passages))


def write_arrays(path: Path, arrays: Arrays, about: Mapping[str, Any]) -> None:
    """Write a head's arrays, with a description of them as JSON in the file's header."""
    header = {"lowres_ner": json.dumps({"format_version": FORMAT_VERSION, **about})}
    path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}, header))


def read_arrays(path: Path) -> tuple[dict[str, NDArray[Any]], dict[str, Any]]:
    with safe_open(path, "numpy") as file:
        about = json.loads(file.metadata()["lowres_ner"])
        if about["format_version"] > FORMAT_VERSION:
            raise DataError("this head was written by a later release. Upgrade lowres-ner.", path)
        return {name: file.get_tensor(name) for name in file.keys()}, about  # noqa: SIM118 (It is no mapping.)


def load_head(folder: Path) -> Head:
    try:
        arrays, about = read_arrays(folder / HEAD_FILE)
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("some weights are not numbers")
        return Head(arrays, WordFeatures(about["features"], read_lists(folder)))
    except (OSError, SafetensorError, LookupError, TypeError, ValueError) as error:
        raise DataError(f"this is damaged ({error}). Restore it from a copy.", folder / HEAD_FILE) from error


def load_frozen(folder: Path) -> FrozenScorer:
    scorer = FrozenScorer(WordEncoder(folder), load_head(folder))
    scorer([["a"]])  # A damaged encoder shows now, and not in the middle of a job.
    return scorer
