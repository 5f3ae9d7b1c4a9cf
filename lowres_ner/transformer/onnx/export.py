"""Writing a classifier as one ONNX file."""

import logging
import random
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch

from lowres_ner.encoding.windows import Windower
from lowres_ner.files import read_json, staged
from lowres_ner.plugin import Precision
from lowres_ner.tagging.encoder_folder import USED_PIECES_FILE
from lowres_ner.transformer.onnx.graph import OPSET, fits, fused_graph


def sample_window(folder: Path, windower: Windower) -> list[int]:
    """Pieces of the training text at random. A layer's large channels hardly depend on what it reads."""
    used = random.Random(0).choices(read_json(folder / USED_PIECES_FILE) or [windower.pieces.unknown], k=100)
    return windower.cut([id] for id in used)[0].ids


def int8_precisions(model: Any) -> list[Precision]:
    """The kinds of int8 that this model can be written in, the fastest first."""
    return ["int8", "int8-blocks"] if fits(model.config) else ["int8"]


def write_onnx(model: Any, path: Path, precision: Precision, sample: Sequence[int]) -> None:
    with staged(path) as scratch:
        if fits(model.config):
            onnx.save(fused_graph(model, precision, sample), scratch)
        else:
            _trace(model, scratch, int8=precision != "float32")


class _AtFirsts(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: torch.Tensor, firsts: torch.Tensor) -> Any:
        return self.model(input_ids=input_ids).logits[0].index_select(0, firsts)


def _trace(model: Any, path: Path, int8: bool) -> None:
    """Any other architecture, as torch traces it and as far as ONNX Runtime can fuse it."""
    from onnxruntime.quantization import quantize_dynamic

    model.set_attn_implementation("eager")
    # A whole window, so that no branch for short inputs is taken for the only one.
    length = model.config.lowres_ner["window"]
    sample = (torch.arange(length)[None] % model.config.vocab_size, torch.tensor([1, 2]))
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        traced = Path(folder) / "float.onnx" if int8 else path
        torch.onnx.export(
            _AtFirsts(model).eval(),
            sample,
            str(traced),
            input_names=["input_ids", "firsts"],
            output_names=["logits"],
            dynamic_axes={"input_ids": {1: "pieces"}, "firsts": {0: "words"}, "logits": {0: "words"}},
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
