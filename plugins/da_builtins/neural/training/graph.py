"""Write an ONNX graph node by node, and read its weights back.

An exporter's graph of an LSTM has several times the nodes, and at this size the nodes cost as much
as the arithmetic. Every matrix is stored as bytes with a scale for each column.
"""

from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

OPSET = 17
FLOAT, INT = TensorProto.FLOAT, TensorProto.INT32
_BYTE = 127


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
        return self.op("Mul", self.op("Cast", rounded, to=FLOAT), column_scale)

    def linear(self, value: str, layer: nn.Linear, name: str) -> str:
        product = self.op("MatMul", value, self.matrix(layer.weight.T, name))
        if layer.bias is None:
            return product
        return self.op("Add", product, self.constant(layer.bias, f"{name}.bias"))

    def summed_rows(self, table: Tensor, rows: str, name: str) -> str:
        rounded, scale = self.bytes_and_scale(table, name)
        gathered = self.op("Cast", self.op("Gather", rounded, rows), to=FLOAT)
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


def restore_linear(layer: nn.Linear, stored: dict[str, Tensor], name: str) -> None:
    layer.weight.copy_(stored[name].T)
    if layer.bias is not None:
        layer.bias.copy_(stored[f"{name}.bias"])
