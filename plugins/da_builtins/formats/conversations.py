"""From a log of messages to its conversations, each in the order in which it was held."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice, pairwise
from typing import Any, TypeVar
from unicodedata import normalize

from msgspec.structs import replace

from da_builtins.formats.paths import follow, leaves
from da_builtins.formats.times import SINCE_1970
from da_component.plugin import Turn

Id = TypeVar("Id", bound=Hashable)
Item = TypeVar("Item")

_MOST_FIELDS = 100
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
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
        if (kind := type(_moment(first))) is type(None):
            continue
        dated = (_moment(follow(turn.extra, steps)) for turn in turns)
        for one, following in pairwise(each for each in dated if type(each) is kind):
            if one < following:
                return turns
            backwards = backwards or one > following
    return turns[::-1] if backwards else turns


def _moment(value: Any) -> Any:
    """Something that sorts as the date does, or None."""
    if type(value) is not str:
        return value * 1.0 if type(value) in (int, float) and SINCE_1970 < value < 2e15 else None
    if _MOMENT_NUMBER.fullmatch(value):
        return float(value)
    return value if _ISO_MOMENT.match(value) else None


def usual_spellings(names: Iterable[Any]) -> dict[str, str]:
    """A typed `Doctor` is the others' `doctor`. In a short tag, though, case may matter."""
    usual: dict[str, str] = {}
    return {
        name: spelling
        for name, _ in Counter(names).most_common()
        if name and len(name) > 3
        if (spelling := usual.setdefault(normalize("NFKC", name).casefold(), name)) != name
    }


def spelt_alike(names: Sequence[Any]) -> list[Any]:
    spellings = usual_spellings(names)
    return [spellings.get(name, name) for name in names]


def with_speakers_alike(turns: list[Turn]) -> list[Turn]:
    if not (spellings := usual_spellings([turn.speaker for turn in turns])):
        return turns
    return [
        replace(turn, speaker=spellings[turn.speaker]) if turn.speaker in spellings else turn
        for turn in turns
    ]
