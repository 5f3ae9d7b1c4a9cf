"""A BERT-shaped encoder written straight into ONNX Runtime's fused operators.

ONNX Runtime's optimiser fuses attention only in graphs that it recognises, and a new transformers release
traces to one that it does not. Written this way attention is always fused, and export takes a second.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from lowres_ner.plugin import Precision

OPSET = 17
# Of 0, 0.35, 0.5 and 0.7, this kept XLM-R's int8 logits nearest to float32 on validation text.
SMOOTHING = 0.35
BLOCK = 128
FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta")
_FUSED = ("DynamicQuantizeMatMul", "Gelu", "MatMulNBits", "MultiHeadAttention")


@dataclass(frozen=True)
class _Layer:
    projections: tuple[Any, Any, Any]
    mix: Any
    mix_norm: Any
    up: Any
    down: Any
    down_norm: Any


def fits(config: Any) -> bool:
    activation = getattr(config, "hidden_act", None) or getattr(config, "activation", None)
    return config.model_type in FAMILIES and activation == "gelu" and not getattr(config, "is_decoder", False)


def _layers(base: Any) -> list[_Layer]:
    if base.config.model_type == "distilbert":
        return [
            _Layer(
                (block.attention.q_lin, block.attention.k_lin, block.attention.v_lin),
                *(block.attention.out_lin, block.sa_layer_norm),
                *(block.ffn.lin1, block.ffn.lin2, block.output_layer_norm),
            )
            for block in base.transformer.layer
        ]
    return [
        _Layer(
            (block.attention.self.query, block.attention.self.key, block.attention.self.value),
            *(block.attention.output.dense, block.attention.output.LayerNorm),
            *(block.intermediate.dense, block.output.dense, block.output.LayerNorm),
        )
        for block in base.encoder.layer
    ]


def _array(tensor: Any) -> NDArray[np.float32]:
    return np.asarray(tensor.detach().numpy(), dtype=np.float32)


def _quantised(weights: NDArray[np.float32], axis: int, peak: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = np.maximum(np.maximum(weights.max(axis=axis), -weights.min(axis=axis)), 1e-12) / peak
    scaled = weights / np.expand_dims(scales, axis)
    return np.rint(scaled, out=scaled).astype(np.int8), scales.astype(np.float32)


class _Graph:
    def __init__(self, precision: Precision, inputs: Mapping[Any, NDArray[np.float32]]) -> None:
        self.precision, self.inputs = precision, inputs
        self.smoothed: dict[str, str] = {}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        domain = "com.microsoft" if kind in _FUSED else ""
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def linear(self, x: str, module: Any) -> str:
        weights, bias = _array(module.weight).T, _array(module.bias)
        if self.precision == "float32":
            return self.op("Add", self.op("MatMul", x, weights), bias)
        if self.precision == "int8-blocks":
            return self._in_blocks(x, weights.T, bias)
        # A few input channels are far larger than the rest, and would use up the input's one scale. So part of
        # their size moves into the weights, as in SmoothQuant (Xiao et al. 2023).
        sizes = np.maximum(np.abs(self.inputs[module]).max(axis=0), 1e-2) ** SMOOTHING
        if x not in self.smoothed:
            self.smoothed[x] = self.op("Mul", x, 1 / sizes)
        x, weights = self.smoothed[x], weights * sizes[:, None]
        # Seven bits: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow.
        rounded, scales = _quantised(weights, 0, peak=63)
        # Inputs are far from zero on average, so rounding shifts each output. The bias takes that shift back.
        shift = (self.inputs[module].mean(axis=0) / sizes) @ (rounded * scales - weights)
        return self.op("DynamicQuantizeMatMul", x, rounded, scales, "", bias - shift)

    def _in_blocks(self, x: str, rows: NDArray[np.float32], bias: NDArray[np.float32]) -> str:
        """A scale for each block of channels, in the weights and in each piece's input. Closer to float, and slower."""
        outputs, channels = rows.shape
        blocks = np.pad(rows, ((0, 0), (0, -channels % BLOCK))).reshape(outputs, -1, BLOCK)
        rounded, scales = _quantised(blocks, 2, peak=127)
        unsigned = (rounded.astype(np.int16) + 128).astype(np.uint8)
        sizes = {"K": channels, "N": outputs, "bits": 8, "block_size": BLOCK}
        return self.op("MatMulNBits", x, unsigned, scales, "", "", bias, accuracy_level=4, **sizes)  # Level 4 is int8.

    def lookup(self, table: NDArray[np.float32], ids: str) -> str:
        if self.precision == "float32":
            return self.op("Gather", table, ids)
        rows, scales = _quantised(table, 1, peak=127)
        floats = self.op("Cast", self.op("Gather", rows, ids), to=TensorProto.FLOAT)
        return self.op("Mul", floats, self.op("Gather", scales[:, None], ids))

    def add_norm(self, x: str, skip: str, norm: Any) -> str:
        total = self.op("Add", x, skip)
        return self.op("LayerNormalization", total, _array(norm.weight), _array(norm.bias), epsilon=norm.eps)


