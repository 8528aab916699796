"""The times of a turn's words, as far as they can be trusted."""

import numpy as np

from da_component.plugin import Floats, TurnView

_KEY = "prosody.times"


def word_times(view: TurnView) -> Floats | None:
    """Each word's start and end in seconds, or NaN. None if no word has usable times."""
    if not view.timed:
        return None
    if _KEY not in view.shared:
        times = usable(np.array([(word.start, word.end) for word in view.timed], dtype=float))
        view.shared[_KEY] = None if np.isnan(times[:, 0]).all() else times
    cached: Floats | None = view.shared[_KEY]
    return cached


def usable(times: Floats) -> Floats:
    """End each word where the next begins at the latest, and forget the times that are no span.

    A word of no length was not aligned, and the room around it would pass for a pause.
    """
    times = times.copy()
    starts, ends = times.T
    np.fmin(ends[:-1], starts[1:], out=ends[:-1], where=np.isfinite(ends[:-1]))
    times[~((starts >= 0) & (starts < ends) & (ends < np.inf))] = np.nan
    return times
