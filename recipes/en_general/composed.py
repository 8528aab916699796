"""Put single units together into turns and dialogs, so that each is met in many places."""

from collections.abc import Iterable
from random import Random

from da_component import Dialog, Turn, Unit
from recipes.en_general.written_text import turn_of

# How often each act opens a turn, carries it, or closes it.
_OPENING = {"greeting": 3, "acknowledge": 5, "assessment": 3, "apology": 2, "thanks": 3, "hold": 2}
_OPENING |= {
    "not_understood": 2,
    "accept": 2,
    "reject": 2,
    "maybe": 1,
    "abandoned": 1,
    "other": 0.5,
}
_ANSWERING = {"accept": 5, "reject": 4, "maybe": 1.5, "hold": 1}
_CARRYING = {"statement": 9, "request": 4, "yes_no_question": 3, "wh_question": 3}
_CARRYING |= {"choice_question": 1, "offer": 2, "suggestion": 2.5, "reject": 0.6}
_CLOSING = {"thanks": 4, "goodbye": 4, "apology": 1, "hold": 1, "assessment": 1, "abandoned": 0.7}
_WANTS_ANSWER = {"yes_no_question", "request", "offer", "suggestion"}
_SHAPES = {
    "o": 20,
    "c": 24,
    "e": 4,
    "oc": 22,
    "cc": 9,
    "ce": 5,
    "oo": 3,
    "oe": 5,
    "ee": 3,
    "occ": 5,
    "oce": 3,
}


class Composer:
    def __init__(self, phrases: Iterable[Unit], sentences: list[Unit], seed: int) -> None:
        """`sentences` come from corpora, and lend their range of subjects."""
        self._by_act: dict[str, list[Unit]] = {}
        for unit in phrases:
            self._by_act.setdefault(unit.acts[0], []).append(unit)
        self._sentences = sentences
        self._draw = Random(seed)

    def dialog(self) -> Dialog:
        turns: list[Turn] = []
        for number in range(self._draw.choice([1, 2, 4, 6])):
            asked = bool(turns) and turns[-1].units[-1].acts[0] in _WANTS_ANSWER
            turns.append(self._turn("AB"[number % 2], asked, not turns))
        return Dialog(turns=turns)

    def _turn(self, speaker: str, asked: bool, opening: bool) -> Turn:
        units: list[Unit] = []
        for place in self._pick(_SHAPES):
            if place == "c" and self._draw.random() < 0.15:
                units.append(self._draw.choice(self._sentences))
                continue
            answers = asked and not units and self._draw.random() < 0.7
            acts = {"o": _ANSWERING if answers else _OPENING, "c": _CARRYING, "e": _CLOSING}[place]
            unit = self._draw.choice(self._by_act[self._pick(acts)])
            if self._draw.random() < 0.4:
                # The first of a phrase's readings is the better one.
                unit = Unit(unit.text, act=unit.acts[0])
            if unit.acts[0] == "accept" and not asked and not opening:
                unit = Unit(unit.text, act=["accept", "acknowledge"])
            units.append(unit)
        return turn_of(units, speaker)

    def _pick(self, weights: dict[str, float] | dict[str, int]) -> str:
        return self._draw.choices(list(weights), list(weights.values()))[0]
