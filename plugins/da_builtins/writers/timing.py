"""A place on a time axis for every unit, even where the transcript has no times."""

from dataclasses import dataclass
from itertools import pairwise

from da_builtins.formats.act_tiers import SECONDS_A_CHARACTER
from da_component.plugin import Dialog, Unit, shown_units

_SHORTEST_SECONDS = 0.01
_LATEST_SECONDS = 1e10  # Later than this, a float no longer tells microseconds apart.


@dataclass(frozen=True, slots=True)
class Placed:
    turn: int
    speaker: str | None
    unit: Unit
    start: float
    end: float


def place_in_time(dialog: Dialog) -> list[Placed]:
    """Known times stand. The others are spread between them by the length of the text."""
    placed: list[Placed] = []
    now = 0.0
    following = [turn.start for turn in dialog.turns[1:]] + [None]
    for index, (turn, next_start) in enumerate(zip(dialog.turns, following)):
        if not (units := shown_units(turn)):
            continue
        times = [_known(time) for unit in units for time in (unit.start, unit.end)]
        characters = [0]
        for unit in units:
            characters += [characters[-1] + len(unit.text)] * 2
        if times[0] is None:
            turn_start = _known(turn.start)
            times[0] = now if turn_start is None else turn_start
        known = [(place, time) for place, time in enumerate(times) if time is not None]
        place, time = known[-1]
        if times[-1] is None:
            end = time + (characters[-1] - characters[place]) * SECONDS_A_CHARACTER
            limit = _known(next_start)
            end = _known(turn.end) or (min(end, limit) if limit and limit > time else end)
            known.append((len(times) - 1, end))
        filled = [known[0][1]]
        for (first, start), (last, end) in pairwise(known):
            pace = (end - start) / max(1, characters[last] - characters[first])
            pace = min(pace, 5 * SECONDS_A_CHARACTER)  # The rest of a long gap is silence.
            filled += [
                start + (characters[p] - characters[first]) * pace for p in range(first + 1, last)
            ]
            filled.append(end)
        for unit, start, end in zip(units, filled[::2], filled[1::2]):
            now = max(end, start + _SHORTEST_SECONDS)
            placed.append(Placed(index, turn.speaker, unit, start, now))
    return placed


def has_times(dialog: Dialog) -> bool:
    return any(
        turn.start is not None or any(each.start is not None for each in turn.words or turn.units)
        for turn in dialog.turns
    )


def _known(time: float | None) -> float | None:
    return time if time is not None and 0 <= time < _LATEST_SECONDS else None
