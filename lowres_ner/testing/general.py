"""A stand-in for the general head, for tests that must not download its encoder."""

from pathlib import Path

import numpy as np

from lowres_ner.transformer.frozen.encoder import FrozenEncoder
from lowres_ner.transformer.frozen.general import GENERAL_TAGS, POOLED, GeneralHead
from lowres_ner.transformer.frozen.network import Network


def tiny_general_head(folder: Path) -> GeneralHead:
    """An untrained general head for the encoder in `folder`."""
    encoder = FrozenEncoder(str(folder))
    arrays = Network(encoder.width, 0, len(GENERAL_TAGS), np.random.default_rng(0)).arrays()
    del arrays["features.weight"]
    arrays[f"mean.{POOLED}"] = np.zeros(encoder.width, np.float32)
    arrays[f"deviation.{POOLED}"] = np.ones(encoder.width, np.float32)
    about = {"encoder": "tiny", "fingerprint": encoder.fingerprint, "layers": encoder.layers, "languages": ["en"]}
    return GeneralHead(arrays, about | {"terms": "Share alike."})
