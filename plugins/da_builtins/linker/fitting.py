"""Fit the linker's two networks, with numpy alone."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from da_builtins.linker.network import Network
from da_component.plugin import Floats

_BATCH = 256
_EPOCHS, _LEAST_STEPS = 12, 1500
_LEARNING_RATE = 0.01
_WEIGHT_DECAY = 0.05

Places = NDArray[np.intp]
Slope = Callable[[Places, Places, Floats], Floats]
"""The loss's gradient, given the examples of a batch, their rows, and the logits of those."""


@dataclass
class Choices:
    """Examples for the network of pairs: each is a unit, with a row for each candidate."""

    rows: list[Floats] = field(default_factory=list)
    right: list[int] = field(default_factory=list)
    """The right candidate, or -1 for none."""
    answer: list[int] = field(default_factory=list)
    """The column of the right answer, 0 for none, or -1 if it is not known."""
    weight: list[float] = field(default_factory=list)


def fit_marks(rows: Floats, truth: Floats, weights: Floats, width: int, seed: int) -> Network:
    """A logistic output for each column of `truth`. An unknown value has the weight 0."""

    def slope(examples: Places, places: Places, logits: Floats) -> Floats:
        return (0.5 + 0.5 * np.tanh(logits / 2) - truth[places]) * weights[places]

    return _fit(rows, np.ones(len(rows), np.intp), slope, width, truth.shape[1], seed)


def fit_choices(choices: Choices, answers: int, width: int, seed: int) -> Network:
    """A softmax over a unit's candidates and one over the answers, with a logit of 0 for none."""
    sizes = np.array([len(rows) for rows in choices.rows])
    right, answer, weight = map(np.array, (choices.right, choices.answer, choices.weight))

    def slope(examples: Places, places: Places, logits: Floats) -> Floats:
        size = sizes[examples]
        first = np.cumsum(size) - size
        odds = np.exp(np.minimum(logits, 30))
        gradient = np.zeros_like(logits)
        gradient[:, 0] = odds[:, 0] / np.repeat(1 + np.add.reduceat(odds[:, 0], first), size)
        linked = right[examples] >= 0
        chosen, told = (first + right[examples])[linked], answer[examples][linked]
        gradient[chosen, 0] -= 1
        chosen, told = chosen[told >= 0], told[told >= 0]
        gradient[chosen, 1:] = odds[chosen, 1:] / (1 + odds[chosen, 1:].sum(1, keepdims=True))
        gradient[chosen[told > 0], told[told > 0]] -= 1
        weighted: Floats = gradient * np.repeat(weight[examples], size)[:, None]
        return weighted

    return _fit(np.concatenate(choices.rows), sizes, slope, width, 1 + answers, seed)


def _fit(rows: Floats, sizes: Places, slope: Slope, width: int, outputs: int, seed: int) -> Network:
    """AdamW with a falling rate. An example is a run of rows, as long as `sizes` says."""
    chance = np.random.default_rng(seed)
    rows, firsts = rows.astype(np.float32), np.cumsum(sizes) - sizes
    shapes = (rows.shape[1], width), (width, outputs)
    weights = [chance.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    steps = max(_LEAST_STEPS, _EPOCHS * len(sizes) // _BATCH)
    for step in range(1, steps + 1):
        examples = chance.integers(len(sizes), size=_BATCH)
        size = sizes[examples]
        places = np.repeat(firsts[examples] - np.cumsum(size) + size, size) + np.arange(size.sum())
        inputs = rows[places]
        hidden = np.maximum(inputs @ weights[0], 0)
        error = slope(examples, places, hidden @ weights[1]).astype(np.float32) / _BATCH
        gradients = inputs.T @ (error @ weights[1].T * (hidden > 0)), hidden.T @ error
        rate = _LEARNING_RATE * (1 - step / steps)
        for weight, gradient, mean, square in zip(weights, gradients, means, squares):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            update = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
            weight -= rate * (update + _WEIGHT_DECAY * weight)
    return Network(*weights)
