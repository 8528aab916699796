"""A summary to read on a terminal: the figures that fit, then what is open and promised."""

from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len

from da_builtins.writers.summary import whole_summary
from da_builtins.writers.units import clock, one_line
from da_component.plugin import WriteRequest

_HEADINGS = {
    "dialogs": "Dialogs",
    "talk_seconds": "Talk",
    "talk_share": "Share",
    "words": "Words",
    "words_per_minute": "Pace",
    "turns": "Turns",
    "questions": "Questions",
    "unanswered_questions": "Unanswered",
    "response_seconds": "Responds",
    "interruptions": "Interrupts",
    "promises": "Promises",
}
_FORMATS = {"talk_share": "{:.0%}", "words_per_minute": "{:.0f}"}


def summary_text(request: WriteRequest) -> str:
    summary = whole_summary(request)
    if not (rows := summary.rows):
        return "Nobody says anything.\n"
    names = list(rows[0])[: len(summary.by) or 2]
    figures = [name for name in _HEADINGS if any(row.get(name) is not None for row in rows)]
    header = [
        *(one_line(name.capitalize()) for name in names),
        *map(_HEADINGS.__getitem__, figures),
    ]
    table = [header, *([_cell(name, row[name]) for name in names + figures] for row in rows)]
    lines = list(_aligned(table, len(names)))
    for title, items, text in (
        ("Unanswered", summary.open_questions, "question"),
        ("Promised", summary.promises, "promise"),
    ):
        if items and not summary.by:
            listed = [
                [_cell(name, item[name]) for name in ("dialog", "speaker", text)] for item in items
            ]
            lines += ["", title, *_aligned(listed, 3)]
    if summary.notes:
        lines += ["", "Notes", *_aligned([list(map(one_line, note)) for note in summary.notes], 2)]
    return "\n".join(lines) + "\n"


def _cell(name: str, value: Any) -> str:
    if value is None:
        return "-"
    if name == "talk_seconds":
        return clock(value)
    if name == "response_seconds":
        return f"{round(value, 1) + 0.0} s"  # Never -0.0.
    return one_line(_FORMATS.get(name, "{}").format(value))


def _aligned(table: list[list[str]], text_columns: int) -> Iterator[str]:
    """The columns after those of text hold numbers."""
    widths = [min(60, max(map(cell_len, column))) for column in zip(*table)]
    for row in table:
        pads = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths))
        yield "  ".join(
            cell + pad if place < text_columns else pad + cell
            for place, (cell, pad) in enumerate(zip(row, pads))
        ).rstrip()
