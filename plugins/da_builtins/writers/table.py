"""A table to read. It is written a line at a time, so that it streams."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

import click
from msgspec.structs import replace
from rich.cells import cell_len

from da_builtins.writers.units import act_name, clock, one_line
from da_component.plugin import (
    Dialog,
    Link,
    Turn,
    Unit,
    WriteRequest,
    dialog_state,
    linked_units,
    printable,
)

_WIDEST_SPEAKER = 24
_NARROWEST_TEXT = 24
_LONGEST_QUOTE = 40
_COLOURS = ["cyan", "green", "yellow", "magenta", "blue", "red"]
_COLOURS += [f"bright_{colour}" for colour in _COLOURS]


class TableWriter:
    suffixes = (".txt",)
    for_terminals = True
    default_for = "people"

    def write(self, request: WriteRequest) -> None:
        terminal = request.stream.isatty()
        width = shutil.get_terminal_size().columns if terminal else sys.maxsize
        coloured = terminal and not os.environ.get("NO_COLOR")
        places = {act: place for place, act in enumerate(request.labels)}
        for number, dialog in enumerate(request.dialogs):
            text = "\n" * bool(number) + "".join(_lines(dialog, width, places))
            request.stream.write((text if coloured else click.unstyle(text)).encode())
            request.stream.flush()

    def write_summary(self, request: WriteRequest) -> None:
        from da_builtins.writers.summary_text import summary_text

        request.stream.write(summary_text(request).encode())


def _lines(dialog: Dialog, width: int, places: dict[str, int]) -> Iterator[str]:
    header = ["Time", "Speaker", "Act", "Conf."]
    turns = [replace(turn, units=units, index=None) for turn, units in linked_units(dialog)]
    unanswered = {Link(item.turn, item.unit) for item in dialog_state(Dialog(turns=turns)).open}
    rows = [
        (
            _cells(unit, turn.speaker if number == 0 else None),
            (unit, _marks(unit, turns, Link(index, number) in unanswered)),
        )
        for index, turn in enumerate(turns)
        for number, unit in enumerate(turn.units or [Unit("")])
    ]
    columns = [column for column in range(len(header)) if any(row[column] for row, _ in rows)]
    widths = {c: max(len(header[c]), *(cell_len(row[c]) for row, _ in rows)) for c in columns}
    margin = sum(widths.values()) + 2 * len(widths)
    room = max(_NARROWEST_TEXT, width - margin)

    def padded(cells: list[str], styles: list[dict[str, Any]]) -> str:
        return "".join(
            click.style(cells[c], **styles[c]) + " " * (widths[c] + 2 - cell_len(cells[c]))
            for c in columns
        )

    dim, bold = {"dim": True}, {"bold": True}
    if dialog.id is not None:
        yield click.style(one_line(str(dialog.id)), bold=True, underline=True) + "\n"
    yield padded(header, [dim] * len(header)) + click.style("Text", dim=True) + "\n"
    for cells, (unit, marks) in rows:
        colour = _COLOURS[places.setdefault(cells[2], len(places)) % len(_COLOURS)]
        text = _wrapped(one_line(unit.text), room)
        notes = [
            click.style(line, dim=True)
            for note in _notes(unit, marks)
            for line in _wrapped(note, room)
        ]
        start = padded(cells, [dim, bold, {"fg": colour}, dim])
        yield start + f"\n{' ' * margin}".join(text + notes) + "\n"


def _cells(unit: Unit, speaker: str | None) -> list[str]:
    name = one_line(speaker or "")
    return [
        "" if unit.start is None else clock(unit.start),
        name if len(name) <= _WIDEST_SPEAKER else name[: _WIDEST_SPEAKER - 1] + "…",
        one_line(act_name(unit)) or ("" if unit.confidence is None else "(rejected)"),
        "" if unit.confidence is None else f"{unit.confidence:.2f}",
    ]


def _marks(unit: Unit, turns: list[Turn], unanswered: bool) -> str:
    marks = []
    if link := unit.replies_to:
        asked = [
            u.text
            for t in turns[link.turn : link.turn + 1]
            for u in t.units[link.unit : link.unit + 1]
        ]
        quote = one_line(asked[0]) if asked else "an earlier turn"
        quote = quote if len(quote) <= _LONGEST_QUOTE else quote[: _LONGEST_QUOTE - 1] + "…"
        marks.append(f"{unit.answer or 'reply'} to: {quote}")
    marks += ["no reply"] * unanswered + ["promise"] * unit.promise
    return "; ".join(marks + ["repeat"] * (unit.repair == "repeat"))


def _notes(unit: Unit, marks: str) -> list[str]:
    tags = ", ".join(f"{name}: {tag}" for name, tag in unit.dimensions.items() if tag != "NA")
    reasons = str((unit.extra or {}).get("explanation", "")).splitlines()
    return [printable(f"  {note}") for note in (tags, marks, *reasons) if note]


def _wrapped(text: str, room: int) -> list[str]:
    return [text] if len(text) <= room else textwrap.wrap(text, room)
