"""Find the same units in two coders' files, of which one may be sorted, shortened or cut anew."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from da_component.records.dialog import Dialog, Unit
from da_component.records.reference import labelled_units


class _Place(NamedTuple):
    key: Hashable
    dialog: int
    unit: Unit


def paired_units(one: list[Dialog], other: list[Dialog]) -> Iterator[tuple[int, Unit, Unit]]:
    """Each pair, labelled or not, after the place of its dialog in `one`."""
    # One table may be read as a list of examples and the other as a dialog, under the same name.
    by_dialog = _is_list(one) == _is_list(other) and bool(
        {dialog.id for dialog in one} & {dialog.id for dialog in other}
    )
    turn_ids = [{turn.id for d in dialogs for turn in d.turns} for dialogs in (one, other)]
    by_turn = None not in turn_ids[0] | turn_ids[1] and bool(turn_ids[0] & turn_ids[1])
    first, second = (_places(dialogs, by_dialog, by_turn) for dialogs in (one, other))
    for id, ours in first.items():
        theirs = second.get(id, [])
        for a, b in _aligned([place.key for place in ours], [place.key for place in theirs]):
            yield ours[a].dialog, ours[a].unit, theirs[b].unit


def _is_list(dialogs: list[Dialog]) -> bool:
    return len(dialogs) > 1 and all(len(dialog.turns) == 1 for dialog in dialogs)


def _places(dialogs: list[Dialog], by_dialog: bool, by_turn: bool) -> dict[object, list[_Place]]:
    found: dict[object, list[_Place]] = {}
    for number, dialog in enumerate(dialogs):
        own = found.setdefault(dialog.id if by_dialog else None, [])
        for turn in dialog.turns:
            for unit in labelled_units(turn) or [Unit(turn.text)]:
                key = turn.id if by_turn else None, "".join(unit.text.casefold().split())
                own.append(_Place(key, number, unit))
    return found


def _aligned(one: Sequence[Hashable], other: Sequence[Hashable]) -> list[tuple[int, int]]:
    """As Heckel's diff: what stands once in each is paired, and then the equal runs around it."""
    ours, theirs = Counter(one), Counter(other)
    places = {key: place for place, key in enumerate(other)}
    unique = [(a, places[key]) for a, key in enumerate(one) if ours[key] == theirs[key] == 1]
    if any(earlier[1] > later[1] for earlier, later in pairwise(unique)):
        return unique  # In another order, nothing tells one "okay" from the next.
    pairs = list(unique)
    for (a, b), (stop_a, stop_b) in pairwise([(-1, -1), *unique, (len(one), len(other))]):
        while a + 1 < stop_a and b + 1 < stop_b and one[a + 1] == other[b + 1]:
            a, b = a + 1, b + 1
            pairs.append((a, b))
        while a + 1 < stop_a and b + 1 < stop_b and one[stop_a - 1] == other[stop_b - 1]:
            stop_a, stop_b = stop_a - 1, stop_b - 1
            pairs.append((stop_a, stop_b))
    return sorted(pairs)
