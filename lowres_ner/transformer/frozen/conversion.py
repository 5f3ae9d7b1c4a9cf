"""Turning a pretrained encoder into the int8 graph that gives its hidden states."""

import hashlib
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from transformers import AutoModel

from lowres_ner.errors import UsageError
from lowres_ner.files import write_json
from lowres_ner.tagging.frozen_encoder import GRAPH_FILE
from lowres_ner.transformer.encoder import Pretrained
from lowres_ner.transformer.onnx.graph import fits, states_graph
from lowres_ner.transformer.onnx.tracing import trace

WINDOW = 256
# Of twelve layers, these carried over best from one language to another.
DEPTHS = (7 / 12, 9 / 12, 11 / 12)
# The graph is calibrated on pieces drawn from this many first ids, which are the commonest. It needs no user's text.
COMMON_PIECES = 30_000


def convert(encoder: Pretrained, layers: Sequence[int], folder: Path) -> None:
    """Write the files that a `WordEncoder` opens. With no `layers`, they are chosen by the encoder's depth."""
    depth: int = encoder.config.num_hidden_layers
    layers = layers or sorted({max(1, round(depth * share)) for share in DEPTHS})
    if max(layers) > depth:
        raise UsageError(f"options.layers has {max(layers)}, but {encoder.name} has {depth} layers. Choose among them.")
    model, window = encoder.model(AutoModel).eval(), min(WINDOW, encoder.longest_window)
    pieces, rng = encoder.pieces, random.Random(0)
    drawn = [rng.randrange(4, min(COMMON_PIECES, encoder.tokenizer.get_vocab_size())) for _ in range(100)]
    sample = [*pieces.opening, *drawn, *pieces.closing][:window]
    if fits(model.config):
        onnx.save(states_graph(model, "int8", sample, layers, window), folder / GRAPH_FILE)
    else:
        model.set_attn_implementation("eager")
        # A whole window, so that no branch for short inputs is taken for the only one.
        ids = torch.arange(window)[None] % model.config.vocab_size
        axes = {"input_ids": {1: "pieces"}, "states": {1: "pieces"}}
        trace(_States(model, layers), (ids,), axes, folder / GRAPH_FILE, int8=True)
    encoder.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    settings = {
        "unknown_id": encoder.unknown,
        "window": window,
        "layers": list(layers),
        "width": len(layers) * model.config.hidden_size,
        "fingerprint": _fingerprint(model),
        "revision": encoder.revision,
    }
    write_json(folder / "config.json", {"lowres_ner": settings})


class _States(torch.nn.Module):
    def __init__(self, model: Any, layers: Sequence[int]) -> None:
        super().__init__()
        self.model, self.layers = model, layers

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        states = self.model(input_ids=input_ids, output_hidden_states=True).hidden_states
        return torch.cat([states[layer] for layer in self.layers], dim=2)


def _fingerprint(model: Any) -> str:
    """A hash of each tensor's first weights, by which an encoder is known under any name. A pooler may be random."""
    tensors = (weights.detach() for name, weights in model.named_parameters() if "pooler" not in name)
    return hashlib.sha256(b"".join(sorted(own.flatten()[:64].numpy().tobytes() for own in tensors))).hexdigest()[:16]
