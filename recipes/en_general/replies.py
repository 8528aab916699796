"""The same few words after every kind of turn, so that their act must be read from the context.

In a meeting, "uh-huh" after a question often comes from someone who was not asked. Between two
people it is the answer.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random

from da_component import Dialog, Turn, Unit
from recipes.en_general.cues import WANTS_YES, in_context, with_cues
from recipes.en_general.written_text import turn_of

_QUESTIONS = {"yes_no_question", "wh_question", "choice_question"}
_CONTENT = _QUESTIONS | {"statement", "request", "offer"}
_FILLED, _OPENED, _REFUSED, _MISHEARD = 0.25, 0.5, 0.3, 0.05


def _prompting_act(turn: Turn) -> str:
    """A question still wants its answer when a reason follows it."""
    awaiting = [unit for unit in turn.units[-2:] if unit.awaits]
    return (awaiting or turn.units)[-1].acts[0]


def with_reasons(scenes: Sequence[Dialog], share: float, draw: Random) -> Iterator[Dialog]:
    """Exchanges in which a statement stands between the question and its short answer."""
    units = (unit for scene in scenes for turn in scene.turns for unit in turn.units)
    reasons = [u for u in units if u.act == "statement" and len(u.text.split()) > 4]
    for scene in scenes:
        for asking, reply in pairwise(scene.turns):
            last = asking.units[-1]
            if last.awaits and last.acts[0] in WANTS_YES and draw.random() < share:
                turn = turn_of([*asking.units, draw.choice(reasons)], asking.speaker)
                yield Dialog(turns=[turn, reply])


class Repliers:
    def __init__(self, receipts: Sequence[str], phrases: Iterable[Unit], draw: Random) -> None:
        """`receipts` are the words, such as "okay", that accept or only take receipt."""
        self._receipts, self._draw = receipts, draw
        self._short: dict[str, list[str]] = {}
        for unit in phrases:
            if isinstance(unit.act, str) and len(unit.text) <= 8:
                self._short.setdefault(unit.act, []).append(unit.text)

    def replies(self, dialogs: Iterable[Dialog], share: float) -> Iterator[Dialog]:
        """Each follows up to three turns of a dialog, and perhaps a filler."""
        draw = self._draw
        for dialog in dialogs:
            for place, turn in enumerate(dialog.turns):
                if draw.random() >= share:
                    continue
                listener = "B" if turn.speaker == "A" else "A"
                for units in self._units(_prompting_act(turn), dialog.turns[place + 1 :]):
                    earlier = dialog.turns[max(0, place - draw.randrange(3)) : place + 1]
                    for _ in range(draw.choices([0, 1, 2], [1 - _FILLED, _FILLED, 0.03])[0]):
                        earlier.append(turn_of([self._any("hold")], listener))
                    yield in_context(earlier, turn_of(units, listener))

    def _units(self, act: str, later: Sequence[Turn]) -> Iterator[list[Unit]]:
        draw = self._draw
        word = draw.choice(self._receipts)
        if act in WANTS_YES:
            yield [with_cues(Unit(f"{word}.", act="accept"), yes=True, no=False, unsure=False)]
        elif act == "statement":
            yield [with_cues(Unit(f"{word}.", act="acknowledge"), yes=False, no=False)]
        if act in WANTS_YES | {"statement"} and draw.random() < _REFUSED:
            yield [self._any("reject")]
        if act in _CONTENT and draw.random() < _MISHEARD:
            yield [self._any("not_understood")]
        if later and draw.random() < _OPENED:
            # Before a turn that goes on with the business, these words only take receipt.
            next_act = later[0].units[0].acts[0]
            goes_on = act in ("statement", "greeting", "acknowledge") and next_act in _CONTENT
            if goes_on or (act == "request" and next_act in _QUESTIONS):
                yield [Unit(f"{word},", act="acknowledge"), *later[0].units]

    def _any(self, act: str) -> Unit:
        """The shorter a reply, the commoner it is."""
        texts = self._short[act]
        return Unit(self._draw.choices(texts, [len(text) ** -2 for text in texts])[0], act=act)
