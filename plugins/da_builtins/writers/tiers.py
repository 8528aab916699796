"""What TextGrid and ELAN share: each speaker's units, one after another on a tier."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from da_builtins.writers.timing import Placed, place_in_time
from da_builtins.writers.units import act_name
from da_component.plugin import Dialog, InputError, WriteRequest

NOBODY = "speech"


@dataclass(frozen=True, slots=True)
class Interval:
    start: int
    end: int
    text: str = ""
    act: str = ""


def only_dialog(request: WriteRequest, file: str, format: str) -> Dialog:
    dialogs = list(islice(request.dialogs, 2))
    if len(dialogs) != 1:
        raise InputError(
            f"{file} holds one dialog, and there are several; write a folder of them "
            f"with --format {format} -o DIR/."
        )
    return dialogs[0]


def speakers_tiers(dialog: Dialog, ticks_a_second: int) -> dict[str, list[Interval]]:
    by_speaker: dict[str, list[Placed]] = {}
    for placed in place_in_time(dialog):
        by_speaker.setdefault(placed.speaker or NOBODY, []).append(placed)
    tiers = {name: list(_intervals(units, ticks_a_second)) for name, units in by_speaker.items()}
    return tiers or {NOBODY: []}


def _intervals(units: list[Placed], ticks_a_second: int) -> Iterator[Interval]:
    """Neither program allows an overlap on a tier, nor an interval of no length."""
    units = sorted(units, key=lambda placed: placed.start)
    starts = [round(placed.start * ticks_a_second) for placed in units]
    now, shortest = 0, ticks_a_second // 1000
    for placed, start, following in zip(units, starts, [*starts[1:], None]):
        start, end = max(start, now), round(placed.end * ticks_a_second)
        now = max(end if following is None else min(end, following), start + shortest)
        yield Interval(start, now, placed.unit.text, act_name(placed.unit))
