"""What the writers show of a turn, whether it was tagged, labelled or neither."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from da_component.plugin import Dialog, Turn, TurnView, Unit, place_units


def shown_units(turn: Turn) -> list[Unit]:
    """Units that cover all of the turn's words, with offsets, and with times where known."""
    if turn.model is not None:
        return turn.units
    view = TurnView.of(turn)
    spans, units = place_units(view, turn.units or [Unit(turn.text, act=turn.known_act)])
    return [
        unit if unit.start is not None else replace(unit, start=start, end=end)
        for unit, (start, end) in zip(units, (view.span_times(*span) for span in spans))
    ]


def act_name(unit: Unit) -> str:
    """Empty for a unit without an act."""
    return "|".join(unit.acts)


def named(dialogs: Iterable[Dialog]) -> Iterator[tuple[str, Dialog]]:
    """Each dialog with its id, or else its number."""
    for number, dialog in enumerate(dialogs, 1):
        yield str(number if dialog.id is None else dialog.id), dialog


def clock(seconds: float) -> str:
    """Such as 1:05.2, or 1:02:05.0."""
    minutes, rest = divmod(round(max(seconds, 0), 1), 60)
    hours, minutes = divmod(minutes, 60)
    start = f"{hours:.0f}:{minutes:02.0f}" if hours else f"{minutes:.0f}"
    return f"{start}:{rest:04.1f}"
