"""The same few words after every kind of turn, so that their act must be read from the context.

In a meeting, "uh-huh" after a question often comes from someone who was not asked. Between two
people it is the answer.
"""

from collections.abc import Iterator
from random import Random

from da_component import Dialog, Turn, Unit
from recipes.en_general.written_text import turn_of

_YES = ["Yeah", "Yeah", "Yep", "Yup", "Yes", "Yes"]
_RECEIPTS = ["Okay", "OK", "Right", "Right", "All right"]
_HUMS = ["Uh-huh", "Uh huh", "Mm-hmm", "Mhm"]
_UNHEARD = ["Sorry?", "Sorry?", "I'm sorry?", "Pardon?"]
_WANTS_YES = {"yes_no_question", "offer", "suggestion", "request"}
_QUESTIONS = {"yes_no_question", "wh_question", "choice_question"}
_CONTENT = _QUESTIONS | {"statement", "request", "offer"}
_REPLIED, _OPENED, _MISHEARD = 0.35, 0.5, 0.02
_WITHOUT_CONTEXT = 300


def short_replies(dialogs: list[Dialog]) -> Iterator[Dialog]:
    """Each follows up to three turns of a dialog."""
    draw = Random(3)
    for dialog in dialogs:
        for place, (turn, following) in enumerate(zip(dialog.turns, [*dialog.turns[1:], None])):
            listener = "B" if turn.speaker == "A" else "A"
            for units in _replies(turn.units[-1].acts[0], following, draw):
                earlier = dialog.turns[max(0, place - draw.randrange(3)) : place + 1]
                yield Dialog(turns=[*earlier, turn_of(units, listener)])
    for word in draw.choices(_YES, k=_WITHOUT_CONTEXT):
        yield Dialog(turns=[turn_of([Unit(f"{word}.", act="accept")])])


def _replies(act: str, following: Turn | None, draw: Random) -> Iterator[list[Unit]]:
    if (act in _WANTS_YES or act == "statement") and draw.random() < _REPLIED:
        word = draw.choice(_YES + _RECEIPTS + _HUMS)
        yield [Unit(f"{word}.", act="acknowledge" if act == "statement" else "accept")]
    if act in _CONTENT and draw.random() < _MISHEARD:
        yield [Unit(draw.choice(_UNHEARD), act="not_understood")]
    if following and draw.random() < _OPENED:
        # Before a turn that goes on with the business, these words only take receipt.
        next_act = following.units[0].acts[0]
        if act in ("statement", "greeting", "acknowledge") and next_act in _CONTENT:
            yield [Unit(f"{draw.choice(_YES + _RECEIPTS)},", act="acknowledge"), *following.units]
        elif act == "request" and next_act in _QUESTIONS:
            yield [Unit(f"{draw.choice(_RECEIPTS)},", act="acknowledge"), *following.units]
