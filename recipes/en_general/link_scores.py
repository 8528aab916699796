"""Compare a model's marks with labelled ones, though the two may cut the turns differently."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from da_component import Dialog, Turn, Unit, dialog_state
from da_component.plugin import TurnView, place_units

Place = tuple[int, int]
Items = Iterable[tuple[object, ...]]
"""Each is something that must be equal, and then the places of units that must overlap."""


def linked(dialog: Dialog) -> Items:
    return ((None, place) for place, unit in placed_units(dialog) if unit.replies_to)


def right_links(dialog: Dialog) -> Items:
    return (
        (None, at, (to.turn, to.unit))
        for at, unit in placed_units(dialog)
        if (to := unit.replies_to)
    )


def awaiting(dialog: Dialog) -> Items:
    return ((None, place) for place, unit in placed_units(dialog) if unit.awaits)


def open_items(dialog: Dialog) -> Items:
    for stop in range(1, len(dialog.turns) + 1):
        so_far = dialog_state(Dialog(turns=dialog.turns[:stop]))
        yield from ((stop, (item.turn, item.unit)) for item in so_far.open)


def passed_over(dialog: Dialog) -> Items:
    """The open items after which someone else has spoken."""
    for stop in range(1, len(dialog.turns) + 1):
        for item in dialog_state(Dialog(turns=dialog.turns[:stop])).open:
            if any(turn.speaker != item.speaker for turn in dialog.turns[item.turn : stop]):
                yield stop, (item.turn, item.unit)


def promises(dialog: Dialog) -> Items:
    return ((None, (item.turn, item.unit)) for item in dialog_state(dialog).promises)


def repairs(dialog: Dialog) -> Items:
    return ((None, (item.turn, item.unit)) for item in dialog_state(dialog).repairs)


def placed_units(dialog: Dialog) -> Iterator[tuple[Place, Unit]]:
    return (((t, n), u) for t, turn in enumerate(dialog.turns) for n, u in enumerate(turn.units))


def labels(turn: Turn) -> list[Unit]:
    return place_units(TurnView.of(turn), turn.reference_units or [])[1]


def overlap(one: Unit, other: Unit) -> bool:
    return (one.start_char or 0) < (other.end_char or 0) and (other.start_char or 0) < (
        one.end_char or 0
    )


def score(tagged: Iterable[Dialog], items: Callable[[Dialog], Items]) -> str:
    """Each labelled item is matched to at most one of ours."""
    right = found = wanted = 0
    for dialog in tagged:
        labelled = Dialog(turns=[replace(turn, units=labels(turn)) for turn in dialog.turns])
        truths: dict[object, list[list[Unit]]] = {}
        for key, units in _located(labelled, items):
            truths.setdefault(key, []).append(units)
            wanted += 1
        for key, units in _located(dialog, items):
            found += 1
            if match := next((t for t in truths.get(key, ()) if all(map(overlap, t, units))), None):
                truths[key].remove(match)
                right += 1
    return (
        f"precision {right / max(1, found):.2f}, recall {right / max(1, wanted):.2f}, "
        f"F1 {2 * right / max(1, found + wanted):.2f} of {wanted}"
    )


def _located(
    dialog: Dialog, items: Callable[[Dialog], Items]
) -> Iterator[tuple[object, list[Unit]]]:
    for key, *places in items(dialog):
        yield (key, *(turn for turn, _ in places)), [dialog.turns[t].units[n] for t, n in places]
