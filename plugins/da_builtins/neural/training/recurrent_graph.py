"""The recurrent encoder as an int8 ONNX graph, and back.

onnxruntime rounds an LSTM's input and state to bytes on the scale of the largest and smallest value
in the batch, so a turn's result would depend on its neighbours. Each layer therefore gets two more
units, the pins, which always hold those extremes and which nothing reads. In the input they stand
at the bounds to which it is clipped. In the state their gates are wide open, so that they grow as
fast as any unit can.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad

from da_builtins.neural import lexicon
from da_builtins.neural.features import FEATURES
from da_builtins.neural.training.graph import FLOAT, INT, Graph, restore_linear
from da_builtins.neural.training.recurrent import Recurrent
from da_builtins.neural.training.tagger import Tagger

# torch orders an LSTM's gates input, forget, cell, output; ONNX input, output, forget, cell.
_ONNX_GATES, _TORCH_GATES = [0, 3, 1, 2], [0, 2, 3, 1]
# Without VNNI, x86 sums products of full bytes in 16 bits, where they overflow.
_SAFE_BYTE = 63
_PINS, _WIDE_OPEN = 2, 1000.0
# Punctuation and timing add to a word's vector.
_ROOM_ABOVE_WORDS = 1.5


@torch.no_grad()
def recurrent_graph(tagger: Tagger, encoder: Recurrent) -> bytes:
    graph, layers = Graph(), len(encoder.lstms) // 2
    table, features = encoder.input_weights()
    timing = graph.op("MatMul", "features", graph.matrix(_pinned(features.T, 1), "timing"))
    states = graph.op("Add", graph.summed_rows(_pinned(table, 1), "rows", "table"), timing)
    states = graph.op("Transpose", states, perm=[1, 0, 2])
    for layer in range(layers):
        bound = 1.0 if layer else _ROOM_ABOVE_WORDS * _largest_value(encoder.lexicon, table)
        both_ways = _lstm(graph, states, bound, encoder, layer)
        if last := layer == layers - 1:
            edges = (graph.integers(edge) for edge in (0, encoder.width, -1))
            both_ways = graph.op("Slice", both_ways, *edges)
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
        "rows": (INT, ["turns", "words", lexicon.SLOTS]),
        "features": (FLOAT, ["turns", "words", FEATURES]),
        "lengths": (INT, ["turns"]),
    }
    return graph.serialise(inputs, {"boundaries": FLOAT, "states": FLOAT})


def stored_size(stored: dict[str, Tensor]) -> tuple[int, int]:
    """The width, and the number of layers."""
    return stored["table"].shape[1] - _PINS, sum(name.endswith(".ih") for name in stored)


@torch.no_grad()
def restore_encoder(tagger: Tagger, encoder: Recurrent, stored: dict[str, Tensor]) -> None:
    """The reverse of `recurrent_graph`."""
    encoder.set_input_weights(_unpinned(stored["table"], 1), _unpinned(stored["timing"], 1).T)
    for number, lstm in enumerate(encoder.lstms):
        layer, way = divmod(number, 2)
        for kind, bias in zip(("ih", "hh"), stored[f"lstm{layer}.bias"][way].chunk(2)):
            weights = _unpinned(stored[f"lstm{layer}.{kind}"][way], 4)
            weights = _unpinned(weights.T, _sources(kind, layer))
            getattr(lstm, f"weight_{kind}_l0").copy_(_reorder_gates(weights, _TORCH_GATES))
            getattr(lstm, f"bias_{kind}_l0").copy_(_reorder_gates(_unpinned(bias, 4), _TORCH_GATES))
    restore_linear(tagger.gap_hidden, stored, "gap_hidden")
    tagger.gap_output.weight.copy_(stored["gap_output"])
    tagger.gap_output.bias.copy_(stored["gap_output.bias"])


def _lstm(graph: Graph, states: str, bound: float, encoder: Recurrent, layer: int) -> str:
    def both_ways(parameter: str) -> Tensor:
        ways = (getattr(encoder.lstms[2 * layer + way], parameter) for way in range(2))
        return torch.stack([_reorder_gates(weights, _ONNX_GATES) for weights in ways])

    def matrix(kind: str) -> tuple[str, str]:
        weights = _pinned(_pinned(both_ways(f"weight_{kind}_l0"), _sources(kind, layer)).mT, 4)
        return graph.bytes_and_scale(weights, f"lstm{layer}.{kind}", _SAFE_BYTE)

    size, extremes = encoder.width + _PINS, torch.tensor([_WIDE_OPEN, -_WIDE_OPEN])
    push = pad(extremes, (_sources("ih", layer) * size - _PINS, 0))
    bounds = (graph.constant(np.float32(edge)) for edge in (-bound, bound))
    states = graph.op("Clip", graph.op("Add", states, graph.constant(push)), *bounds)
    bias = _pinned(torch.cat([both_ways("bias_ih_l0"), both_ways("bias_hh_l0")], dim=1), 8)
    pins = bias.view(2, 8, size)[..., -_PINS:]
    pins[:, :3], pins[:, 3] = _WIDE_OPEN, extremes
    (w, w_scale), (r, r_scale) = matrix("ih"), matrix("hh")
    zero = graph.constant(np.zeros((2, 4 * size), np.int8))
    inputs = [states, w, r, graph.constant(bias, f"lstm{layer}.bias"), "lengths", "", "", ""]
    return graph.op(
        "DynamicQuantizeLSTM",
        *(*inputs, w_scale, zero, r_scale, zero),
        domain="com.microsoft",
        hidden_size=size,
        direction="bidirectional",
    )


def _largest_value(words: lexicon.Lexicon, table: Tensor) -> float:
    """In the vectors of the known words, and of an unknown one."""
    rows = np.frombuffer(words.pack([*words.vocabulary, "?"]), "<i4").reshape(-1, lexicon.SLOTS)
    return float(table[torch.tensor(rows)].sum(1).abs().max())


def _sources(kind: str, layer: int) -> int:
    """A layer above the first reads both directions of the one below."""
    return 2 if kind == "ih" and layer else 1


def _pinned(values: Tensor, groups: int) -> Tensor:
    """With zeros for the pins after each group of columns."""
    return pad(values.unflatten(-1, (groups, -1)), (0, _PINS)).flatten(-2)


def _unpinned(values: Tensor, groups: int) -> Tensor:
    return values.unflatten(-1, (groups, -1))[..., :-_PINS].flatten(-2)


def _reorder_gates(weights: Tensor, order: list[int]) -> Tensor:
    gates = weights.chunk(4)
    return torch.cat([gates[gate] for gate in order])