def _linear_inputs(model: Any, sample: Sequence[int]) -> dict[Any, NDArray[np.float32]]:
    """What each linear layer is given for these pieces, a row a piece."""
    given: dict[Any, NDArray[np.float32]] = {}

    def note(module: Any, inputs: tuple[torch.Tensor]) -> None:
        given[module] = _array(inputs[0].flatten(0, -2))

    hooks = [part.register_forward_pre_hook(note) for part in model.modules() if isinstance(part, torch.nn.Linear)]
    with torch.no_grad():
        model(input_ids=torch.tensor([sample]))
    for hook in hooks:
        hook.remove()
    return given


def _embed(graph: _Graph, model: Any, window: int) -> str:
    embeddings, config = model.base_model.embeddings, model.config
    positions = _array(embeddings.position_embeddings.weight)
    if "roberta" in config.model_type:
        positions = positions[config.pad_token_id + 1 :]
    positions = positions[:window]
    if hasattr(embeddings, "token_type_embeddings"):
        positions = positions + _array(embeddings.token_type_embeddings.weight)[0]
    length = graph.op("Shape", "input_ids", start=1)
    placed = graph.op("Slice", positions[None], np.array([0]), length, np.array([1]))
    pieces = graph.lookup(_array(embeddings.word_embeddings.weight), "input_ids")
    return graph.add_norm(pieces, placed, embeddings.LayerNorm)


def _encode(graph: _Graph, x: str, layer: _Layer, heads: int, only_firsts: bool = False) -> str:
    projected = [graph.linear(x, projection) for projection in layer.projections]
    attended = graph.op("MultiHeadAttention", *projected, num_heads=heads)
    if only_firsts:
        attended, x = (graph.op("Gather", value, "firsts", axis=1) for value in (attended, x))
    x = graph.add_norm(graph.linear(attended, layer.mix), x, layer.mix_norm)
    hidden = graph.op("Gelu", graph.linear(x, layer.up))
    return graph.add_norm(graph.linear(hidden, layer.down), x, layer.down_norm)


def _finish(graph: _Graph, output: str, shape: Sequence[str | int], *inputs: onnx.ValueInfoProto) -> onnx.ModelProto:
    """The model whose result, named `output`, is that of the graph's last node."""
    graph.nodes[-1].output[0] = output
    ids = helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "pieces"])
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)]
    opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
    body = helper.make_graph(graph.nodes, "tagger", [ids, *inputs], outputs, graph.constants)
    return helper.make_model(body, opset_imports=opsets, ir_version=9, producer_name="lowres-ner")


def fused_graph(model: Any, precision: Precision, sample: Sequence[int]) -> onnx.ModelProto:
    """A classifier, from `input_ids` (1, pieces), unpadded, and `firsts` (words) to `logits` (words, tags).

    `sample` is a window of pieces on which to measure each layer's inputs.
    """
    graph, config = _Graph(precision, _linear_inputs(model, sample) if precision == "int8" else {}), model.config
    x, layers = _embed(graph, model, config.lowres_ner["window"]), _layers(model.base_model)
    for layer in layers:
        # After the last attention, only the words' first pieces matter.
        x = _encode(graph, x, layer, config.num_attention_heads, only_firsts=layer is layers[-1])
    words = graph.op("Squeeze", x, np.array([0]))
    graph.op("Gemm", words, _array(model.classifier.weight), _array(model.classifier.bias), transB=1)
    firsts = helper.make_tensor_value_info("firsts", TensorProto.INT64, ["words"])
    return _finish(graph, "logits", ["words", config.num_labels], firsts)


def states_graph(
    model: Any, precision: Precision, sample: Sequence[int], layers: Sequence[int], window: int
) -> onnx.ModelProto:
    """An encoder, from `input_ids` (1, pieces) to `states` (1, pieces, width): these layers' outputs side by side.

    Layer 0 is the embeddings. The layers above the last that is asked for are left out.
    """
    graph, config = _Graph(precision, _linear_inputs(model, sample) if precision == "int8" else {}), model.config
    states = [_embed(graph, model, window)]
    for layer in _layers(model.base_model)[: max(layers)]:
        states.append(_encode(graph, states[-1], layer, config.num_attention_heads))
    graph.op("Concat", *(states[number] for number in layers), axis=2)
    return _finish(graph, "states", [1, "pieces", len(layers) * config.hidden_size])
