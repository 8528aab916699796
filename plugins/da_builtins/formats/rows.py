"""From the rows of a table, each a turn or a unit, to dialogs."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any
from unicodedata import normalize

from da_builtins.formats.columns import Row, assign_roles, in_milliseconds, is_ours
from da_builtins.formats.notation import cell_seconds
from da_builtins.formats.records import own_key
from da_builtins.formats.turns import Run, are_milliseconds, dialogs_of, timed_words
from da_component.plugin import Dialog, InputError, Turn, Unit

_GUARDED = re.compile(r"'+\s*[-=+@]")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+")
_ID = own_key("id")
_DIMENSION = "dimension:"
_MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "none", "null"])
_SAMPLE_ROWS = 20
_WHISPER_HEADERS = (["start", "end", "text"], ["start", "end", "speaker", "text"])


class Table:
    """Holds the cells column by column, which is the quick way to convert them."""

    def __init__(self, header: Row, numbered: Mapping[int, Row], wanted: Mapping[str, str]) -> None:
        """The rows are as wide as the header, and come with the numbers that the user sees."""
        rows = list(numbered.values())
        self._ours = is_ours(header)
        self._header = [name.strip() for name in _unguarded(header)]
        self._numbers = list(numbered)
        self._roles = assign_roles(self._header, rows[:_SAMPLE_ROWS], wanted)
        self._columns: list[Sequence[str]] = list(zip(*rows)) or [()] * len(header)
        if self._ours:
            self._columns = [_unguarded(column) for column in self._columns]
        self._text = self._cells("text")
        self._speaker = [name or None for name in _spelt_alike(self._cells("speaker"))]
        self._role = [name or None for name in self._cells("role")]
        self._channel = [
            int(c) if c.isdecimal() and len(c) < 9 else None for c in self._cells("channel")
        ]
        self._start, self._end = self._times("start"), self._times("end")
        self._captions = False
        unit_unknown = not self._ours and ":" not in "".join(self._cells("end"))
        if unit_unknown and are_milliseconds(zip(self._text, self._start, self._end)):
            self._start = [time and time / 1000 for time in self._start]
            self._end = [time and time / 1000 for time in self._end]
            self._captions = self._header in _WHISPER_HEADERS
        self._act = _spelt_alike(self._cells("act"))
        self._turn = _filled_down(self._cells("turn"))
        self._dimensions: dict[str, Sequence[str]] = {}
        self._own: dict[str, Sequence[str]] = {}
        self._sort_other_columns()
        self._has_units = self._ours or "act" in self._roles or bool(self._dimensions)

    def dialogs(self) -> Iterator[Dialog]:
        if self._captions:
            words = map(timed_words, self._text, self._start, self._end)
            yield from dialogs_of(map(Run, words, self._speaker))
            return
        if self._is_sorted_examples():
            rows_with_text = (row for row, text in enumerate(self._text) if text)
            yield from (Dialog(turns=[self._labelled_turn([row])]) for row in rows_with_text)
            return
        for id, rows in self._dialog_rows():
            if self._has_units:
                turns = [self._labelled_turn(list(run)) for _, run in groupby(rows, self._turn_key)]
            else:
                turns = [self._plain_turn(row) for row in rows]
            if any(turn.text for turn in turns):
                yield Dialog(id=id or None, turns=turns)

    def _is_sorted_examples(self) -> bool:
        """Read as a conversation, they would teach that every act follows itself."""
        if self._roles.keys() != {"text", "act"}:
            return False
        runs = sum(1 for _ in groupby(filter(None, self._act)))
        return 1 < runs <= sum(map(bool, self._act)) / 3

    def _cells(self, role: str) -> list[str]:
        if role not in self._roles:
            return [""] * len(self._numbers)
        return list(map(str.strip, self._columns[self._roles[role]]))

    def _times(self, role: str) -> list[float | None]:
        if role not in self._roles:
            return [None] * len(self._numbers)
        name = self._header[self._roles[role]]
        scale = 1000 if in_milliseconds(name) else 1
        times: list[float | None] = []
        for number, cell in zip(self._numbers, self._cells(role)):
            if scale > 1 and _GROUPED.fullmatch(cell):  # Here a comma is no decimal mark.
                cell = cell.replace(",", "")
            try:
                times.append(None if cell.lower() in _MISSING else cell_seconds(cell) / scale)
            except ValueError:
                raise InputError(
                    f"row {number}: {cell[:40]!r} under '{name}' is not a time; "
                    "write seconds, such as 62.5, or 1:02.5."
                ) from None
        return times

    def _sort_other_columns(self) -> None:
        used = {place for role, place in self._roles.items() if role != "turn"}
        for place, (name, column) in enumerate(zip(self._header, self._columns)):
            if place in used or (self._ours and name.lower() in ("turn", "confidence")):
                continue
            if name.lower().startswith(_DIMENSION):
                self._dimensions[name[len(_DIMENSION) :].strip()] = column
            elif name or any(column):
                key = own_key(name or f"column {place + 1}")
                self._own[f"{key} ({place + 1})" if key in self._own else key] = column

    def _dialog_rows(self) -> Iterator[tuple[str, list[int]]]:
        ids = _filled_down(self._cells("dialog"))
        if self._ours:
            return self._rows_in_our_order(ids)
        dialogs: dict[str, list[int]] = {}
        for row, id in enumerate(ids):
            if self._text[row]:
                dialogs.setdefault(id, []).append(row)
        return iter(dialogs.items())

    def _rows_in_our_order(self, ids: list[str]) -> Iterator[tuple[str, list[int]]]:
        """The user may have sorted the rows, or split a unit into two rows of the same number."""
        places = list(
            zip(map(_ordinal, self._turn), map(_ordinal, _filled_down(self._cells("unit"))))
        )
        dialogs: list[tuple[str, list[int]]] = []
        current: dict[str, list[int]] = {}
        for row, id in enumerate(ids):
            rows = current.get(id)
            # Two files may have given their dialogs the same id. The numbers then start again.
            if rows is None or (
                places[row] == places[rows[0]] <= (1, 1) and places[row] != places[rows[-1]]
            ):
                rows = current[id] = []
                dialogs.append((id, rows))
            rows.append(row)
        return ((id, sorted(rows, key=places.__getitem__)) for id, rows in dialogs)

    def _turn_key(self, row: int) -> Any:
        if self._turn[row]:
            return self._turn[row], self._speaker[row]
        return self._speaker[row] or row

    def _extra(self, row: int) -> dict[str, Any]:
        return {name: cell for name, column in self._own.items() if (cell := column[row])}

    def _plain_turn(self, row: int) -> Turn:
        extra = self._extra(row)
        return Turn(
            self._text[row],
            self._speaker[row],
            extra.pop(_ID, None),
            self._start[row],
            self._end[row],
            self._channel[row],
            self._role[row],
            extra=extra or None,
        )

    def _labelled_turn(self, rows: list[int]) -> Turn:
        first = rows[0]
        # A value that all of the rows share is the turn's, and any other is its unit's.
        extras = [self._extra(row) for row in rows] if self._own else [{}] * len(rows)
        shared = extras[0]
        for extra in extras[1:] if shared else ():
            shared = {name: cell for name, cell in shared.items() if extra.get(name) == cell}
        units = [
            self._unit(row, extra, shared) for row, extra in zip(rows, extras) if self._text[row]
        ]
        labelled = len(units) > 1 or (units and (units[0].act or units[0].dimensions))
        return Turn(
            " ".join([unit.text for unit in units]),
            self._speaker[first],
            None,
            self._start[first],
            self._end[rows[-1]],
            self._channel[first],
            self._role[first],
            units=units if labelled else [],
            extra=shared or None,
        )

    def _unit(self, row: int, extra: dict[str, Any], shared: dict[str, Any]) -> Unit:
        act: Any = self._act[row] or None
        if self._ours and act and "|" in act:
            act = [name.strip() for name in act.split("|") if name.strip()]
        tags = {
            name: tag for name, cells in self._dimensions.items() if (tag := cells[row].strip())
        }
        own = {name: cell for name, cell in extra.items() if name not in shared}
        start, end = self._start[row], self._end[row]
        return Unit(
            self._text[row], act=act, start=start, end=end, dimensions=tags, extra=own or None
        )


def _unguarded(cells: Sequence[str]) -> list[str]:
    """Take off the apostrophe that kept a spreadsheet from reading the cell as a formula."""
    return [cell[1:] if cell[:1] == "'" and _GUARDED.match(cell) else cell for cell in cells]


def _spelt_alike(names: list[str]) -> list[str]:
    """A typed `Statement` is the others' `statement`. In a short tag, though, case may matter."""
    usual: dict[str, str] = {}
    spelling = {
        name: usual.setdefault(normalize("NFKC", name).casefold(), name) if len(name) > 3 else name
        for name, _ in Counter(names).most_common()
    }
    return [spelling[name] for name in names]


def _filled_down(cells: list[str]) -> list[str]:
    """An empty cell under a dialog's or a turn's name, as in merged cells, repeats it."""
    last = ""
    return [last := cell or last for cell in cells]


def _ordinal(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0.0
