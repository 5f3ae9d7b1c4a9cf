"""Any architecture as torch traces it, and as far as ONNX Runtime can fuse it."""

import logging
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path

import torch

import lowres_ner.tagging.runtime  # noqa: F401 (It turns telemetry off before the quantiser loads ONNX Runtime.)
from lowres_ner.transformer.onnx.graph import OPSET


def trace(
    module: torch.nn.Module,
    sample: tuple[torch.Tensor, ...],
    axes: Mapping[str, Mapping[int, str]],
    path: Path,
    int8: bool,
) -> None:
    """Write `module` to `path`. `axes` names each input and then the output, with the axes whose size varies."""
    from onnxruntime.quantization import quantize_dynamic

    *inputs, output = axes
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        traced = Path(folder) / "float.onnx" if int8 else path
        torch.onnx.export(
            module.eval(),
            sample,
            str(traced),
            input_names=inputs,
            output_names=[output],
            dynamic_axes=axes,
            opset_version=OPSET,
            dynamo=False,
        )
        if int8:
            # The quantiser gives advice on the root logger, which would give itself a lasting handler for that.
            logging.root.addHandler(silence := logging.NullHandler())
            try:
                quantize_dynamic(traced, path, per_channel=True, reduce_range=True)
            finally:
                logging.root.removeHandler(silence)
