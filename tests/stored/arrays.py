"""Writes a stored model's binary files from their descriptions. Nothing here may change, or use lowres_ner.

`NAME.arrays.json` describes the file `NAME`. An array is listed in full if it is an index, and is otherwise made by
a formula. `NAME.graph.txt` is an ONNX graph without its constants, and `NAME.metadata.json` a safetensors header.
"""

import json
import math
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors.numpy import save

SUFFIX = ".arrays.json"


def array(name: str, dtype: str, shape: list[int], peak: float = 1.0, values: list[int] | None = None) -> NDArray[Any]:
    if values is not None:
        return np.array(values, dtype).reshape(shape)
    steps = np.arange(math.prod(shape), dtype=np.int64) + zlib.crc32(name.encode()) % 10_007
    noise = (steps * steps * 7919 % 10_007) / 5003 - 1
    return np.asarray(noise * peak).astype(dtype).reshape(shape)


def write_binaries(folder: Path) -> None:
    for description in folder.rglob(f"*{SUFFIX}"):
        path = description.with_name(description.name.removesuffix(SUFFIX))
        arrays = {name: array(name, **about) for name, about in json.loads(description.read_bytes()).items()}
        description.unlink()
        if path.suffix == ".onnx":
            graph = path.with_name(f"{path.name}.graph.txt")
            model = onnx.parser.parse_model(graph.read_text("utf-8"))
            model.graph.initializer.extend(onnx.numpy_helper.from_array(value, name) for name, value in arrays.items())
            path.write_bytes(model.SerializeToString())
            graph.unlink()
        else:
            header = path.with_name(f"{path.name}.metadata.json")
            path.write_bytes(save(arrays, json.loads(header.read_bytes()) if header.exists() else None))
            header.unlink(missing_ok=True)
