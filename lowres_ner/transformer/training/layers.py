"""Which layer of an encoder a weight belongs to, and leaving the first layers untrained."""

import re
from typing import Any


def layer_of(weight_name: str) -> int | None:
    found = re.search(r"\.layers?\.(\d+)\.", weight_name)
    return int(found[1]) if found else None


def freeze_first(model: Any, layers: int) -> None:
    """The embeddings are frozen with them, so that the backward pass ends above them."""
    if layers:
        for name, weight in model.named_parameters():
            layer = layer_of(name)
            weight.requires_grad_("embeddings" not in name if layer is None else layer >= layers)
