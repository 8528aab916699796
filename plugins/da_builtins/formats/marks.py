"""The columns of our own table that hold links, answers and the other marks of units."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from da_component.plugin import Answer, InputError, Link, Repair

MARK_COLUMNS = ("replies_to_turn", "replies_to_unit", "answer", "awaits", "promise", "repair")

_FLAGS = {"": False, "0": False, "false": False, "no": False, "1": True, "true": True, "yes": True}
_VALUES: dict[str, dict[str, Any]] = {
    "answer": {"": None} | {name: name for name in get_args(Answer)},
    "awaits": _FLAGS,
    "promise": _FLAGS,
    "repair": {"": None} | {name: name for name in get_args(Repair)},
}


def mark_places(header: Sequence[str]) -> dict[str, int]:
    """None in a table from before these columns, where an `answer` is the user's own."""
    names = [name.lower() for name in header]
    if not {"replies_to_turn", "replies_to_unit"} <= set(names):
        return {}
    return {name: names.index(name) for name in MARK_COLUMNS if name in names}


def read_marks(
    cells: Mapping[str, str], places: Mapping[tuple[float, float], Link], row_number: int
) -> dict[str, Any]:
    """The fields of a row's unit. `places` has the earlier units by the numbers in their rows."""
    marks: dict[str, Any] = {}
    for name, values in _VALUES.items():
        cell = cells.get(name, "").strip().lower().removesuffix(".0")
        if cell not in values:
            raise InputError(
                f"row {row_number}: {cell[:40]!r} under '{name}' is none of "
                f"{', '.join(filter(None, values))}; correct it, or leave the cell empty."
            )
        marks[name] = values[cell]
    if turn := cells["replies_to_turn"].strip():
        try:
            marks["replies_to"] = places.get((float(turn), float(cells["replies_to_unit"] or 1)))
        except ValueError:
            raise InputError(
                f"row {row_number}: 'replies_to_turn' and 'replies_to_unit' must be the numbers "
                "of an earlier row; correct them, or leave them empty."
            ) from None
    return marks
