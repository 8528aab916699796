"""How often a rule for waiting cuts a speaker off, for the delay that it costs."""

from collections.abc import Sequence

import numpy as np

from da_component.plugin import Floats
from da_component.tagging.turn_taking import Patience, seconds_to_wait
from recipes.en_general.live_figures.calls import ASKED_AFTER, Pause

_RESAMPLES = 500


class Outcomes:
    """A deadline is the silence after which a rule replies, for each pause."""

    def __init__(self, pauses: Sequence[Pause]) -> None:
        self.pauses = pauses
        self.shift = np.array([pause.shift for pause in pauses])
        self.seconds = np.array([pause.seconds for pause in pauses])

    def deadlines(
        self, complete: Sequence[float] | None = None, patience: Patience | None = None
    ) -> Floats:
        chances = complete or [pause.turn.complete for pause in self.pauses]
        waits = [
            seconds_to_wait(chance, pause.turn.units, ASKED_AFTER, patience or Patience())
            for chance, pause in zip(chances, self.pauses)
        ]
        return ASKED_AFTER + np.array(waits)

    def mean_wait(self, deadlines: Floats) -> float:
        return float(deadlines[self.shift].mean())

    def cut_off(self, deadlines: Floats | float, mean_wait: float | None = None) -> float:
        """The share of pauses within turns that draw a reply, with the rule moved to this wait."""
        return _cut_off(deadlines + 0 * self.seconds, self.shift, self.seconds, mean_wait)

    def interval(self, deadlines: Floats, mean_wait: float, minus: Floats | None = None) -> str:
        """The 95% bootstrap interval over pauses, of `cut_off` or of its lead over another rule."""
        rng, shares = np.random.default_rng(0), []
        for drawn in rng.integers(len(deadlines), size=(_RESAMPLES, len(deadlines))):
            sample = self.shift[drawn], self.seconds[drawn], mean_wait
            other = 0.0 if minus is None else _cut_off(minus[drawn], *sample)
            shares.append(_cut_off(deadlines[drawn], *sample) - other)
        return "{:.0%} to {:.0%}".format(*np.percentile(shares, [2.5, 97.5]))

    def best_slope(self, mean_wait: float) -> float:
        """The `per_log_odds` that cuts the fewest off. The level is a matter of taste."""

        def cut_off(slope: float) -> float:
            return self.cut_off(self.deadlines(patience=Patience(per_log_odds=slope)), mean_wait)

        return min((step / 20 for step in range(1, 11)), key=cut_off)


def auc(scores: Sequence[float], labels: Sequence[bool]) -> float:
    values, positive = np.array(scores), np.array(labels)
    negatives = np.sort(values[~positive])
    below = sum(np.searchsorted(negatives, values[positive], side) for side in ("left", "right"))
    return float(below.mean() / 2 / len(negatives))


def _cut_off(deadlines: Floats, shift: Floats, seconds: Floats, mean_wait: float | None) -> float:
    if mean_wait is not None:
        low, high, at_ends = -10.0, 10.0, deadlines[shift]
        for _ in range(20):
            middle = (low + high) / 2
            too_long = np.maximum(at_ends + middle, ASKED_AFTER).mean() > mean_wait
            low, high = (low, middle) if too_long else (middle, high)
        deadlines = np.maximum(deadlines + low, ASKED_AFTER)
    return float((deadlines < seconds)[~shift].mean())
