"""A BiLSTM that runs from torch's weights, without torch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from lowres_ner.tagging.runtime import open_session

Floats = NDArray[np.float32]
# torch orders the gates as input, forget, cell and output. ONNX wants input, output, forget and cell.
_GATES = [0, 3, 1, 2]


class BiLstm:
    """Two one-layer `torch.nn.LSTM`s, whose states are joined. Several threads may call it at once.

    `arrays` holds their weights under torch's names, after the prefixes "rightward." and "leftward.". Arrays that
    are missing or do not fit together raise a KeyError or a ValueError.
    """

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        inputs, recurrent = _both_ways(arrays, "weight_ih_l0"), _both_ways(arrays, "weight_hh_l0")
        biases = np.hstack([_both_ways(arrays, "bias_ih_l0"), _both_ways(arrays, "bias_hh_l0")])
        self.input_size, self.hidden_size = inputs.shape[2], recurrent.shape[2]
        if not inputs.shape[1] == recurrent.shape[1] == biases.shape[1] / 2 == 4 * self.hidden_size:
            raise ValueError("the sizes of the LSTM's weights do not fit together")
        weights = {"W": inputs, "R": recurrent, "B": biases}
        graph = helper.make_graph(
            [helper.make_node("LSTM", ["X", *weights], ["Y"], hidden_size=self.hidden_size, direction="bidirectional")],
            "bilstm",
            [helper.make_tensor_value_info("X", TensorProto.FLOAT, ["words", 1, self.input_size])],
            [helper.make_tensor_value_info("Y", TensorProto.FLOAT, ["words", 2, 1, self.hidden_size])],
            [numpy_helper.from_array(array, name) for name, array in weights.items()],
        )
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
        self._session = open_session(model.SerializeToString())

    def __call__(self, vectors: Floats, lengths: Sequence[int] | None = None) -> Floats:
        """The states, shaped (words, 2 * hidden_size), of `vectors` shaped (words, input_size).

        `lengths` cuts the words into passages, none of them empty. Each runs on its own, so its states do not
        depend on the others, even in the last bit.
        """
        passages = [vectors] if lengths is None else np.split(vectors, np.cumsum(lengths)[:-1])
        states = [self._session.run(["Y"], {"X": passage[:, None]})[0] for passage in passages]
        return np.concatenate(states).reshape(len(vectors), -1)


def _both_ways(arrays: Mapping[str, NDArray[Any]], name: str) -> Floats:
    both = np.stack([arrays[f"{way}.{name}"] for way in ("rightward", "leftward")]).astype(np.float32)
    return both.reshape(2, 4, -1)[:, _GATES].reshape(both.shape)
