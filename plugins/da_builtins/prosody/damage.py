"""Word times as recognisers spoil them, so that a model learns not to trust them blindly."""

from collections.abc import Callable

import numpy as np

from da_builtins.prosody.times import usable
from da_component.plugin import Floats

Damage = Callable[[Floats, np.random.Generator], Floats]


def damage_times(times: Floats, rng: np.random.Generator) -> Floats:
    """One turn's times after one or two kinds of damage, in the form that `word_times` gives."""
    kinds = list(DAMAGES.values())
    for index in np.sort(rng.choice(len(kinds), rng.integers(1, 3), replace=False, p=_SHARES)):
        times = kinds[index](times, rng)
    return usable(times)


def _jitter(times: Floats, rng: np.random.Generator) -> Floats:
    """Every edge is off. Words that touched still do."""
    shift = rng.normal(0, rng.uniform(0.02, 0.1), times.shape)
    touching = times[1:, 0] - times[:-1, 1] < 0.01
    shift[1:, 0][touching] = shift[:-1, 1][touching]
    return times + shift


def _stretched(times: Floats, rng: np.random.Generator) -> Floats:
    """The words swallow the pauses, as Whisper's do. Mostly the later word takes it."""
    pauses = np.nan_to_num(times[1:, 0] - times[:-1, 1])
    earlier_share = np.clip(rng.normal(rng.choice([0, 0.2, 0.5, 1]), 0.2, len(pauses)), 0, 1)
    stretched = times.copy()
    stretched[:-1, 1] += pauses * earlier_share
    stretched[1:, 0] -= pauses * (1 - earlier_share)
    return stretched


def _overlapping(times: Floats, rng: np.random.Generator) -> Floats:
    return times + rng.uniform(0, rng.uniform(0.03, 0.15), times.shape) * [-1, 1]


def _coarse(times: Floats, rng: np.random.Generator) -> Floats:
    step = float(rng.choice([0.04, 0.08, 0.1]))
    return np.round(times / step) * step


def _zero_length(times: Floats, rng: np.random.Generator) -> Floats:
    return np.where(_some_words(times, rng), times[:, :1], times)


def _missing(times: Floats, rng: np.random.Generator) -> Floats:
    return np.where(_some_words(times, rng), np.nan, times)


def _some_words(times: Floats, rng: np.random.Generator) -> Floats:
    return np.asarray(rng.random((len(times), 1)) < rng.uniform(0.05, 0.3))


DAMAGES: dict[str, Damage] = {
    "jitter": _jitter,
    "stretched": _stretched,
    "overlapping": _overlapping,
    "coarse": _coarse,
    "zero length": _zero_length,
    "missing": _missing,
}
_SHARES = [0.3, 0.3, 0.1, 0.1, 0.1, 0.1]
