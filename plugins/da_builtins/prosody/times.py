"""The times of a turn's words, as far as they can be trusted."""

import numpy as np

from da_builtins.prosody.pauses import with_true_pauses
from da_builtins.prosody.stretch import Stretch
from da_component.plugin import Floats, TurnView

_KEY = "prosody.times"


def word_times(view: TurnView) -> Floats | None:
    """Each word's start and end in seconds, or NaN. None if no word has usable times.

    With audio, the pauses are those of the signal.
    """
    return _measured(view)[0] if view.timed else None


def own_stretch(view: TurnView) -> Stretch | None:
    """The turn's audio, if it has that and word times."""
    return _measured(view)[1] if view.timed else None


def usable(times: Floats) -> Floats:
    """Forget times that are no span or out of order, and end each word before the next begins.

    A word of no length was not aligned, and the room around it would pass for a pause.
    """
    times = times.copy()
    starts, ends = times.T
    times[~((starts >= 0) & (starts < ends) & (ends < np.inf))] = np.nan
    times[1:][starts[1:] <= np.fmax.accumulate(starts)[:-1]] = np.nan
    next_starts = np.fmin.accumulate(starts[:0:-1])[::-1]
    np.minimum(ends[:-1], next_starts, out=ends[:-1], where=next_starts == next_starts)
    return times


def _measured(view: TurnView) -> tuple[Floats | None, Stretch | None]:
    if _KEY not in view.shared:
        times = usable(np.array([(word.start, word.end) for word in view.timed or ()], float))
        if np.isnan(times[:, 0]).all():
            view.shared[_KEY] = None, None
        elif view.audio is None:
            view.shared[_KEY] = times, None
        else:
            stretch = Stretch(view.audio, times, view.turn.channel)
            view.shared[_KEY] = with_true_pauses(times, stretch), stretch
    measured: tuple[Floats | None, Stretch | None] = view.shared[_KEY]
    return measured
