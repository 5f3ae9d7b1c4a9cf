"""The BiLSTMs, as they run without torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import lowres_ner
from lowres_ner.plugin import Corpus, ExportOptions
from lowres_ner_baselines.batching import Passages, in_batches
from lowres_ner_baselines.chain import Floats, log_marginals, times
from lowres_ner_baselines.features import plain
from lowres_ner_baselines.storing import Arrays, Keys, export_arrays, key, read_arrays, rows

FILE = "bilstm.safetensors"
# The CNN reads this many letters from each end of a word.
LETTERS_AN_END = 12
# Seconds on one core of an ordinary CPU, for a character of training text and an epoch. Most runs stop early.
_SECONDS = 8e-6


class Batch(NamedTuple):
    """`words` and `letters` have a row for each distinct word; `kinds` gives each running word's row."""

    words: Keys
    letters: Keys
    kinds: Keys
    lengths: list[int]


def word_keys(words: Sequence[str]) -> Keys:
    return np.array([key(plain(word)) for word in words], dtype=np.int64)


def make_batch(passages: Passages, known_words: Keys, known_letters: Keys | None) -> Batch:
    """Among the letters, 0 is padding and 1 an unknown letter."""
    numbers: dict[str, int] = {}
    kinds = [numbers.setdefault(word, len(numbers)) for passage in passages for word in passage]
    letters = np.zeros(0, dtype=np.int64)
    if known_letters is not None:
        ends = [word[:LETTERS_AN_END] + word[LETTERS_AN_END:][-LETTERS_AN_END:] for word in numbers]
        points = np.array(ends).view(np.uint32).reshape(len(ends), -1).astype(np.int64)
        letters = np.where(points == 0, 0, rows(known_letters, points) + 1)
    words = rows(known_words, word_keys(list(numbers)))
    return Batch(words, letters, np.array(kinds, np.int64), [len(passage) for passage in passages])


class LstmScorer:
    """The arrays are the state of a `Network`."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays, self._lstm = arrays, lowres_ner.BiLstm(arrays)
        self([["a"]])  # Arrays that do not fit together fail now.

    def __call__(self, passages: Passages) -> list[Floats]:
        return in_batches(self._score, passages)

    def _score(self, passages: Passages) -> Floats:
        arrays = self._arrays
        batch = make_batch(passages, arrays["known_words"], arrays.get("known_letters"))
        vectors = arrays["words.weight"][batch.words]
        if "known_letters" in arrays:
            vectors = np.hstack([vectors, self._spelling(batch.letters)])
        states = self._lstm(vectors[batch.kinds], batch.lengths)
        scores: Floats = times(states, arrays["output.weight"].T) + arrays["output.bias"]
        return log_marginals(scores, batch.lengths, arrays["transitions"]) if "transitions" in arrays else scores

    def _spelling(self, letters: Keys) -> Floats:
        """The character CNN: each filter's strongest response over a word's letters."""
        filters, present = self._arrays["convolution.weight"], letters > 0
        padded = np.pad(self._arrays["letters.weight"][letters], ((0, 0), (1, 1), (0, 0)))
        trigrams = sliding_window_view(padded, 3, axis=1)[present]
        responses = np.zeros((*letters.shape, len(filters)), np.float32)
        flat = filters.reshape(len(filters), -1).T
        responses[present] = times(trigrams.reshape(-1, len(flat)), flat) + self._arrays["convolution.bias"]
        strongest: Floats = responses.max(axis=1, initial=0)
        return strongest


def load(folder: Path) -> LstmScorer:
    with read_arrays(folder / FILE) as arrays:
        return LstmScorer(arrays)


def export(source: Path, target: Path, options: ExportOptions) -> None:
    export_arrays(source / FILE, target / FILE)


def expected_seconds(corpus: Corpus, recipe: "lowres_ner.Recipe") -> float:
    copies = 1 + bool(recipe.distill.teacher) * (recipe.distill.augment + bool(corpus.text))
    return float(_SECONDS * corpus.characters * copies * recipe.options["epochs"])
