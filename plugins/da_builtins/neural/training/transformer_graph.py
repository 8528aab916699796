"""Export a fine-tuned encoder as a quantised ONNX graph that takes one window."""

import logging
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from da_builtins.neural.training.graph import OPSET
from da_builtins.neural.training.pretrained import Pretrained
from da_builtins.neural.training.tagger import Tagger
from da_builtins.neural.windows import Window


class _OneWindow(nn.Module):
    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger

    def forward(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        states = self.tagger.encoder(*(value[None] for value in inputs))[0]
        return self.tagger.gap_logits(states).sigmoid(), states


def transformer_graph(tagger: Tagger, encoder: Pretrained) -> bytes:
    example = encoder.pieces.inputs(Window(["An", "example", "window."], None))
    axes = {name: {0: "words" if name in ("firsts", "lasts") else "length"} for name in example}
    with TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        floats, rounded = Path(folder, "floats.onnx"), Path(folder, "rounded.onnx")
        torch.onnx.export(
            _OneWindow(tagger).eval(),
            tuple(map(torch.from_numpy, example.values())),
            str(floats),
            input_names=list(example),
            output_names=["boundaries", "states"],
            dynamic_axes=axes | {"boundaries": {0: "words"}, "states": {0: "words"}},
            opset_version=OPSET,
            dynamo=False,
        )
        # The quantiser gives advice through the root logger.
        logging.disable(logging.WARNING)
        try:
            quantize_dynamic(floats, rounded, per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
        return rounded.read_bytes()
