"""The head for acts and dimensions as an ONNX graph, and back."""

from itertools import pairwise

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor

from da_builtins.neural.spec import Spec
from da_builtins.neural.training.graph import FLOAT, INT, Graph, restore_linear
from da_builtins.neural.training.samples import head_sizes
from da_builtins.neural.training.tagger import Tagger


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
    outputs = {"acts": FLOAT}
    if tagger.spec.dimensions:
        bounds = np.cumsum([0, *head_sizes(tagger.spec)], dtype=np.int64)
        logits, *dimensions = (
            graph.op("Slice", logits, *(graph.integers(n) for n in (start, stop, 1)))
            for start, stop in pairwise(bounds)
        )
        chosen = [graph.op("ArgMax", dimension, axis=1) for dimension in dimensions]
        outputs[graph.op("Concat", *chosen, axis=1, name="tags")] = TensorProto.INT64
    graph.op("Softmax", logits, name="acts")
    if tagger.spec.cues:
        outputs[graph.op("Sigmoid", graph.linear(mixed, tagger.cues, "to_cues"), name="cues")] = (
            FLOAT
        )
    inputs = {
        "peaks": (FLOAT, ["units", size]),
        "edges": (FLOAT, ["ends", size]),
        "rows": (INT, ["units", tagger.spec.head_table()[1]]),
    }
    return graph.serialise(inputs, outputs)


@torch.no_grad()
def restore_head(tagger: Tagger, stored: dict[str, Tensor], base: Spec) -> None:
    """The reverse of `head_graph`. Under other labels, only the layers that know none."""
    restore_linear(tagger.peaks, stored, "from_peaks")
    restore_linear(tagger.edges, stored, "from_edges")
    restore_linear(tagger.mix, stored, "mix")
    if (base.labels, base.dimensions) == (tagger.spec.labels, tagger.spec.dimensions):
        shared = min(len(tagger.rows.weight), len(stored["from_rows"]))
        tagger.rows.weight[:shared] = stored["from_rows"][:shared]
        restore_linear(tagger.output, stored, "output")
    if base.cues and base.cues == tagger.spec.cues:
        restore_linear(tagger.cues, stored, "to_cues")
