"""Scoring windows with ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from lowres_ner.cluster import cores
from lowres_ner.encoding.windows import Scores, Window
from lowres_ner.tagging.runtime import open_session


class OnnxBackend:
    """One unpadded window a call, a call on each core.

    int8 scales are taken from all that a call holds, so in a batch a window's scores would depend on its
    neighbours.
    """

    def __init__(self, path: Path) -> None:
        self._session = open_session(path)

    def __call__(self, windows: Sequence[Window]) -> list[Scores]:
        if (threads := min(cores(), len(windows))) <= 1:
            return list(map(self._run, windows))
        with ThreadPoolExecutor(threads) as pool:  # One for each call, so that a short call never waits for a long one.
            return list(pool.map(self._run, windows))

    def _run(self, window: Window) -> Scores:
        feed = {"input_ids": np.array([window.ids], np.int64), "firsts": np.array(window.firsts, np.int64)}
        logits: Scores = self._session.run(["logits"], feed)[0]
        return logits
