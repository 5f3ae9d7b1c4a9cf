"""Writing a classifier as one ONNX file."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch

from lowres_ner.encoding.windows import Windower
from lowres_ner.files import read_json, staged
from lowres_ner.plugin import Precision
from lowres_ner.tagging.encoder_folder import USED_PIECES_FILE
from lowres_ner.transformer.onnx.graph import fits, fused_graph
from lowres_ner.transformer.onnx.tracing import trace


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
    model.set_attn_implementation("eager")
    # A whole window, so that no branch for short inputs is taken for the only one.
    length = model.config.lowres_ner["window"]
    sample = (torch.arange(length)[None] % model.config.vocab_size, torch.tensor([1, 2]))
    trace(
        _AtFirsts(model),
        sample,
        {"input_ids": {1: "pieces"}, "firsts": {0: "words"}, "logits": {0: "words"}},
        path,
        int8,
    )
