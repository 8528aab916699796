"""Who holds the floor when: talk, silence, responses, interruptions and backchannels."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from da_component.records.dialog import Unit
from da_component.records.view import TurnView
from da_component.summary.acts import is_backchannel, is_listening
from da_component.summary.intervals import LONGEST_BREATH, Interval

# A speaker who comes in this many seconds before the other's end, or fewer, has only foreseen it.
_LONGEST_HANDOVER = 0.5
_EPSILON = 1e-6


@dataclass(slots=True)
class Stretch:
    """What one speaker says within a turn, with no more than a breath in between."""

    start: float
    end: float
    turn: int
    speaker: str | None
    units: list[Unit]


@dataclass(slots=True)
class Floor:
    """Each event names the turn of the speaker who brought it about."""

    responses: list[tuple[int, float]] = field(default_factory=list)
    interruptions: list[int] = field(default_factory=list)
    backchannels: list[int] = field(default_factory=list)
    has_overlap: bool = False


def stretches_of(
    number: int, view: TurnView, units: list[Unit], intervals: list[Interval]
) -> Iterator[Stretch]:
    joined: list[Interval] = []
    for interval in intervals:
        if joined and joined[-1].start <= interval.start <= joined[-1].end + LONGEST_BREATH:
            last = joined.pop()
            interval = last._replace(end=max(last.end, interval.end), stop_word=interval.stop_word)
        joined.append(interval)
    starts = [unit.start_char or 0 for unit in units]
    for start, end, first, stop in joined:
        first_unit = max(0, bisect_right(starts, view.starts[first]) - 1)
        own = units[first_unit : bisect_left(starts, view.ends[stop - 1])]
        yield Stretch(start, end, number, view.turn.speaker, own)


def follow_floor(stretches: Iterable[Stretch]) -> Floor:
    floor = Floor()
    holder: Stretch | None = None
    for stretch in sorted(stretches, key=lambda each: (each.start, -each.end)):
        other = holder if holder and holder.speaker != stretch.speaker else None
        overlap = other.end - stretch.start if other else 0.0
        floor.has_overlap |= overlap > _EPSILON
        over_other = overlap > _LONGEST_HANDOVER - _EPSILON
        if all(map(is_backchannel, stretch.units)) or (
            over_other and all(map(is_listening, stretch.units))
        ):
            floor.backchannels.append(stretch.turn)
            continue
        if over_other:
            floor.interruptions.append(stretch.turn)
        elif other:
            floor.responses.append((stretch.turn, -overlap))
        if holder is None or stretch.end >= holder.end:
            holder = stretch
    return floor


def gaps_between(intervals: Sequence[Interval]) -> list[float]:
    """Before each interval but the first, the seconds since all earlier ones ended, or less."""
    ordered = sorted(intervals)
    gaps: list[float] = []
    reached = ordered[0].end if ordered else 0.0
    for interval in ordered[1:]:
        gaps.append(interval.start - reached)
        reached = max(reached, interval.end)
    return gaps


def pauses_are_hidden(gaps: list[float]) -> bool:
    """Some sources end each caption where the next begins."""
    return len(gaps) > 2 and sum(abs(gap) < 0.0015 for gap in gaps) >= 0.9 * len(gaps)
