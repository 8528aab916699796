"""Look at the three items on each side of a gap."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from da_component.plugin import Floats

SIDE = 3
BEFORE, AFTER = slice(SIDE), slice(SIDE, None)
_OFFSETS = np.arange(2 * SIDE)[:, None]
_PLACES = ("-3", "-2", "-1", "+1", "+2", "+3")


class Columns(NamedTuple):
    """Features by name, each with a value for the end of every word."""

    before: dict[str, Floats]
    """What is known as the word ends."""
    after: dict[str, Floats]
    """What takes the following words."""

    def extend(self, more: "Columns") -> None:
        self.before.update(more.before)
        self.after.update(more.after)

    def add_window(self, name: str, window: Floats) -> None:
        for side, part in ((self.before, BEFORE), (self.after, AFTER)):
            side.update(zip([name + place for place in _PLACES[part]], window[part]))


def around(track: Floats, lasts: NDArray[np.intp]) -> Floats:
    """Six rows: the items up to each of `lasts`, and those after it. Outside the turn is NaN."""
    padded = np.full(len(track) + 2 * SIDE - 1, np.nan)
    padded[SIDE - 1 : -SIDE] = track
    return padded[lasts + _OFFSETS]


def mean(rows: Floats) -> Floats:
    """Of each column's known values, and NaN if it has none."""
    known = rows == rows
    counts = known.sum(0)
    return np.asarray(np.where(known, rows, 0).sum(0) / np.where(counts, counts, np.nan))


def held(track: Floats) -> Floats:
    """Fill each NaN with the latest known value."""
    return track[np.maximum.accumulate(np.where(track == track, np.arange(len(track)), 0))]
