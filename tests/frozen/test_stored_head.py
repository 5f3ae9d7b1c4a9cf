"""A head of format 1, written here without the package, must score in every later release as it did then."""

import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from lowres_ner.errors import DataError
from lowres_ner.tagging.frozen import load_head

FEATURES = ["shape=Aa", "shape=AA", "shape=a", "prefix1=d", "prefix3=201", "prefix3=000", "suffix2=ma", "suffix3=ngo"]
LSTM = {"weight_ih_l0": (8, 3), "weight_hh_l0": (8, 2), "bias_ih_l0": (8,), "bias_hh_l0": (8,)}
SHAPES = {
    "mean": (4,),
    "deviation": (4,),
    "projection.weight": (3, 4),
    "projection.bias": (3,),
    "features.weight": (9, 3),
    **{f"{way}.{name}": shape for way in ("rightward", "leftward") for name, shape in LSTM.items()},
    "output.weight": (3, 7),
    "output.bias": (3,),
}
SCORES = [[-0.258, -1.482, -69.078], [-0.331, -1.536, -2.71], [-0.258, -1.812, -2.75]]


def write_head(folder, version):
    arrays = {
        name: np.sin(np.arange(np.prod(shape)) * (number + 1.3) + 1).astype(np.float32).reshape(shape)
        for number, (name, shape) in enumerate(SHAPES.items())
    }
    header = json.dumps({"format_version": version, "features": FEATURES})
    save_file(arrays, folder / "head.safetensors", {"lowres_ner": header})


def test_a_head_of_format_1_scores_as_it_did(tmp_path):
    write_head(tmp_path, 1)
    vectors = np.cos(np.arange(12)).astype(np.float16).reshape(3, 4)
    np.testing.assert_allclose(load_head(tmp_path)([["Dolma", "NGO", "2018"]], [vectors])[0], SCORES, atol=2e-3)


def test_a_head_of_a_later_format_asks_for_an_upgrade(tmp_path):
    write_head(tmp_path, 2)
    with pytest.raises(DataError, match="Upgrade"):
        load_head(tmp_path)
