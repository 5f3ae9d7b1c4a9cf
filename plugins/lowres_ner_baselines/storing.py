"""Model files. They are safetensors, so loading runs no code."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from lowres_ner.errors import DataError

Keys = NDArray[np.int64]
Arrays = dict[str, NDArray[Any]]
PUBLIC: Arrays = {"public": np.ones(1, np.int64)}
"""Marks a file that has no feature of private words. Those of model format 1 lack it."""


def key(text: str) -> int:
    """A number for a text. It hides nothing, since texts can be tried, so private words must get no key."""
    return crc32(text.encode("utf-8", "surrogatepass"))


def rows(known: Keys, keys: Keys) -> Keys:
    """Each key's place in the sorted `known`, counted from 1. Row 0 stands for every unknown key."""
    if not len(known):
        return np.zeros_like(keys)
    places = np.minimum(np.searchsorted(known, keys), len(known) - 1)
    return np.where(known[places] == keys, places + 1, 0)


def write_arrays(path: Path, arrays: Arrays) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in arrays.items()}))


def export_arrays(source: Path, target: Path) -> None:
    with read_arrays(source) as arrays:
        if not PUBLIC.keys() <= arrays.keys():
            raise DataError(
                "names can be read out of this model, which an earlier release trained. Train it again.", source
            )
    write_arrays(target, arrays)


@contextmanager
def read_arrays(path: Path) -> Iterator[Arrays]:
    """Yield the file's arrays. Whatever shows that they are no model becomes one clear error."""
    try:
        arrays = load(path.read_bytes())
        if not all(np.isfinite(array).all() for array in arrays.values()):
            raise ValueError("some weights are not numbers")
        yield arrays
    except (FileNotFoundError, SafetensorError, LookupError, ValueError, RuntimeError) as error:
        reason = " ".join(str(error).split())[:200]
        raise DataError(
            f"this model file is missing, cut short or damaged ({reason}). Copy it again, or train again.",
            path,
        ) from error
