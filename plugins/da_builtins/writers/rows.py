"""A row for each unit: what CSV, Parquet and the workbook share."""

import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import accumulate, repeat
from typing import Any, NamedTuple

import msgspec

from da_builtins.writers.units import act_name, named
from da_component.plugin import Dialog, Turn, TurnView, Unit, linked_units, place_units

_TURN_FIELDS = {"turn_id": "id", "role": "role", "channel": "channel", "language": "language"}
_LONGEST_REPEATED = 500
_MOST_REPEATED = 4000
_IN_MEMORY_BYTES = 2**22


class Marks(NamedTuple):
    replies_to_turn: int | None
    replies_to_unit: int | None
    answer: str | None
    awaits: bool
    promise: bool
    repair: str | None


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
    marks: Marks


def unit_rows(dialogs: Iterable[Dialog]) -> Iterator[Row]:
    """Turns and units count from 1. A turn without words still has its row."""
    for name, dialog in named(dialogs):
        of_dialog = _on_each_row(dialog.extra or {})
        for turn_number, (turn, shown) in enumerate(linked_units(dialog), 1):
            told = {key: getattr(turn, field) for key, field in _TURN_FIELDS.items()}
            fields = _on_each_row({key: value for key, value in told.items() if value is not None})
            of_turn = _on_each_row(turn.extra or {})
            units = shown or [Unit("", start=turn.start, end=turn.end)]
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
                    next(fields) | next(of_dialog) | next(of_turn) | own,
                    _marks(unit),
                )


def _marks(unit: Unit) -> Marks:
    turn, place = (link.turn + 1, link.unit + 1) if (link := unit.replies_to) else (None, None)
    return Marks(turn, place, unit.answer, unit.awaits, unit.promise, unit.repair)


@contextmanager
def unit_table(dialogs: Iterable[Dialog]) -> Iterator[tuple[list[str], Iterator[list[Any]]]]:
    """A header and flat rows. The header needs every dialog, so the rows wait in a file."""
    dimensions: dict[str, Any] = {}
    own: dict[str, Any] = {}
    marked = False
    with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES) as waiting:
        for row in unit_rows(dialogs):
            dimensions |= row.dimensions
            own |= row.extra
            marked = marked or row.confidence is not None or any(row.marks)
            waiting.write(msgspec.json.encode(row) + b"\n")
        waiting.seek(0)
        header = [*Row._fields[:-3], *(f"dimension:{name}" for name in dimensions)]
        header += Marks._fields if marked else ()
        rows = (
            [
                *fixed,
                *map(tags.get, dimensions),
                # A spreadsheet would translate True, and it can add up ones.
                *(int(mark) if isinstance(mark, bool) else mark for mark in marks if marked),
                *map(extra.get, own),
            ]
            for *fixed, tags, extra, marks in map(msgspec.json.decode, waiting)
        )
        yield header + _apart(list(own), header), rows


def _apart(names: list[str], header: list[str]) -> list[str]:
    """A user's column that is named like one of ours gets a prefix."""
    return [f"input:{name}" if name.strip().lower() in header else name for name in names]


def _on_each_row(columns: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Long values stand in the first row only, or a table would grow by its input's square."""
    yield columns
    sizes = sorted((len(str(value)), key) for key, value in columns.items())
    totals = accumulate(size for size, _ in sizes)
    short = {
        key
        for (size, key), total in zip(sizes, totals)
        if size <= _LONGEST_REPEATED and total <= _MOST_REPEATED
    }
    yield from repeat({key: value for key, value in columns.items() if key in short})


def _own_columns(turn: Turn, units: list[Unit]) -> Iterator[dict[str, Any]]:
    """A tagged unit takes the columns and the labels of the input's unit in which it begins."""
    given = turn.reference_units or []
    if not given:
        yield from (unit.extra or {} for unit in units)
        return
    _, placed = place_units(TurnView.of(turn), given)
    starts = [unit.start_char or 0 for unit in placed]
    columns = [_on_each_row(_reference_columns(unit)) for unit in placed or [Unit("")]]
    for unit in units:
        yield next(columns[bisect_right(starts, unit.start_char or 0) - 1]) | (unit.extra or {})


def _reference_columns(unit: Unit) -> dict[str, Any]:
    labels = {"act": act_name(unit), **unit.dimensions}
    return (unit.extra or {}) | {f"reference_{name}": tag for name, tag in labels.items() if tag}
