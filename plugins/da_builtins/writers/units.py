"""How the writers name acts, dialogs and times."""

from collections.abc import Iterable, Iterator

from da_component.plugin import Dialog, Unit, printable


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


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))
