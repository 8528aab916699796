"""Give written turns the marks of unplanned speech, which only the meetings have by nature."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from msgspec.structs import replace

from da_component import Dialog, Turn, Unit
from da_component.plugin import join_words
from recipes.en_general.cues import WANTS_YES

_CONTENT = {"statement", "request", "offer", "suggestion", "yes_no_question", "wh_question"}
_FILLERS = ["um", "uh", "uh", "er", "erm", "you know", "like", "sort of", "I mean"]
_FILLED, _STUTTERED = 0.03, 0.015
_FALSE_START, _RECEIPT = 0.1, 0.14
_LONGEST_FALSE_START = 6


class Disfluencies:
    def __init__(self, meetings: Iterable[Dialog], receipts: Sequence[str], draw: Random) -> None:
        """The false starts are those of the meetings."""
        units = (unit for meeting in meetings for turn in meeting.turns for unit in turn.units)
        self._false_starts = [
            unit.text.rstrip(".,-? ")
            for unit in units
            if unit.acts[:1] == ["abandoned"] and 1 < len(unit.text.split()) <= _LONGEST_FALSE_START
        ]
        self._receipts, self._draw = receipts, draw

    def spoken(self, dialog: Dialog) -> Dialog:
        asked = [False, *(not WANTS_YES.isdisjoint(t.units[-1].acts) for t in dialog.turns)]
        return replace(dialog, turns=list(map(self._turn, dialog.turns, asked)))

    def _turn(self, turn: Turn, asked: bool) -> Turn:
        if turn.extra or "\n" in turn.text:
            return turn
        units = [new for n, unit in enumerate(turn.units) for new in self._units(unit, n, asked)]
        return replace(turn, text=join_words(unit.text for unit in units), units=units)

    def _units(self, unit: Unit, place: int, asked: bool) -> Iterator[Unit]:
        draw = self._draw
        if _CONTENT.isdisjoint(unit.acts):
            yield unit
            return
        if draw.random() < (_RECEIPT / 3 if place else _RECEIPT):
            act = ["accept", "acknowledge"] if asked and not place else "acknowledge"
            yield Unit(f"{draw.choice(self._receipts)},", act=act)
        if draw.random() < _FALSE_START:
            yield Unit(f"{draw.choice(self._false_starts)},", act="abandoned")
        *words, last = unit.text.split()
        yield replace(unit, text=" ".join([*map(self._stumbled, words), last]))

    def _stumbled(self, word: str) -> str:
        chance = self._draw.random()
        if chance < _FILLED:
            return f"{word.rstrip(',')}, {self._draw.choice(_FILLERS)},"
        return f"{word.rstrip(',')}, {word}" if chance < _FILLED + _STUTTERED else word
