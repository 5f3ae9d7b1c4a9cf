"""How long fine-tuning will take, from a short measurement of this machine."""

import time
from functools import cache
from typing import Any

import torch

from lowres_ner import cluster
from lowres_ner.devices import device

# Training takes this many times as long as its matrix products alone, validation included. bf16 speeds up only them.
OVERHEAD = {"float32": 1.25, "bf16": 2.6}
# Loading, saving and the int8 copy, for an encoder of base size.
FIXED_SECONDS = 25
_ROWS, _PROBE_SECONDS = 512, 0.3


def training_seconds(config: Any, precision: str, layers: float, pieces: float) -> float:
    """`pieces` counts every pass. A layer has 12 weights for each pair of channels, and each takes 6 operations."""
    width = config.hidden_size
    operations = 6 * 12 * width**2 * layers * pieces / cluster.size()
    products = operations / _operations_a_second(width, precision, device())
    return float(OVERHEAD[precision] * products + FIXED_SECONDS * (width / 768) ** 2)


@cache
def _operations_a_second(width: int, precision: str, place: str) -> float:
    kind = torch.bfloat16 if precision == "bf16" else torch.float32
    rows, weights = (torch.ones(shape, dtype=kind, device=place) for shape in ((_ROWS, width), (width, 4 * width)))
    (rows @ weights)[0, 0].item()
    products, started = 0, time.perf_counter()
    while (spent := time.perf_counter() - started) < _PROBE_SECONDS:
        (rows @ weights)[0, 0].item()  # Reading a value waits for a GPU.
        products += 1
    return products * 2 * _ROWS * 4 * width**2 / spent
