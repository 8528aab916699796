"""Praat's TextGrid in its long form: for each speaker, a tier of text and a tier of acts."""

from collections.abc import Iterator
from itertools import islice

from da_builtins.writers.timing import Placed, place_in_time
from da_builtins.writers.units import act_name
from da_component.plugin import Dialog, InputError, WriteRequest

Interval = tuple[int, int, Placed | None]

_TICKS_A_SECOND = 10**6
_SHORTEST_TICKS = 1000


class TextGridWriter:
    suffixes = (".TextGrid",)
    one_dialog = True

    def write(self, request: WriteRequest) -> None:
        dialogs = list(islice(request.dialogs, 2))
        if len(dialogs) != 1:
            raise InputError(
                "a TextGrid holds one dialog, and there are several; write a folder of them "
                "with --format textgrid -o DIR/."
            )
        request.stream.write("".join(f"{line}\n" for line in _lines(dialogs[0])).encode())


def _lines(dialog: Dialog) -> Iterator[str]:
    by_speaker: dict[str, list[Placed]] = {}
    for placed in place_in_time(dialog):
        by_speaker.setdefault(placed.speaker or "speech", []).append(placed)
    spoken = {name: _intervals(units) for name, units in by_speaker.items()} or {"speech": []}
    length = max((each[-1][1] for each in spoken.values() if each), default=_TICKS_A_SECOND)
    yield from ('File type = "ooTextFile"', 'Object class = "TextGrid"', "")
    yield from _span(0, length, "")
    yield from ("tiers? <exists>", f"size = {2 * len(spoken)}", "item []:")
    for number, (speaker, intervals) in enumerate(spoken.items()):
        if (end := intervals[-1][1] if intervals else 0) < length:
            intervals.append((end, length, None))
        texts = [placed.unit.text if placed else "" for _, _, placed in intervals]
        acts = [act_name(placed.unit) if placed else "" for _, _, placed in intervals]
        yield from _tier(2 * number + 1, speaker, intervals, texts)
        yield from _tier(2 * number + 2, f"{speaker} acts", intervals, acts)


def _intervals(units: list[Placed]) -> list[Interval]:
    """Praat wants a tier covered without gap or overlap, and drops an interval of no length."""
    units = sorted(units, key=lambda placed: placed.start)
    starts = [round(placed.start * _TICKS_A_SECOND) for placed in units]
    intervals: list[Interval] = []
    now = 0
    for placed, start, following in zip(units, starts, [*starts[1:], None]):
        if start > now:
            intervals.append((now, start, None))
        start, end = max(start, now), round(placed.end * _TICKS_A_SECOND)
        now = max(end if following is None else min(end, following), start + _SHORTEST_TICKS)
        intervals.append((start, now, placed))
    return intervals


def _tier(number: int, name: str, intervals: list[Interval], labels: list[str]) -> Iterator[str]:
    yield f"    item [{number}]:"
    yield '        class = "IntervalTier"'
    yield f"        name = {_quoted(name)}"
    yield from _span(0, intervals[-1][1], " " * 8)
    yield f"        intervals: size = {len(intervals)}"
    for place, ((start, end, _), label) in enumerate(zip(intervals, labels), 1):
        yield f"        intervals [{place}]:"
        yield from _span(start, end, " " * 12)
        yield f"            text = {_quoted(label)}"


def _span(start: int, end: int, indent: str) -> tuple[str, str]:
    return f"{indent}xmin = {start / _TICKS_A_SECOND}", f"{indent}xmax = {end / _TICKS_A_SECOND}"


def _quoted(text: str) -> str:
    return '"' + " ".join(text.replace("\0", " ").split()).replace('"', '""') + '"'
