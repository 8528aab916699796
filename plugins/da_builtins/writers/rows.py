"""A row for each unit: what CSV and Parquet share."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from da_builtins.writers.units import act_name, named, shown_units
from da_component.plugin import Dialog, Turn, TurnView, Unit, place_units

_TURN_FIELDS = {"turn_id": "id", "role": "role", "channel": "channel"}
_LONGEST_REPEATED = 500


class Row(NamedTuple):
    dialog: str
    turn: int
    unit: int
    speaker: str | None
    start: float | None
    end: float | None
    text: str
    act: str | None
    confidence: float | None
    dimensions: dict[str, str]
    extra: dict[str, Any]
    """The user's own columns."""


def unit_rows(dialogs: Iterable[Dialog]) -> Iterator[Row]:
    """Turns and units count from 1. A turn without words still has its row."""
    for name, dialog in named(dialogs):
        own_keys = dialog.extra or {}
        # On every row, a value that grows with the dialog would make the table grow by its square.
        short = {key: each for key, each in own_keys.items() if len(str(each)) <= _LONGEST_REPEATED}
        for turn_number, turn in enumerate(dialog.turns, 1):
            told = {key: getattr(turn, field) for key, field in _TURN_FIELDS.items()}
            extra = {key: value for key, value in told.items() if value is not None}
            units = shown_units(turn) or [Unit("", start=turn.start, end=turn.end)]
            for number, (unit, own) in enumerate(zip(units, _own_columns(turn, units)), 1):
                yield Row(
                    name,
                    turn_number,
                    number,
                    turn.speaker,
                    unit.start,
                    unit.end,
                    unit.text,
                    act_name(unit) or None,
                    unit.confidence,
                    unit.dimensions,
                    extra | own_keys | (turn.extra or {}) | own,
                )
                own_keys = short


def _own_columns(turn: Turn, units: list[Unit]) -> Iterator[dict[str, Any]]:
    """A tagged unit takes the columns and the labels of the input's unit in which it begins."""
    given = turn.reference_units or []
    if not given:
        yield from (unit.extra or {} for unit in units)
        return
    _, placed = place_units(TurnView.of(turn), given)
    starts = [unit.start_char or 0 for unit in placed]
    for unit in units:
        source = placed[bisect_right(starts, unit.start_char or 0) - 1] if placed else Unit("")
        labels = {"act": act_name(source), **source.dimensions}
        reference = {f"reference_{name}": label for name, label in labels.items() if label}
        yield (source.extra or {}) | reference | (unit.extra or {})
