"""Lay labelled units over a turn's words, for training, measuring and `keep_units`."""

from bisect import bisect_left
from collections.abc import Sequence

from msgspec.structs import replace

from da_component.errors import InputError
from da_component.records.dialog import Turn, Unit
from da_component.records.view import TurnView
from da_component.records.words import Range, find_text

_LOOK_AHEAD_CHARACTERS = 2000


def labelled_units(turn: Turn) -> list[Unit]:
    """The turn's labels: its reference units, else its units, else its known act as one unit."""
    if units := turn.reference_units or turn.units:
        return units
    if turn.known_act and turn.text.strip():
        return [Unit(turn.text.strip(), act=turn.known_act)]
    return []


def without_labels(turn: Turn, keep_known_act: bool = False) -> Turn:
    """The turn as a model may see it. A known act is a label, unless the caller tells the model."""
    known_act = turn.known_act if keep_known_act else None
    return replace(turn, units=[], reference_units=None, main_act=None, known_act=known_act)


def without_reference(turn: Turn) -> Turn:
    """A tagged turn as context: with the model's units, and not those that it came with."""
    return replace(turn, reference_units=None) if turn.reference_units else turn


def place_units(view: TurnView, units: Sequence[Unit]) -> tuple[list[Range], list[Unit]]:
    """Give each unit its span of words and its offsets. Words in no unit form unlabelled ones."""
    text, word_starts = view.turn.text, view.starts
    spans: list[Range] = []
    placed: list[Unit] = []

    def add(unit: Unit, first: int, stop: int) -> None:
        start, end = view.starts[first], view.ends[stop - 1]
        spans.append((first, stop))
        placed.append(replace(unit, text=text[start:end], start_char=start, end_char=end))

    position = covered = 0
    for number, unit in enumerate(units, 1):
        if not unit.text.strip():
            continue
        start, position = _find_unit(view, unit, number, position)
        first = max(covered, bisect_left(word_starts, start + 1) - 1)
        stop = bisect_left(word_starts, position)
        if stop <= first:
            raise InputError(
                f"unit {number}, {unit.text[:40]!r}, lies inside a word of the unit before it; "
                "put a space between them, or list the turn's `words`."
            )
        if first > covered:
            add(Unit(""), covered, first)
        add(unit, first, stop)
        covered = stop
    if covered < len(view.words):
        add(Unit(""), covered, len(view.words))
    return spans, placed


def shown_units(turn: Turn) -> list[Unit]:
    """Units that cover all of the turn's words, with offsets, and with times where known."""
    if turn.model is not None:
        return turn.units
    view = TurnView.of(turn)
    spans, units = place_units(view, turn.units or [Unit(turn.text, act=turn.known_act)])
    return [
        unit if unit.start is not None else replace(unit, start=start, end=end)
        for unit, (start, end) in zip(units, (view.span_times(*span) for span in spans))
    ]


def _find_unit(view: TurnView, unit: Unit, number: int, position: int) -> Range:
    text, start = view.turn.text, unit.start_char
    if start is not None and start >= position and text.startswith(unit.text, start):
        return start + len(unit.text) - len(unit.text.lstrip()), start + len(unit.text.rstrip())
    if found := find_text(text, unit.text, position):
        return _as_whole_words(view, unit.text, found) if _cuts_a_word(view, found) else found
    raise InputError(
        f"unit {number}, {unit.text[:40]!r}, is not in its turn's text; "
        "units must repeat the turn's words in order."
    )


def _as_whole_words(view: TurnView, wanted: str, found: Range) -> Range:
    """In "I know, no" the unit "no" is the last word. Failing a whole word, a part will do."""
    offset = found[0]
    nearby = view.turn.text[offset : found[1] + _LOOK_AHEAD_CHARACTERS]
    position = 1
    while later := find_text(nearby, wanted, position):
        if not _cuts_a_word(view, place := (offset + later[0], offset + later[1])):
            return place
        position = later[0] + 1
    return found


def _cuts_a_word(view: TurnView, found: Range) -> bool:
    """Whether either end lies between two letters of one word."""
    text, starts = view.turn.text, view.starts
    for edge in found:
        between_letters = 0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()
        if between_letters and starts[bisect_left(starts, edge + 1) - 1] != edge:
            return True
    return False
