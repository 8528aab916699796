"""When a turn's speaker is talking, by the source's own times. No time is made up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from da_component.records.reference import place_units
from da_component.records.view import TurnView

LONGEST_BREATH = 0.5
"""A pause of up to so many seconds between two timed words is a part of talking."""
# A start that no end follows holds until the next start only if its words could take that long.
_SLOWEST_WORD_SECONDS = 1.5


class Interval(NamedTuple):
    """A caption, a row of a table, or timed words with no pause between them."""

    start: float
    end: float
    first_word: int
    stop_word: int


_Stamp = tuple[float | None, float | None, int, int]


def talk_intervals(view: TurnView) -> list[Interval]:
    """In the order of the words. Words whose start or end is unknown lie in none."""
    intervals: list[Interval] = []
    opened: tuple[float, int] | None = None
    latest, latest_word, after_word = 0.0, 0, False
    for start, end, first, stop in _stamps(view):
        if start is not None:
            if opened is None or start - latest > _SLOWEST_WORD_SECONDS * (first - latest_word + 1):
                opened = start, first
            latest, latest_word = start, first
        if end is None or opened is None:
            continue
        (begin, first_word), opened = opened, None
        if not 0 <= end - begin < float("inf"):
            continue
        is_word = bool(view.timed) and stop - first_word == 1
        last = intervals[-1] if is_word and after_word else None
        if last and last.stop_word == first and last.start <= begin <= last.end + LONGEST_BREATH:
            intervals[-1] = Interval(last.start, max(end, last.end), last.first_word, stop)
        else:
            intervals.append(Interval(begin, end, first_word, stop))
        after_word = is_word
    return intervals


def _stamps(view: TurnView) -> Iterator[_Stamp]:
    """The times of the finest pieces that have any, with the turn's own at its edges."""
    turn, count = view.turn, len(view.words)
    pieces: Sequence[_Stamp] = [
        (word.start, word.end, place, place + 1)
        for place, word in enumerate(view.timed or ())
        if word.start is not None or word.end is not None
    ]
    if not pieces and (units := turn.reference_units or turn.units):
        spans, placed = place_units(view, units)
        pieces = [(unit.start, unit.end, *span) for unit, span in zip(placed, spans)]
    if not pieces or pieces[0][0] is None or pieces[0][2] > 0:
        yield turn.start, None, 0, 0
    yield from pieces
    yield None, turn.end, count, count
