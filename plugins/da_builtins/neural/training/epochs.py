"""Plan an epoch: batches of like length. A corpus with no turns in progress is given some."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from da_builtins.neural.spec import Spec
from da_builtins.neural.training.samples import Sample

# The share of words after which a turn is cut: at once, and after some of the pause that follows.
_CUT_AT_ONCE, _CUT_IN_PAUSE = 0.012, 0.12
_MEAN_SILENCE = 0.45
# A turn costs about as much as this many more words, which also bounds a batch of short ones.
_TURN_COST = 3


class Draw(NamedTuple):
    sample: int
    words: int
    silence: float | None
    """None for a turn that is over."""


def plan_epoch(
    samples: Sequence[Sample], batch_words: int, rng: np.random.Generator, spec: Spec
) -> list[list[Draw]]:
    draws = [Draw(number, len(s.words), s.silence) for number, s in enumerate(samples)]
    if all(draw.silence is None for draw in draws):
        draws += _cuts(samples, rng)
    # An encoder that reads the earlier words too pays for them.
    lead_ins = [spec.lead_in_for(d.words) if samples[d.sample].earlier else 0 for d in draws]
    lengths = np.array([draw.words for draw in draws]) + lead_ins + _TURN_COST
    # Noise in the order mixes the kinds of turn in a batch, at the cost of some padding.
    order = np.argsort(lengths * rng.lognormal(0, 0.12, len(draws)))
    edges = np.flatnonzero(np.diff(lengths[order].cumsum() // batch_words)) + 1
    batches = [[draws[place] for place in batch] for batch in np.split(order, edges)]
    return [batches[place] for place in rng.permutation(len(batches))]


def _cuts(samples: Sequence[Sample], rng: np.random.Generator) -> list[Draw]:
    """Moments that a listener really meets, each as often as they are met.

    A silence is heard only after a word whose pause is at least as long.
    """
    lengths = np.array([len(sample.words) for sample in samples])
    owners, ends = np.repeat(np.arange(len(samples)), lengths), lengths.cumsum()
    pauses = np.full(ends[-1], np.nan)
    for sample, end in zip(samples, ends):
        if (times := sample.times) is not None:
            pauses[end - len(times) : end - 1] = times[1:, 0] - times[:-1, 1]
            pauses[end - 1] = np.inf if sample.closes_turn else np.nan
    silences = rng.exponential(_MEAN_SILENCE, len(pauses))
    at_once = rng.random(len(pauses)) < _CUT_AT_ONCE
    in_pause = (pauses >= silences) & (rng.random(len(pauses)) < _CUT_IN_PAUSE)
    kept = np.arange(len(pauses)) - (ends - lengths)[owners] + 1
    return [
        Draw(int(owners[word]), int(kept[word]), 0.0 if at_once[word] else float(silences[word]))
        for word in np.flatnonzero(at_once | in_pause)
    ]
