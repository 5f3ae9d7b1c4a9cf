"""A frozen encoder: from word forms to word vectors, without torch."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lowres_ner.cluster import cores
from lowres_ner.encoding.windows import Window, Windower
from lowres_ner.tagging.encoder_folder import load_windower
from lowres_ner.tagging.runtime import open_session

GRAPH_FILE = "encoder.onnx"
ENCODER_FILES = (GRAPH_FILE, "tokenizer.json", "config.json")
_LARGEST = np.finfo(np.float16).max
Passages = Sequence[Sequence[str]]
# Half precision is far finer than the int8 arithmetic, and what is cached then equals what tagging computes.
Vectors = NDArray[np.float16]


class WordEncoder:
    """The encoder whose `ENCODER_FILES` lie in `folder`. They are opened on first use.

    A word's vector is the mean of its pieces' states, at each of the graph's layers. Each window runs alone, as
    int8 scales are taken from all that a call holds.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pool = ThreadPoolExecutor(cores())

    @cached_property
    def windower(self) -> Windower:
        return load_windower(self.folder)

    @cached_property
    def session(self) -> Any:
        return open_session(self.folder / GRAPH_FILE)

    def __call__(self, passages: Passages) -> list[Vectors]:
        """For each non-empty passage, its vectors shaped (words, width)."""
        session, word = self.session, self.windower.pieces.word
        closing = len(self.windower.pieces.closing)

        def pooled(job: tuple[Sequence[str], Window]) -> Vectors:
            forms, window = job
            states = session.run(["states"], {"input_ids": np.array([window.ids], np.int64)})[0][0]
            last = len(word(forms[window.word + len(window.firsts) - 1]))
            end = min(window.firsts[-1] + last, len(window.ids) - closing)
            sizes = np.diff([*window.firsts, end]).astype(np.float32)
            means = np.repeat(np.diag(1 / sizes), sizes.astype(np.intp), axis=1) @ states[window.firsts[0] : end]
            return np.asarray(means.clip(-_LARGEST, _LARGEST), np.float16)

        jobs = [[(forms, window) for window in self.windower(forms)] for forms in passages]
        done = self._pool.map(pooled, chain.from_iterable(jobs))
        return [np.concatenate(list(islice(done, len(windows)))) for windows in jobs]
