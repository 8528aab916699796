"""Write the recurrent encoder and the head as ONNX graphs, node by node.

An exporter's graph of an LSTM has several times the nodes, and at this size the nodes cost as much
as the arithmetic. Every matrix is stored as bytes with a scale for each column.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from da_builtins.neural import context, lexicon
from da_builtins.neural.features import FEATURES
from da_builtins.neural.training.recurrent import Recurrent
from da_builtins.neural.training.samples import head_sizes
from da_builtins.neural.training.tagger import Tagger

OPSET = 17
_FLOAT, _INT = TensorProto.FLOAT, TensorProto.INT32
# torch orders an LSTM's gates input, forget, cell, output; ONNX input, output, forget, cell.
_ONNX_GATES, _TORCH_GATES = [0, 3, 1, 2], [0, 2, 3, 1]
# Without VNNI, x86 sums products of full bytes in 16 bits, where they overflow.
_BYTE, _SAFE_BYTE = 127, 63


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        name = name or f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def constant(self, value: Any, name: str = "") -> str:
        array = value.detach().numpy() if isinstance(value, Tensor) else np.asarray(value)
        name = name or f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def bytes_and_scale(self, weights: Tensor, name: str, largest: int = _BYTE) -> tuple[str, str]:
        scale = weights.abs().amax(-2).clamp(min=1e-12) / largest
        rounded = (weights / scale.unsqueeze(-2)).round().to(torch.int8)
        return self.constant(rounded, name), self.constant(scale, f"{name}.scale")

    def matrix(self, weights: Tensor, name: str) -> str:
        """Floats again by the time the graph is loaded."""
        rounded, scale = self.bytes_and_scale(weights, name)
        column_scale = self.op("Unsqueeze", scale, self.integers(-2))
        return self.op("Mul", self.op("Cast", rounded, to=_FLOAT), column_scale)

    def linear(self, value: str, layer: nn.Linear, name: str) -> str:
        product = self.op("MatMul", value, self.matrix(layer.weight.T, name))
        if layer.bias is None:
            return product
        return self.op("Add", product, self.constant(layer.bias, f"{name}.bias"))

    def summed_rows(self, table: Tensor, rows: str, name: str) -> str:
        rounded, scale = self.bytes_and_scale(table, name)
        gathered = self.op("Cast", self.op("Gather", rounded, rows), to=_FLOAT)
        summed = self.op("ReduceSum", gathered, self.integers(-2), keepdims=0)
        return self.op("Mul", summed, scale)

    def serialise(self, inputs: dict[str, Any], outputs: dict[str, Any]) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "network",
            [helper.make_tensor_value_info(name, *kind) for name, kind in inputs.items()],
            [helper.make_tensor_value_info(name, kind, None) for name, kind in outputs.items()],
            self._constants,
        )
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()
        )


@torch.no_grad()
def recurrent_graph(tagger: Tagger, encoder: Recurrent) -> bytes:
    graph = Graph()
    table, features = encoder.input_weights()
    timing = graph.op("MatMul", "features", graph.matrix(features.T, "timing"))
    states = graph.op("Add", graph.summed_rows(table, "rows", "table"), timing)
    states = graph.op("Transpose", states, perm=[1, 0, 2])
    layers = len(encoder.lstms) // 2
    for layer in range(layers):
        both_ways = _lstm(graph, states, encoder, layer, tagger.spec.quantised)
        last = layer == layers - 1
        merged = graph.op("Transpose", both_ways, perm=[2, 0, 1, 3] if last else [0, 2, 1, 3])
        shape = graph.integers(0, 0, -1)
        states = graph.op("Reshape", merged, shape, name="states" if last else "")
    hidden = graph.op("Relu", graph.linear(states, tagger.gap_hidden, "gap_hidden"))
    # A sum, since a product with one column rounds differently in batches of different sizes.
    weighted = graph.op("Mul", hidden, graph.constant(tagger.gap_output.weight, "gap_output"))
    summed = graph.op("ReduceSum", weighted, graph.integers(-1), keepdims=0)
    logits = graph.op("Add", summed, graph.constant(tagger.gap_output.bias, "gap_output.bias"))
    graph.op("Sigmoid", logits, name="boundaries")
    inputs = {
        "rows": (_INT, ["turns", "words", lexicon.SLOTS]),
        "features": (_FLOAT, ["turns", "words", FEATURES]),
        "lengths": (_INT, ["turns"]),
    }
    return graph.serialise(inputs, {"boundaries": _FLOAT, "states": _FLOAT})


@torch.no_grad()
def head_graph(tagger: Tagger) -> bytes:
    graph, size = Graph(), tagger.encoder.size
    edges = graph.op("Reshape", "edges", graph.integers(-1, 2 * size))
    summed = graph.op(
        "Sum",
        graph.linear("peaks", tagger.peaks, "from_peaks"),
        graph.linear(edges, tagger.edges, "from_edges"),
        graph.summed_rows(tagger.rows.weight, "rows", "from_rows"),
    )
    hidden = graph.op("Relu", summed)
    mixed = graph.op("Add", hidden, graph.op("Relu", graph.linear(hidden, tagger.mix, "mix")))
    logits = graph.linear(mixed, tagger.output, "output")
    outputs = {"acts": _FLOAT}
    if tagger.spec.dimensions:
        bounds = np.cumsum([0, *head_sizes(tagger.spec)], dtype=np.int64)
        logits, *dimensions = (
            graph.op("Slice", logits, *(graph.integers(n) for n in (start, stop, 1)))
            for start, stop in pairwise(bounds)
        )
        chosen = [graph.op("ArgMax", dimension, axis=1) for dimension in dimensions]
        outputs[graph.op("Concat", *chosen, axis=1, name="tags")] = TensorProto.INT64
    graph.op("Softmax", logits, name="acts")
    inputs = {
        "peaks": (_FLOAT, ["units", size]),
        "edges": (_FLOAT, ["ends", size]),
        "rows": (_INT, ["units", context.SLOTS]),
    }
    return graph.serialise(inputs, outputs)


def _lstm(graph: Graph, states: str, encoder: Recurrent, layer: int, quantised: bool) -> str:
    def both_ways(parameter: str) -> Tensor:
        ways = (getattr(encoder.lstms[2 * layer + way], parameter) for way in range(2))
        return torch.stack([_reorder_gates(weights, _ONNX_GATES) for weights in ways])

    bias = torch.cat([both_ways("bias_ih_l0"), both_ways("bias_hh_l0")], dim=1)
    common = [graph.constant(bias, f"lstm{layer}.bias"), "lengths"]
    matrices = {f"lstm{layer}.{kind}": both_ways(f"weight_{kind}_l0").mT for kind in ("ih", "hh")}
    shape: dict[str, Any] = {"hidden_size": encoder.width, "direction": "bidirectional"}
    if not quantised:
        floats = [graph.matrix(weights, name) for name, weights in matrices.items()]
        turned = [graph.op("Transpose", matrix, perm=[0, 2, 1]) for matrix in floats]
        return graph.op("LSTM", states, *turned, *common, **shape)
    (w, w_scale), (r, r_scale) = (
        graph.bytes_and_scale(m, n, _SAFE_BYTE) for n, m in matrices.items()
    )
    zero = graph.constant(np.zeros((2, 4 * encoder.width), np.int8))
    inputs = [states, w, r, *common, "", "", "", w_scale, zero, r_scale, zero]
    return graph.op("DynamicQuantizeLSTM", *inputs, domain="com.microsoft", **shape)


def stored_weights(content: bytes) -> dict[str, Tensor]:
    """The constants of a graph written here, with its matrices as floats again."""
    stored: dict[str, NDArray[Any]] = {
        constant.name: numpy_helper.to_array(constant)
        for constant in onnx.load_from_string(content).graph.initializer
    }
    return {
        name: torch.tensor(
            value * stored[f"{name}.scale"][..., None, :] if f"{name}.scale" in stored else value
        )
        for name, value in stored.items()
    }


@torch.no_grad()
def restore_encoder(tagger: Tagger, encoder: Recurrent, stored: dict[str, Tensor]) -> None:
    """The reverse of `recurrent_graph`."""
    encoder.set_input_weights(stored["table"], stored["timing"].T)
    for number, lstm in enumerate(encoder.lstms):
        layer, way = divmod(number, 2)
        for kind, bias in zip(("ih", "hh"), stored[f"lstm{layer}.bias"][way].chunk(2)):
            weights = stored[f"lstm{layer}.{kind}"][way].T
            getattr(lstm, f"weight_{kind}_l0").copy_(_reorder_gates(weights, _TORCH_GATES))
            getattr(lstm, f"bias_{kind}_l0").copy_(_reorder_gates(bias, _TORCH_GATES))
    _restore_linear(tagger.gap_hidden, stored, "gap_hidden")
    tagger.gap_output.weight.copy_(stored["gap_output"])
    tagger.gap_output.bias.copy_(stored["gap_output.bias"])


@torch.no_grad()
def restore_head(tagger: Tagger, stored: dict[str, Tensor], same_labels: bool) -> None:
    """The reverse of `head_graph`. Under other labels, only the layers that know none."""
    _restore_linear(tagger.peaks, stored, "from_peaks")
    _restore_linear(tagger.edges, stored, "from_edges")
    _restore_linear(tagger.mix, stored, "mix")
    if same_labels:
        tagger.rows.weight.copy_(stored["from_rows"])
        _restore_linear(tagger.output, stored, "output")


def _restore_linear(layer: nn.Linear, stored: dict[str, Tensor], name: str) -> None:
    layer.weight.copy_(stored[name].T)
    if layer.bias is not None:
        layer.bias.copy_(stored[f"{name}.bias"])


def _reorder_gates(weights: Tensor, order: list[int]) -> Tensor:
    gates = weights.chunk(4)
    return torch.cat([gates[gate] for gate in order])
