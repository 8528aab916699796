"""Read labels for the classifiers that count examples, where a unit may allow several acts."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from da_component.plugin import Turn, TurnView, Unit

_LEAST_SHARE = 0.1
WINNING_MARGIN = 1.001
"""Where smoothing would overturn a decision, its score is lifted to this times the best."""


class ActShares:
    """Each allowed act gets a share by how often it is a unit's only or first act.

    Equal shares would teach a rare act everything that it is merely not ruled out for.
    """

    def __init__(self, views: Iterable[TurnView]) -> None:
        units = (unit for view in views for unit in view.reference)
        self._first = Counter(unit.acts[0] for unit in units if unit.acts)
        self._of_acts = cache(self._share)

    def of(self, unit: Unit) -> dict[str, float]:
        """Shares that sum to one, or none for an unlabelled unit."""
        return self._of_acts(tuple(unit.acts))

    def likeliest(self, unit: Unit) -> str:
        """Or "" for an unlabelled unit."""
        return max(unit.acts, key=self._first.__getitem__, default="")

    def _share(self, acts: tuple[str, ...]) -> dict[str, float]:
        weights = {act: self._first[act] + 1 for act in acts}
        least = _LEAST_SHARE * max(weights.values(), default=0)
        kept = {act: weight for act, weight in weights.items() if weight >= least}
        return {act: weight / sum(kept.values()) for act, weight in kept.items()}


def last_act(turn: Turn) -> str:
    """The act that an earlier turn ended in, or ""."""
    acts = turn.units[-1].acts if turn.units else []
    return acts[0] if acts else ""
