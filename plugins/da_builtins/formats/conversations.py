"""From a log of messages to its conversations, each in the order in which it was held."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import compress, islice, pairwise
from typing import Any, TypeVar
from unicodedata import normalize

from msgspec.structs import replace

from da_builtins.formats.notices import programs_own
from da_builtins.formats.paths import follow, leaves
from da_builtins.formats.times import SINCE_1970
from da_component.plugin import Turn

Id = TypeVar("Id", bound=Hashable)
Item = TypeVar("Item")
_Moment = tuple[float, ...]

_MOST_FIELDS = 100
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = re.compile("|".join(_MONTHS), re.IGNORECASE)
_WRITTEN_MOMENT = re.compile(
    r"([\w ,./-]{6,36}?)[T ](\d\d?):(\d\d)(?::(\d\d(?:\.\d{1,9})?))?(?:\s?([AaPp])\.?[Mm])?"
)
_MOMENT_NUMBER = re.compile(r"1\d{9}(?:\d{3}){0,2}(?:\.\d+)?")


def by_conversation(ids: Iterable[Id], items: Iterable[Item]) -> dict[Id | None, list[Item]]:
    """An item without an id goes with the one before it, as under a merged cell."""
    groups: dict[Id | None, list[Item]] = {}
    current = None
    for id, item in zip(ids, items):
        if id is not None and id != "":
            current = id
        groups.setdefault(current, []).append(item)
    return groups


def oldest_first(turns: list[Turn]) -> list[Turn]:
    """Some exports list the newest message first, which the dates that they carry show."""
    backwards = False
    for steps, first in islice(leaves(turns[0].extra), _MOST_FIELDS) if len(turns) > 1 else ():
        # If the day and the month may be in either order, both readings must run backwards.
        for day_first in (True, False) if _moment(first, True) or _moment(first, False) else ():
            dated = (follow(turn.extra, steps) for turn in turns)
            way = _direction(_moment(each, day_first) for each in dated if each)
            if way > 0:
                return turns
            backwards = backwards or way < 0
    return turns[::-1] if backwards else turns


def _direction(moments: Iterable[_Moment]) -> int:
    """1 if they ever run forwards, -1 if only backwards, and 0 if they stand or are no dates."""
    way = 0
    for one, following in pairwise(moments):
        if not (one and following):
            return 0
        if one < following:
            return 1
        way = -1 if one > following else way
    return way


def _moment(value: Any, day_first: bool) -> _Moment:
    """Numbers that sort as the date does, or none."""
    if type(value) is not str:
        return (value,) if type(value) in (int, float) and SINCE_1970 < value < 2e15 else ()
    if _MOMENT_NUMBER.fullmatch(value):
        return (float(value),)
    if not (found := _WRITTEN_MOMENT.match(value)):
        return ()
    date, hour, minute, second, half = found.groups("")
    numbers = list(map(int, re.findall(r"\d+", date)))
    if named := _MONTH.search(date):
        numbers.insert(1, _MONTHS.index(named[0].lower()) + 1)
    if len(numbers) != 3:
        return ()
    day, month, year = numbers[::-1] if numbers[0] > 31 else numbers
    if not (day_first or named or numbers[0] > 31):
        day, month = month, day
    hours = int(hour) % 12 + 12 * (half in "Pp") if half else int(hour)
    return (year, month, day, hours, int(minute), float(second or 0)) if month <= 12 else ()


def without_programs_own(turns: list[Turn]) -> tuple[list[Turn], list[Any]]:
    """The turns that people said, and the prompts and notices as `unspoken_messages` has them."""
    aside = programs_own([turn.speaker for turn in turns], [turn.text for turn in turns])
    if not any(aside):
        return turns, []
    return [t for t, own in zip(turns, aside) if not own], list(
        map(unspoken, compress(turns, aside))
    )


def unspoken(turn: Turn) -> dict[str, Any]:
    known = {"id": turn.id, "speaker": turn.speaker, "text": turn.text}
    return {key: value for key, value in known.items() if value is not None} | (turn.extra or {})


def usual_spellings(names: Iterable[Any], shortest: int = 2) -> dict[str, str]:
    """A typed `Doctor` is the others' `doctor`. In a name under `shortest`, case may matter."""
    counts = {name: n for name, n in Counter(names).items() if name and len(name) >= shortest}

    def rank(name: str) -> tuple[int, bool]:
        return -counts[name], name.isupper() or name != _plain(name)

    usual: dict[str, str] = {}
    return {
        name: spelling
        for name in sorted(counts, key=rank)
        if (spelling := usual.setdefault(_plain(name).casefold(), name)) != name
    }


def _plain(name: str) -> str:
    return normalize("NFKC", name).removesuffix(".")


def spelt_alike(names: Sequence[Any], shortest: int = 2) -> list[Any]:
    spellings = usual_spellings(names, shortest)
    return [spellings.get(name, name) for name in names]


def with_speakers_alike(turns: list[Turn]) -> list[Turn]:
    if not (spellings := usual_spellings([turn.speaker for turn in turns])):
        return turns
    return [
        replace(turn, speaker=spellings[turn.speaker]) if turn.speaker in spellings else turn
        for turn in turns
    ]
