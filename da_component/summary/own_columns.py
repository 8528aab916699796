"""The user's own columns and keys, by which a summary is grouped."""

from collections.abc import Iterable
from typing import Any

from da_component.records.dialog import Dialog, Turn

Value = str | int | float | bool | None

_TURN_FIELDS = ("role", "channel", "language")
_LONGEST_VALUE = 500


def turn_columns(dialog: Dialog, turn: Turn) -> dict[str, Value]:
    """The dialog's, the turn's and its first unit's. Lists, objects and long texts are left out."""
    units = turn.reference_units or turn.units
    columns = {**(dialog.extra or {}), **(turn.extra or {}), **((units and units[0].extra) or {})}
    columns |= {
        name: value for name in _TURN_FIELDS if _is_plain(value := getattr(turn, name, None))
    }
    return {name: value for name, value in columns.items() if _is_plain(value)}


def folded(name: str) -> str:
    return name.strip().casefold()


class SpeakerColumns:
    """Finds the columns that describe a speaker, as their value never changes within a dialog."""

    def __init__(self) -> None:
        self.seen: dict[str, None] = {}
        self._changing: set[str] = set()
        self._held: set[str] = set(_TURN_FIELDS)

    def of_speaker(self, turns: Iterable[dict[str, Value]]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for columns in turns:
            for name, value in columns.items():
                if name not in values:
                    values[name] = value
                    self.seen[name] = None
                else:
                    (self._held if values[name] == value else self._changing).add(name)
        return values

    def of_dialog(self, dialog: Dialog) -> None:
        self._held.update(dialog.extra or ())

    def names(self) -> list[str]:
        return [name for name in self.seen if name in self._held and name not in self._changing]


def _is_plain(value: Any) -> bool:
    if isinstance(value, str):
        return 0 < len(value) <= _LONGEST_VALUE
    return isinstance(value, int | float)
