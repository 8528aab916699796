"""A table to read. It is written a line at a time, so that it streams."""

import os
import shutil
import sys
import textwrap
from collections.abc import Iterator
from typing import Any

import click
from rich.cells import cell_len

from da_builtins.writers.units import act_name, clock, one_line
from da_component.plugin import Dialog, Unit, WriteRequest, printable, shown_units

_WIDEST_SPEAKER = 24
_NARROWEST_TEXT = 24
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
    rows = [
        (_cells(unit, turn.speaker if number == 0 else None), unit)
        for turn in dialog.turns
        for number, unit in enumerate(shown_units(turn) or [Unit("")])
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
    for cells, unit in rows:
        colour = _COLOURS[places.setdefault(cells[2], len(places)) % len(_COLOURS)]
        text = _wrapped(one_line(unit.text), room)
        notes = [
            click.style(line, dim=True) for note in _notes(unit) for line in _wrapped(note, room)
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


def _notes(unit: Unit) -> list[str]:
    tags = ", ".join(f"{name}: {tag}" for name, tag in unit.dimensions.items() if tag != "NA")
    reasons = str((unit.extra or {}).get("explanation", "")).splitlines()
    return [printable(f"  {note}") for note in (tags, *reasons) if note]


def _wrapped(text: str, room: int) -> list[str]:
    return [text] if len(text) <= room else textwrap.wrap(text, room)
