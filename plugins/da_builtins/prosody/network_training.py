"""Train an MLP with hidden layers of 60 and 30, and write it as ONNX."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.network import log_shares
from da_builtins.prosody.windows import mean
from da_component.plugin import Floats, needs_extra

with needs_extra("train", "Training on prosody"):
    import onnx
    from sklearn.neural_network import MLPClassifier

_HIDDEN = (60, 30)
_ROUND_ROWS, _MOST_ROUNDS, _PATIENCE = 20_000, 120, 8
_MOST_DEV_ROWS = 50_000
_WIDEST_DEVIATIONS = 5.0
# Small corpora are learnt by heart without these three.
_NOISE, _DROPOUT, _DECAY = 0.1, 0.05, 0.02
_AVERAGING = 0.75


class Examples(NamedTuple):
    features: Floats
    classes: NDArray[np.intp]


def train_network(
    train: Examples,
    dev: Examples,
    balanced: bool,
    rng: np.random.Generator,
    progress: Callable[[int, int], None],
) -> bytes:
    """The classes count from 0, and `train` has each. Development data says when to stop."""
    centre = np.nan_to_num(mean(train.features)).astype(np.float32)
    spread = np.sqrt(np.nan_to_num(mean((train.features - centre) ** 2)) + 1e-2).astype(np.float32)

    def standard(features: Floats) -> Floats:
        scores = np.nan_to_num((features - centre) / spread)
        return np.clip(scores, -_WIDEST_DEVIATIONS, _WIDEST_DEVIATIONS).astype(np.float32)

    def draw(examples: Examples, rows: int) -> Examples:
        weights = 1 / np.bincount(examples.classes)[examples.classes]
        chosen = rng.choice(len(weights), rows, p=weights / weights.sum() if balanced else None)
        return Examples(standard(examples.features[chosen]), examples.classes[chosen])

    dev = dev if len(dev.classes) else train
    dev = draw(dev, min(_MOST_DEV_ROWS, 4 * len(dev.classes)))
    rows = min(_ROUND_ROWS, max(1000, len(train.classes)))
    mlp = MLPClassifier(
        _HIDDEN, alpha=_DECAY, learning_rate_init=2e-3, random_state=int(rng.integers(2**31))
    )
    classes = np.arange(train.classes.max() + 1)
    layers: list[Floats] = []
    best, least_loss, best_round = layers, np.inf, 0
    for number in range(_MOST_ROUNDS):
        features, wanted = draw(train, rows)
        features += _NOISE * rng.standard_normal(features.shape, np.float32)
        features *= (rng.random(features.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)
        mlp.partial_fit(features, wanted, classes=classes)
        latest = [array for layer in zip(mlp.coefs_, mlp.intercepts_) for array in layer]
        layers = [
            _AVERAGING * old + (1 - _AVERAGING) * new for old, new in zip(layers or latest, latest)
        ]
        if (loss := _loss(layers, dev)) < least_loss - 1e-4:
            best, least_loss, best_round = layers, loss, number
        elif number - best_round >= _PATIENCE:
            break
        progress(number, _MOST_ROUNDS)
    progress(_MOST_ROUNDS, _MOST_ROUNDS)
    return _as_onnx(centre, spread, best)


def _loss(layers: list[Floats], examples: Examples) -> float:
    w1, b1, w2, b2, w3, b3 = layers
    logits = np.maximum(np.maximum(examples.features @ w1 + b1, 0) @ w2 + b2, 0) @ w3 + b3
    return -float(log_shares(logits)[np.arange(len(logits)), examples.classes].mean())


def _as_onnx(centre: Floats, spread: Floats, layers: list[Floats]) -> bytes:
    model = onnx.parser.parse_model(f"""
        <ir_version: 8, opset_import: ["": 17]>
        mlp (float[rows, {len(centre)}] features) => (float[rows, {len(layers[-1])}] logits) {{
            centred = Sub(features, centre)
            scaled = Div(centred, spread)
            missing = IsNaN(scaled)
            filled = Where(missing, zero, scaled)
            standard = Clip(filled, low, high)
            sum1 = Gemm(standard, w1, b1)
            hidden1 = Relu(sum1)
            sum2 = Gemm(hidden1, w2, b2)
            hidden2 = Relu(sum2)
            logits = Gemm(hidden2, w3, b3)
        }}""")
    names = ["centre", "spread", "zero", "low", "high", "w1", "b1", "w2", "b2", "w3", "b3"]
    values = [centre, spread, 0, -_WIDEST_DEVIATIONS, _WIDEST_DEVIATIONS, *layers]
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(np.asarray(value, np.float32), name)
        for name, value in zip(names, values)
    )
    return bytes(model.SerializeToString())
