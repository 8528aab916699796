"""Times as files write them: their notation, their unit, and whether they are times of day."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from da_component.plugin import InputError

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?"

_TIME_OF_DAY = re.compile(r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d)?")
_PLAIN_CLOCK = re.compile(CLOCK)
_SPOKEN = re.compile(r"(\d{1,9}) (\w\w?)")
_MILLISECONDS = re.compile(r"(?:ms|millis|milliseconds)\W*$", re.IGNORECASE)
_SLOWEST_CHARACTER = 10.0  # Speech takes about 0.07 s for one, or 70 ms.
_MOST_WORDS_A_SECOND = 12
_LATEST = 1e15
EARLIEST_HOUR = 5
"""Few recordings run for so many hours, or are silent for so many minutes."""
SINCE_1970 = 1e9
"""From here on, a number is a date in seconds or less since 1970."""


def seconds(clock: str) -> float:
    """Of `12.5`, `1:02` or `1:02:03,5`. Anything else raises ValueError."""
    total = 0.0
    for part in clock.replace(",", ".").split(":", 2):
        total = total * 60 + float(part)
    return round(total, 6)


def cell_seconds(cell: str) -> float:
    """Of a time in a table, which may have its unit or its thousands marked."""
    try:
        time = float(cell)
    except ValueError:
        if "," in cell and "." in cell:  # The earlier of the two marks groups the thousands.
            cell = cell.replace(min(",.", key=cell.index), "")
        time = seconds(cell.removesuffix("s"))
    if not 0 <= time < _LATEST:
        raise ValueError(cell)
    return time


def cells_seconds(cells: Sequence[str | None]) -> list[float | None]:
    """`cell_seconds` of each, which is quicker for all at once where they are plain numbers."""
    with suppress(ValueError):
        times = [None if cell is None else float(cell) for cell in cells]
        known = list(filter(None, times))
        if min(known, default=0) >= 0 and sum(known) < _LATEST:
            return times
    return [None if cell is None else cell_seconds(cell) for cell in cells]


def written_seconds(written: str) -> float:
    """Of a stamp, which may also be spelt out, as in `1 minute 3 seconds`."""
    if _PLAIN_CLOCK.fullmatch(written):
        return seconds(written)
    if " " not in written:
        return cell_seconds(written)
    units = _SPOKEN.findall(written.lower())
    return float(sum(int(count) * {"mi": 60, "se": 1}.get(unit, 3600) for count, unit in units))


def in_milliseconds(name: str) -> bool:
    """Whether a column's or a key's name gives that unit."""
    return bool(_MILLISECONDS.search(name)) and "hhmm" not in name.lower().replace(":", "")


def are_milliseconds(
    texts: Iterable[str | None], starts: Sequence[float | None], ends: Iterable[float | None]
) -> bool:
    """Whether the times of these texts are, as seconds, too slow for speech."""
    votes = finer = 0
    for text, (start, following), end in zip(texts, pairwise([*starts, None]), ends):
        stop = following if end is None else end
        if text and start is not None and stop is not None:
            if end is None and (start % 1 or stop % 1):  # A long gap may be a silence.
                return False
            pace = (stop - start) / len(text)
            votes += 1 if pace > _SLOWEST_CHARACTER else -1
            finer += 1 if end is not None and pace > 1000 * _SLOWEST_CHARACTER else -1
    if finer > 0:
        raise InputError(
            "its times are neither seconds nor milliseconds; convert them, or leave them out "
            "with --column start= --column end=."
        )
    return votes > 0


def are_times_of_day(
    clocks: Sequence[str], texts: Sequence[str], earliest_hour: int = EARLIEST_HOUR
) -> bool:
    """Whether stamps such as `10:01` or `14:30:00` are no places in a recording.

    Those begin near zero, and leave time for the words between them.
    """
    if not clocks or not all(map(_TIME_OF_DAY.fullmatch, clocks)):
        return False
    first, *rest = clocks[0].split(":")
    if int(first) >= (earliest_hour if len(rest) > 1 else EARLIEST_HOUR):
        return True
    words = sum(len(text.split()) for text in texts[:-1])
    span = abs(seconds(clocks[-1]) - seconds(clocks[0]))
    if int(first) and len(clocks) > 2:  # After a late start, a smaller excess settles it.
        return words > _MOST_WORDS_A_SECOND / 2 * span
    return words > _MOST_WORDS_A_SECOND * (span + 1)
