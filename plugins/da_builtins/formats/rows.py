"""From the rows of a table, each a turn or a unit, to dialogs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, groupby
from typing import Any

from msgspec.structs import replace

from da_builtins.formats.accounting import SAMPLE, Reading, check
from da_builtins.formats.cells import are_html, with_described_speakers, without_html
from da_builtins.formats.columns import Row, assign_roles, is_ours, surely_acts
from da_builtins.formats.conversations import (
    by_conversation,
    oldest_first,
    spelt_alike,
    unspoken,
    without_programs_own,
)
from da_builtins.formats.marks import mark_places, read_marks
from da_builtins.formats.notices import NOT_SAID
from da_builtins.formats.paths import holding, plain_key
from da_builtins.formats.records import own_key
from da_builtins.formats.times import (
    are_milliseconds,
    are_times_of_day,
    cell_seconds,
    in_milliseconds,
)
from da_builtins.formats.turns import Run, dialogs_of, timed_words
from da_component.plugin import Dialog, InputError, Link, ReadOptions, Turn, Unit

_GUARDED = re.compile(r"'+\s*[-=+@]")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{3})+")
_SINCE_1970 = re.compile(r"1\d{9}(?:\d{3})?(?:\.\d+)?")
_IN_SECONDS = re.compile(r"[\W_](?:s|secs?|seconds)\W*$", re.IGNORECASE)
_ID = own_key("id")
_DIMENSION = "dimension:"
_MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "none", "null"])
_KINDS = ("type", "kind", "messagetype", "eventtype")
_SAMPLE_ROWS = 20
_WHISPER_HEADERS = (["start", "end", "text"], ["start", "end", "speaker", "text"])


class Table:
    """Holds the cells column by column, which is the quick way to convert them."""

    def __init__(self, header: Row, numbered: Mapping[int, Row], options: ReadOptions) -> None:
        """The rows are as wide as the header, and come with the numbers that the user sees."""
        rows, wanted = list(numbered.values()), options.columns
        self._options = options
        self._ours = is_ours(header)
        self._header = [name.strip() for name in _unguarded(header)]
        self._numbers = list(numbered)
        self._roles = assign_roles(self._header, rows[:_SAMPLE_ROWS], wanted, options.needs_acts)
        self._columns: list[Sequence[str]] = list(zip(*rows)) or [()] * len(header)
        if self._ours:
            self._columns = [_unguarded(column) for column in self._columns]
        self._text = self._cells("text")
        if not self._ours and are_html(self._text):
            self._text = list(map(without_html, self._text))
        self._speaker = [name or None for name in spelt_alike(self._cells("speaker"))]
        self._role = [name or None for name in self._cells("role")]
        self._channel = [
            int(c) if c.isdecimal() and len(c) < 9 else None for c in self._cells("channel")
        ]
        if "start" not in wanted:
            self._leave_times_of_day()
        self._start, self._end = self._times("start"), self._times("end")
        self._end = [
            None if a and b is not None and b < a else b for a, b in zip(self._start, self._end)
        ]
        self._captions = False
        clocks = ":" in "".join(self._cells("start")[:SAMPLE] + self._cells("end")[:SAMPLE])
        unit_unknown = not (self._ours or clocks or self._unit_named())
        if unit_unknown and are_milliseconds(self._text, self._start, self._end):
            self._start = [time and time / 1000 for time in self._start]
            self._end = [time and time / 1000 for time in self._end]
            self._captions = self._header in _WHISPER_HEADERS
        self._act = spelt_alike(self._cells("act"), shortest=4)  # Short tags may differ by case.
        # It tells a model's guesses from a person's labels, also in files made from this one.
        names = [name.lower() for name in self._header] if self._ours else []
        self._confidence = self._columns[names.index("confidence")] if "confidence" in names else ()
        self._turn = _filled_down(self._cells("turn"))
        self._marks = mark_places(self._header) if self._ours else {}
        self._unit_numbers = _filled_down(self._cells("unit"))
        self._dimensions: dict[str, Sequence[str]] = {}
        self._own: dict[str, Sequence[str]] = {}
        acts = "act" in self._roles and surely_acts(self._header[self._roles["act"]], wanted)
        self._sort_other_columns(carry_act=not (acts or self._ours or options.needs_acts))
        talk = "speaker" in self._roles
        self._kinds = [key for key in self._own if talk and plain_key(key) in _KINDS]
        self._joins_units = (
            self._ours
            or acts
            or bool(self._dimensions)
            or ("act" in self._roles and (options.needs_acts or "turn" in self._roles))
        )

    def _unit_named(self) -> bool:
        names = [
            self._header[self._roles[role]] for role in ("start", "end") if role in self._roles
        ]
        return any(in_milliseconds(name) or _IN_SECONDS.search(name) for name in names)

    def _leave_times_of_day(self) -> None:
        """They are no places in a recording, so their columns are only carried through."""
        starts = list(filter(None, self._cells("start")))
        spans = "end" in self._roles and starts and starts[0].count(":") == 1
        dated = starts and all(_SINCE_1970.fullmatch(cell) for cell in starts[:SAMPLE])
        if not self._ours and (dated or (not spans and are_times_of_day(starts, ()))):
            self._roles = {r: p for r, p in self._roles.items() if r not in ("start", "end")}

    def dialogs(self) -> list[Dialog]:
        if self._captions:
            words = map(timed_words, self._text, self._start, self._end)
            return dialogs_of(map(Run, words, self._speaker))
        if self._is_sorted_examples():
            rows_with_text = (row for row, text in enumerate(self._text) if text)
            return [Dialog(turns=[self._labelled_turn([row])]) for row in rows_with_text]
        dialogs = []
        for id, rows in self._dialog_rows():
            notices: list[Any] = []
            if self._joins_units:
                runs = [list(run) for _, run in groupby(rows, self._turn_key)]
                turns = list(map(self._labelled_turn, runs))
                turns = list(self._with_marks(turns, runs)) if self._marks else turns
            else:
                turns, notices = self._messages(rows)
            if any(turn.text for turn in turns):
                extra = {"unspoken_messages": notices} if notices else None
                dialogs.append(Dialog(id=id or None, turns=turns, extra=extra))
        if not self._ours:
            self._account_for(
                [turn for dialog in dialogs[:SAMPLE] for turn in dialog.turns[:SAMPLE]]
            )
        return [each for whole in dialogs for each in with_described_speakers(whole, self._options)]

    def _messages(self, rows: list[int]) -> tuple[list[Turn], list[Any]]:
        """The turns of one conversation, and its rows that a program wrote."""
        turns = oldest_first([self._row_turn(row) for row in rows])
        notices = []
        if self._kinds:
            fields = [{plain_key(k): (t.extra or {}).get(k) for k in self._kinds} for t in turns]
            aside = holding(fields, NOT_SAID.replace("_type", "type"))
            # A ticket's `type` may be `system` too, but then for all of its rows.
            if not all(aside):
                notices = list(map(unspoken, compress(turns, aside)))
                turns = [turn for turn, own in zip(turns, aside) if not own]
        turns, more = without_programs_own(turns)
        return turns, notices + more

    def _account_for(self, turns: list[Turn]) -> None:
        turns = turns[:SAMPLE]
        rows = zip(self._numbers[:SAMPLE], self._text) if "speaker" not in self._roles else ()
        cells = [(f"row {number}: ", text) for number, text in rows if text]
        fields = [turn.extra for turn in turns]
        grouped = "dialog" in self._roles
        check(Reading(turns=turns, fields=fields, cells=cells, grouped=grouped), self._options)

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

    def _sort_other_columns(self, carry_act: bool) -> None:
        carried = ("turn", "act") if carry_act else ("turn",)
        used = {place for role, place in self._roles.items() if role not in carried}
        used.update(self._marks.values())
        for place, (name, column) in enumerate(zip(self._header, self._columns)):
            if place in used or (self._ours and name.lower() in ("turn", "confidence")):
                continue
            if name.lower().startswith(_DIMENSION):
                self._dimensions[name[len(_DIMENSION) :].strip()] = column
            elif name or any(column):
                key = own_key(name or f"column {place + 1}")
                self._own[f"{key} ({place + 1})" if key in self._own else key] = column

    def _dialog_rows(self) -> Iterator[tuple[str, list[int]]]:
        ids = self._cells("dialog")
        if self._ours:
            return self._rows_in_our_order(_filled_down(ids))
        groups = by_conversation(ids, range(len(ids))).items()
        return ((id or "", [row for row in rows if self._text[row]]) for id, rows in groups)

    def _rows_in_our_order(self, ids: list[str]) -> Iterator[tuple[str, list[int]]]:
        """The user may have sorted the rows, or split a unit into two rows of the same number."""
        places = list(zip(map(_ordinal, self._turn), map(_ordinal, self._unit_numbers)))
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

    def _row_turn(self, row: int) -> Turn:
        extra = self._extra(row)
        return Turn(
            self._text[row],
            self._speaker[row],
            extra.pop(_ID, None),
            self._start[row],
            self._end[row],
            self._channel[row],
            self._role[row],
            units=[self._unit(row, {}, {})] if self._act[row] else [],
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
        labelled = len(units) > 1 or any(u.act or u.dimensions or u.confidence for u in units)
        return Turn(
            " ".join([unit.text for unit in units]),
            self._speaker[first],
            None if self._ours else shared.pop(_ID, None),
            self._start[first],
            self._end[rows[-1]],
            self._channel[first],
            self._role[first],
            units=units if labelled else [],
            extra=shared or None,
        )

    def _with_marks(self, turns: list[Turn], runs: list[list[int]]) -> Iterator[Turn]:
        """Links go by the rows' own numbers, since the user may have deleted or split rows."""
        places: dict[tuple[float, float], Link] = {}
        for index, (turn, run) in enumerate(zip(turns, runs)):
            rows = [row for row in run if self._text[row]]
            units = []
            for row, unit in zip(rows, turn.units or [Unit(turn.text)]):
                cells = {name: self._columns[place][row] for name, place in self._marks.items()}
                units.append(replace(unit, **read_marks(cells, places, self._numbers[row])))
            for place, row in enumerate(rows):
                number = _ordinal(self._turn[row]), _ordinal(self._unit_numbers[row])
                places[number] = Link(index, place)
            yield turn if units == [Unit(turn.text)] else replace(turn, units=units)

    def _unit(self, row: int, extra: dict[str, Any], shared: dict[str, Any]) -> Unit:
        act: Any = self._act[row] or None
        if self._ours and act and "|" in act:
            act = [name.strip() for name in act.split("|") if name.strip()]
        tags = {
            name: tag for name, cells in self._dimensions.items() if (tag := cells[row].strip())
        }
        own = {name: cell for name, cell in extra.items() if name not in shared}
        start, end = self._start[row], self._end[row]
        confidence = (_ordinal(self._confidence[row]) or None) if self._confidence else None
        return Unit(
            self._text[row], None, None, act, confidence, start, end, tags, extra=own or None
        )


def _unguarded(cells: Sequence[str]) -> list[str]:
    """Take off the apostrophe that kept a spreadsheet from reading the cell as a formula."""
    return [cell[1:] if cell[:1] == "'" and _GUARDED.match(cell) else cell for cell in cells]


def _filled_down(cells: list[str]) -> list[str]:
    """An empty cell under a dialog's or a turn's name, as in merged cells, repeats it."""
    last = ""
    return [last := cell or last for cell in cells]


def _ordinal(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 0.0
