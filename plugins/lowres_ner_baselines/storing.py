"""Model files. They are safetensors, so loading runs no code, and they hold hashes in place of words."""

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


def key(text: str) -> int:
    """A model gets handed on, so its file does not list the names that it learned from."""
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
