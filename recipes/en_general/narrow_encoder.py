"""Take the tuned encoder out of a `transformer` model, and narrow its feed-forward layers.

Those layers are two thirds of the arithmetic. Each keeps the neurons that best predict its whole
output on a sample of turns, and its output weights are fitted again to stand in for the others.
"""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnx.numpy_helper import to_array
from torch import Tensor, nn
from transformers import AutoTokenizer

from da_builtins.neural.spec import ENCODER
from da_builtins.neural.training.pretrained import Pretrained
from da_builtins.neural.windows import Window
from da_component import Model
from da_component.plugin import PartFiles, split_words

_LAYERS = "model.encoder."
_BATCH_TURNS = 64


@torch.no_grad()
def save_narrow_encoder(
    tuned: Model, untuned: Path, texts: Sequence[str], neurons: int, folder: Path
) -> None:
    """`untuned` is the encoder that the model started from. Its vectors were frozen."""
    encoder = Pretrained(str(untuned)).eval()
    graph = PartFiles(tuned.contents).common("transformer").read_bytes(ENCODER)
    encoder.model.encoder.load_state_dict(_layer_weights(graph))
    windows = sorted((Window(split_words(t, "marks"), None) for t in texts), key=_length)
    batches = [
        {name: torch.from_numpy(values) for name, values in encoder.collate(batch).items()}
        for batch in (windows[n : n + _BATCH_TURNS] for n in range(0, len(windows), _BATCH_TURNS))
    ]
    for layer, activations in zip(encoder.model.encoder.layer, _activations(encoder, batches)):
        _narrow(layer.intermediate.dense, layer.output.dense, activations, neurons)
    encoder.model.config.intermediate_size = neurons
    encoder.model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(untuned).save_pretrained(folder)


def _length(window: Window) -> int:
    return len(window.words)


def _layer_weights(content: bytes) -> dict[str, Tensor]:
    """The exporter keeps the names of vectors. A matrix is named by the node that uses it."""
    graph = onnx.load_from_string(content).graph
    stored = {each.name: torch.tensor(to_array(each)) for each in graph.initializer}
    for node in graph.node:
        if node.op_type == "MatMulInteger":
            module, matrix = node.name.rpartition("/")[0].replace("/", "."), node.input[1]
            scale = stored[matrix.replace("_quantized", "_scale")]
            stored[f"{module}.weight"] = (stored[matrix] * scale).T
    return {name.partition(_LAYERS)[2]: value for name, value in stored.items() if _LAYERS in name}


def _activations(encoder: Pretrained, batches: Sequence[dict[str, Tensor]]) -> list[Tensor]:
    """For each layer, a row of its neurons' activations for each word piece."""
    seen: list[Tensor] = []
    layers = encoder.model.encoder.layer
    for layer in layers:
        layer.intermediate.register_forward_hook(
            lambda _, __, output: seen.append(output[batch["mask"] > 0])
        )
    for batch in batches:
        encoder(**batch)
    return [torch.cat(seen[number :: len(layers)]) for number in range(len(layers))]


def _narrow(inner: nn.Linear, outer: nn.Linear, activations: Tensor, neurons: int) -> None:
    mean, covariance = activations.mean(0).double(), torch.cov(activations.T).double()
    weights = outer.weight.double()
    kept = _most_telling(covariance, weights, neurons)
    fitted = torch.linalg.solve(covariance[kept][:, kept], covariance[kept] @ weights.T).T
    outer.bias += weights @ mean - fitted @ mean[kept]
    outer.weight = nn.Parameter(fitted.float().contiguous())
    inner.weight, inner.bias = nn.Parameter(inner.weight[kept]), nn.Parameter(inner.bias[kept])


def _most_telling(covariance: Tensor, weights: Tensor, neurons: int) -> list[int]:
    """Forward selection: each next neuron explains most of the output that is still unexplained."""
    left, with_output, kept = covariance.clone(), weights @ covariance, []
    for _ in range(neurons):
        gains = with_output.square().sum(0) / left.diagonal().clamp(min=1e-9)
        gains[kept] = 0
        kept.append(best := int(gains.argmax()))
        shares = left[best] / left[best, best]
        with_output.addr_(with_output[:, best].clone(), shares, alpha=-1)
        left.addr_(left[best].clone(), shares, alpha=-1)
    return sorted(kept)
