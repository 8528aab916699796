"""Praat's TextGrid in its long form: for each speaker, a tier of text and a tier of acts."""

from collections.abc import Iterator

from da_builtins.writers.tiers import Interval, only_dialog, speakers_tiers
from da_component.plugin import Dialog, WriteRequest

_TICKS_A_SECOND = 10**6


class TextGridWriter:
    suffixes = (".TextGrid",)
    one_dialog = True

    def write(self, request: WriteRequest) -> None:
        lines = _lines(only_dialog(request, "a TextGrid", "textgrid"))
        request.stream.write("".join(f"{line}\n" for line in lines).encode())


def _lines(dialog: Dialog) -> Iterator[str]:
    spoken = speakers_tiers(dialog, _TICKS_A_SECOND)
    length = max((each[-1].end for each in spoken.values() if each), default=_TICKS_A_SECOND)
    yield from ('File type = "ooTextFile"', 'Object class = "TextGrid"', "")
    yield from _span(0, length, "")
    yield from ("tiers? <exists>", f"size = {2 * len(spoken)}", "item []:")
    for number, (speaker, units) in enumerate(spoken.items()):
        intervals = list(_without_gaps(units, length))
        yield from _tier(2 * number + 1, speaker, intervals, [i.text for i in intervals])
        yield from _tier(2 * number + 2, f"{speaker} acts", intervals, [i.act for i in intervals])


def _without_gaps(intervals: list[Interval], length: int) -> Iterator[Interval]:
    now = 0
    for interval in intervals:
        if interval.start > now:
            yield Interval(now, interval.start)
        yield interval
        now = interval.end
    if now < length:
        yield Interval(now, length)


def _tier(number: int, name: str, intervals: list[Interval], labels: list[str]) -> Iterator[str]:
    yield f"    item [{number}]:"
    yield '        class = "IntervalTier"'
    yield f"        name = {_quoted(name)}"
    yield from _span(0, intervals[-1].end, " " * 8)
    yield f"        intervals: size = {len(intervals)}"
    for place, (interval, label) in enumerate(zip(intervals, labels), 1):
        yield f"        intervals [{place}]:"
        yield from _span(interval.start, interval.end, " " * 12)
        yield f"            text = {_quoted(label)}"


def _span(start: int, end: int, indent: str) -> tuple[str, str]:
    return f"{indent}xmin = {start / _TICKS_A_SECOND}", f"{indent}xmax = {end / _TICKS_A_SECOND}"


def _quoted(text: str) -> str:
    return '"' + " ".join(text.replace("\0", " ").split()).replace('"', '""') + '"'
