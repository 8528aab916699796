"""What is usual for a speaker, from the past only."""

from collections.abc import Mapping

import numpy as np

from da_component.plugin import Floats, TurnView

CONTEXT_TURNS = 10
_NOTE = "prosody"


class Speaker:
    """Pools the speaker's turns in the context with the current turn so far."""

    def __init__(self, view: TurnView) -> None:
        self._past: list[Mapping[str, list[float]]] = [
            turn.notes[_NOTE]
            for turn in view.context[-CONTEXT_TURNS:]
            if turn.speaker == view.turn.speaker and _NOTE in turn.notes
        ]
        self._sums: dict[str, list[float]] = {}

    def usual(self, measure: str, values: Floats, prior: float | None = None) -> Floats:
        """At each value, the mean of all up to it. A prior counts as five earlier values."""
        counts, totals = np.cumsum(values == values), np.nancumsum(values)
        self._sums[measure] = [int(counts[-1]), round(float(totals[-1]), 3)]
        count, total = (0.0, 0.0) if prior is None else (5.0, 5 * prior)
        for sums in self._past:
            more, added = sums.get(measure, (0, 0))
            count, total = count + more, total + added
        return np.asarray((totals + total) / np.maximum(counts + count, 1))

    def keep_with(self, view: TurnView) -> None:
        """Leave the counts and sums of this turn for the later ones."""
        view.notes.setdefault(_NOTE, {}).update(self._sums)
