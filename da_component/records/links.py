"""Keep links true when a dialog's turns or units are numbered anew."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from da_component.records.dialog import Dialog, Link, Turn, Unit
from da_component.records.reference import place_units, shown_units
from da_component.records.view import TurnView


def relinked(units: list[Unit], moved: Callable[[Link], Link | None]) -> list[Unit]:
    return [replace(u, replies_to=moved(u.replies_to)) if u.replies_to else u for u in units]


def counted_from(first: int | None, turns: list[Turn]) -> list[Turn]:
    """For the later part of a dialog, as a dialog of its own. Links that leave it are dropped."""
    if not first:
        return turns

    def moved(link: Link) -> Link | None:
        return Link(link.turn - first, link.unit) if link.turn >= first else None

    return [
        replace(
            turn,
            units=relinked(turn.units, moved),
            reference_units=turn.reference_units and relinked(turn.reference_units, moved),
        )
        for turn in turns
    ]


class Renumbering:
    """Follows a dialog's labelled units as they are laid over the words, or left out."""

    def __init__(self) -> None:
        self._changed: dict[int, dict[int, int]] = {}

    def note(self, index: int, view: TurnView, given: Sequence[Unit], kept: Sequence[int]) -> None:
        """`kept` has the places of those units that stay, among those that `place_units` gives."""
        if len(kept) == len(given) and (not kept or kept[-1] == len(given) - 1):
            return
        numbered = [Unit(u.text, u.start_char, extra={"given": n}) for n, u in enumerate(given)]
        _, placed = place_units(view, numbered)
        extras = (placed[place].extra for place in kept)
        self._changed[index] = {extra["given"]: new for new, extra in enumerate(extras) if extra}

    def apply(self, units: list[Unit]) -> list[Unit]:
        return relinked(units, self._moved) if self._changed else units

    def _moved(self, link: Link) -> Link | None:
        if link.turn not in self._changed:
            return link
        place = self._changed[link.turn].get(link.unit)
        return None if place is None else Link(link.turn, place)


def linked_units(dialog: Dialog) -> Iterator[tuple[Turn, list[Unit]]]:
    """Each turn with its shown units, whose links count the turns and units as they are shown."""
    renumbering = Renumbering()
    first = dialog.turns[0].index if dialog.turns else None
    for index, turn in enumerate(counted_from(first, dialog.turns)):
        units = shown_units(turn)
        if turn.units and len(units) != len(turn.units):
            renumbering.note(index, TurnView.of(turn), turn.units, range(len(units)))
        yield turn, renumbering.apply(units)
