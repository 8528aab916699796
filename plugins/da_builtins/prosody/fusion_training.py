"""Fit xi and the bias for each network, so that the fused probabilities are true ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from da_builtins.prosody.boundary_training import DAMAGED_SHARE, draw_moments
from da_builtins.prosody.fusion import UNFITTED, Fusion, Pair, Weights
from da_builtins.prosody.network import log_odds, probability
from da_builtins.prosody.variants import cut_short, damaged, silences, times_only, unit_ends
from da_component.plugin import Floats, TurnView

_MOST_CUTS = 5000
_WORDS_BEFORE_A_CUT = 40
_BATCH_TURNS = 256
# With little development data the weights stay near the unfitted ones.
_PULL = 3.0


def fit_weights(fusion: Fusion, dev: Sequence[TurnView], seed: int) -> dict[str, Pair]:
    trials = list(_trials([view for view in dev if view.timed], np.random.default_rng(seed)))
    rows = defaultdict(list)
    for first in range(0, len(trials), _BATCH_TURNS):
        views, truths = zip(*trials[first : first + _BATCH_TURNS])
        for view, ends, (text, evidence) in zip(views, truths, fusion.opinions(views)):
            found = list(evidence)
            # Of a turn cut short only the end is news.
            for network, words, odds, paused in found if view.silence is None else found[-1:]:
                rows[network].append([odds, log_odds(text[words]), ends[words], paused])
    return {network: _fit_pair(np.hstack(parts)) for network, parts in rows.items()}


def _trials(
    dev: Sequence[TurnView], rng: np.random.Generator
) -> Iterator[tuple[TurnView, NDArray[np.bool_]]]:
    moments = []
    for heard, silence_after in zip(dev, silences(dev)):
        ends = unit_ends(heard)
        for view in filter(None, (heard, times_only(heard))):
            yield view, ends
            if rng.random() < DAMAGED_SHARE:
                yield damaged(view, rng), ends
            moments += [(view, ends, *moment) for moment in zip(*draw_moments(silence_after, rng))]
    for index in rng.permutation(len(moments))[:_MOST_CUTS]:
        view, ends, last, silence = moments[index]
        words = slice(max(0, last + 1 - _WORDS_BEFORE_A_CUT), last + 1)
        yield cut_short(view, words, float(silence)), ends[words]


def _fit_pair(rows: Floats) -> Pair:
    paused = rows[-1] > 0
    return _fit(*rows[:-1, ~paused]), _fit(*rows[:-1, paused])


def _fit(prosody: Floats, text: Floats, truth: Floats) -> Weights:
    """A logistic regression on the two log odds."""
    inputs = np.stack([prosody, text, np.ones_like(text)])
    start = np.array([UNFITTED.exponent, UNFITTED.exponent * UNFITTED.xi, UNFITTED.bias])

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds, drift = weights @ inputs, weights - start
        total = np.sum(np.logaddexp(0, odds) - truth * odds) + _PULL * drift @ drift / 2
        return total, inputs @ (probability(odds) - truth) + _PULL * drift

    bounds = [(1e-3, None), (0, None), (None, None)]
    exponent, text_weight, bias = minimize(loss, start, jac=True, bounds=bounds).x.tolist()
    return Weights(text_weight / exponent, bias, exponent)
