"""Fit the linker's networks and lexical models, with numpy alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from da_builtins.linker.lexical import TermWeights, hashed
from da_builtins.linker.network import Network
from da_component.plugin import Floats

_BATCH = 256
_MEMBERS = 3
_EPOCHS, _LEAST_STEPS = 12, 1500
_LEARNING_RATE = 0.01
_WEIGHT_DECAY = 0.05
_TERM_STEPS, _TERM_RATE = 200, 0.1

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


def fit_terms(
    examples: Sequence[tuple[list[str], int]],
    shape: tuple[int, int],
    penalty: float,
    prior_share: float = 0.0,
) -> TermWeights:
    """Logistic regression with an L2 penalty, by Adam on all examples at once.

    `shape` is the number of hashes and of classes. `prior_share` of the classes' log prior is left
    out of the weights, for another model to add.
    """
    rows, classes = shape
    of_each = [hashed(terms, rows) for terms, _ in examples]
    sizes, flat = np.array(list(map(len, of_each))), np.concatenate(of_each)
    firsts, scale = np.cumsum(sizes) - sizes, sizes[:, None] ** -0.5
    truth = np.eye(classes)[[label for _, label in examples]]
    offset = prior_share * np.log((truth.sum(0) + 1) / len(truth))
    table, mean, square = np.zeros((3, rows, classes))
    for step in range(1, _TERM_STEPS + 1):
        odds = np.exp(np.add.reduceat(table[flat], firsts) * scale + offset)
        error = np.repeat((odds / odds.sum(1, keepdims=True) - truth) * scale, sizes, 0)
        gradient = np.stack([np.bincount(flat, own, rows) for own in error.T], 1) + penalty * table
        table -= _TERM_RATE * (1 - step / _TERM_STEPS) * _adam(gradient, mean, square, step)
    return TermWeights(table.astype(np.float16))


def _adam(gradient: Floats, mean: Floats, square: Floats, step: int) -> Floats:
    """Brings the two moments up to date, and gives the direction of the step."""
    mean += 0.1 * (gradient - mean)
    square += 0.01 * (gradient**2 - square)
    update: Floats = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return update


def _fit(rows: Floats, sizes: Places, slope: Slope, width: int, outputs: int, seed: int) -> Network:
    """An ensemble, whose members stand side by side as one wider network."""
    seeds = range(_MEMBERS * seed, _MEMBERS * (seed + 1))
    members = [_fit_member(rows, sizes, slope, width, outputs, own) for own in seeds]
    output = np.concatenate([member.output for member in members]) / _MEMBERS
    return Network(np.concatenate([member.hidden for member in members], 1), output)


def _fit_member(
    rows: Floats, sizes: Places, slope: Slope, width: int, outputs: int, seed: int
) -> Network:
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
            weight -= rate * (_adam(gradient, mean, square, step) + _WEIGHT_DECAY * weight)
    return Network(*weights)
