"""The dialogs and their summary, as the JSON that data.js unpacks."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from markupsafe import Markup

from da_builtins.act_meanings import act_meanings
from da_builtins.writers.html.boundaries import Boundaries
from da_builtins.writers.html.colours import Colours
from da_builtins.writers.summary import new_summary
from da_builtins.writers.timing import has_times, place_in_time
from da_builtins.writers.units import act_name, named
from da_component.plugin import Dialog, Turn, TurnView, WriteRequest, linked_units

# The user's own columns stay out: a reader could not see that the page holds them.
_TURN_FIELDS = ("id", "start", "end", "channel", "language")
_FILTERS = {"awaits": "unanswered", "promise": "promised", "repair": "repair"}
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")
# Here our words may differ from those that a browser finds between spaces.
_ODD_SPACE = re.compile("[\x1c-\x1f\x85\ufeff]")


class PageData:
    def __init__(self, request: WriteRequest) -> None:
        self._request = request
        self._summary = new_summary(request)
        self._acts: dict[str, None] = {}
        name = getattr(request.stream, "name", None)
        self._folder = Path(name).parent if isinstance(name, str) and Path(name).is_file() else None

    def dialogs(self) -> Iterator[Markup]:
        warned: set[str] = set()
        for name, dialog in named(self._request.dialogs):
            boundaries = Boundaries(dialog, warned)
            units = self._units(dialog, boundaries)
            warning = (dialog.extra or {}).get("note")
            yield _embedded(
                name=name,
                timed=has_times(dialog),
                note=boundaries.trouble,
                warning=warning if isinstance(warning, str) else None,
                audio=self._address(dialog.audio),
                turns=[_turn(turn, self._summary.spelt) for turn in dialog.turns],
                units=units,
            )

    def job(self) -> Markup:
        """Ask for it after the dialogs."""
        summary, labels = self._summary, self._request.labels
        colour, totals = Colours(labels), summary.totals
        groups = list(totals[0])[: len(summary.by) or 1] if totals else []
        return _embedded(
            labels=labels,
            colours=[(act, colour(act)) for act in self._acts | dict.fromkeys(summary.acts)],
            acts=act_meanings(summary.acts),
            marks=[name for mark, name in _FILTERS.items() if mark in summary.marks],
            figures=summary.meanings,
            speakers=[
                [self._figures(row, ["speaker"]) for row in rows]
                for rows in summary.speakers_by_dialog()
            ],
            groups=groups,
            totals=[self._figures(row, groups) for row in totals],
        )

    def _figures(self, row: dict[str, Any], groups: list[str]) -> dict[str, Any]:
        shown = {
            name: row[name]
            for name in ("dialogs", *self._summary.meanings)
            if row.get(name) is not None
        }
        shown["group"] = [None if row[name] is None else str(row[name]) for name in groups]
        if {*groups} <= {"speaker", "role"} and None not in shown["group"]:
            shown["filter"] = {name: row[name] for name in groups}
        return shown

    def _units(self, dialog: Dialog, boundaries: Boundaries) -> list[list[Any]]:
        state = self._summary.add(dialog)
        unanswered = {(item.turn, item.unit) for item in state.open}
        promised = {(item.turn, item.unit) for item in state.promises}
        numbers: dict[tuple[int, int], int] = {}
        links = (unit.replies_to for _, own in linked_units(dialog) for unit in own)
        units: list[list[Any]] = []
        for number, (placed, link) in enumerate(zip(place_in_time(dialog), links)):
            turn, unit = dialog.turns[placed.turn], placed.unit
            if not units or units[-1][0] != placed.turn:
                first, offset = number, _utf16_offsets(turn.text)
            place = placed.turn, number - first
            is_timed = not turn.words and (unit.start, unit.end) != (None, None)
            details = {
                "tags": unit.dimensions,
                "why": str((unit.extra or {}).get("explanation", "")),
                "given": is_timed and (unit.start, unit.end),
                "answer": unit.answer,
                "awaits": unit.awaits,
                "unanswered": place in unanswered,
                "promise": unit.promise,
                "promised": place in promised,
                "repair": unit.repair,
                "corrected": unit.corrected,
                **boundaries.after(placed.turn, unit),
            }
            details = {key: value for key, value in details.items() if value}
            if link and (link.turn, link.unit) in numbers:
                details["replies_to"] = numbers[link.turn, link.unit]
            numbers[place] = number
            self._acts[act := act_name(unit)] = None
            units.append(
                [
                    placed.turn,
                    offset(unit.start_char or 0),
                    offset(unit.end_char or 0),
                    act,
                    unit.confidence and round(unit.confidence, 4),
                    round(placed.start, 2),
                    round(placed.end, 2),
                    *([details] if details else []),
                ]
            )
        return units

    def _address(self, recording: str | None) -> str | None:
        """From the page's own folder if possible, so that the two can be moved together."""
        if not recording or not os.path.isfile(recording):  # noqa: PTH113
            return None
        if self._folder:
            with suppress(ValueError):  # They lie on different drives.
                relative = os.path.relpath(os.path.realpath(recording), self._folder.resolve())
                return quote(os.fsencode(Path(relative).as_posix()))
        return Path(recording).absolute().as_uri()


def _turn(turn: Turn, spelt: Callable[[str | None], str | None]) -> list[Any]:
    """With what saving.js needs to write it again."""
    fields = {name: getattr(turn, name, None) for name in _TURN_FIELDS} | {"role": spelt(turn.role)}
    view = TurnView.of(turn)
    if view.words != turn.text.split() or _ODD_SPACE.search(turn.text):
        fields["word_starts"] = list(map(_utf16_offsets(turn.text), view.starts))
    if view.timed:
        fields["times"] = [
            (place, word.start, word.end)
            for place, word in enumerate(view.timed)
            if word.start is not None or word.end is not None
        ]
    given = {name: value for name, value in fields.items() if value is not None}
    return [turn.text, spelt(turn.speaker), *([given] if given else [])]


def _utf16_offsets(text: str) -> Callable[[int], int]:
    """JavaScript counts an emoji as two characters."""
    if text.isascii() or not _BEYOND_16_BITS.search(text):
        return int
    return list(accumulate((1 + (each > "\uffff") for each in text), initial=0)).__getitem__


def _embedded(**data: Any) -> Markup:
    # Without a "<", no text can end the script element that holds it.
    return Markup(msgspec.json.encode(data).decode().replace("<", "\\u003c"))
