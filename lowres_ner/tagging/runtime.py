"""The one place that imports ONNX Runtime, so that its telemetry is always off."""

from pathlib import Path
from typing import Any

import onnxruntime

from lowres_ner.errors import DataError

onnxruntime.disable_telemetry_events()  # Older Windows builds do not heed the variable that `environment` sets.


def open_session(model: Path | bytes) -> Any:
    """A session that computes on the calling thread. Several threads may run it at once."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every length.
    options.log_severity_level = 4
    try:
        # The fused SkipLayerNormalization is several times slower on a CPU than its two parts.
        return onnxruntime.InferenceSession(
            model, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
    except Exception as error:  # onnxruntime's errors share no narrower base.
        where = model if isinstance(model, Path) else None
        raise DataError(f"this cannot be loaded ({error}). Restore it from a copy.", where) from error
