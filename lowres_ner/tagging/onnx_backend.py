"""Scoring windows with ONNX Runtime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime

from lowres_ner.cluster import cores
from lowres_ner.encoding.windows import Scores, Window
from lowres_ner.errors import DataError


class OnnxBackend:
    """One unpadded window a call, a call on each core.

    int8 scales are taken from all that a call holds, so in a batch a window's scores would depend on its
    neighbours.
    """

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for every length.
        options.log_severity_level = 4
        try:
            # The fused SkipLayerNormalization is several times slower on a CPU than its two parts.
            self._session = onnxruntime.InferenceSession(
                path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise DataError(f"this cannot be loaded ({error}). Restore it from a copy.", path) from error
        self._pool = ThreadPoolExecutor(cores())

    def __call__(self, windows: Sequence[Window]) -> list[Scores]:
        return list(self._pool.map(self._run, windows))

    def _run(self, window: Window) -> Scores:
        feed = {"input_ids": np.array([window.ids], np.int64), "firsts": np.array(window.firsts, np.int64)}
        logits: Scores = self._session.run(["logits"], feed)[0]
        return logits
