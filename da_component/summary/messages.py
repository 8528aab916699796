"""How long each reply of a chat took, by the dates that its messages carry."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timezone
from itertools import pairwise
from typing import Any

from da_component.records.dialog import Turn

_DATED_COLUMN = re.compile(r"time|date|sent|created|^ts$", re.IGNORECASE)
_ISO_MOMENT = re.compile(r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?)(\.\d+)? ?(Z|[+-]\d\d:\d\d)?")
_SINCE_1970 = re.compile(r"([1-4]\d{9})(?:\.?(\d+))?")


def reply_times(turns: Sequence[Turn]) -> Iterator[tuple[int, float]]:
    """Each turn that follows another speaker's, with the seconds since that one was sent."""
    names = (name for name in turns[0].extra or () if _DATED_COLUMN.search(name)) if turns else ()
    for name in names:
        sent = [time for turn in turns if (time := _seconds((turn.extra or {}).get(name)))]
        # A column that never changes is the date of the whole chat.
        if len(sent) == len(turns) and sent[0] < sent[-1] and sent == sorted(sent):
            for number, (earlier, later) in enumerate(pairwise(turns), 1):
                if earlier.speaker != later.speaker:
                    yield number, sent[number] - sent[number - 1]
            return


def _seconds(value: Any) -> float | None:
    """An ISO date, or seconds, milliseconds or finer since 1970. 03/04/25 could be two days."""
    if match := _SINCE_1970.fullmatch(str(value)):
        return float(f"{match[1]}.{match[2] or 0}")
    if match := _ISO_MOMENT.fullmatch(str(value)):
        try:
            moment = datetime.fromisoformat(match[1] + (match[3] or "").replace("Z", "+00:00"))
        except ValueError:
            return None
        moment = moment.replace(tzinfo=moment.tzinfo or timezone.utc)
        return moment.timestamp() + float(match[2] or 0)
    return None
