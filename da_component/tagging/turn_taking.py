"""What a turn in progress means for the other side: whether and when to answer, or to stop."""

from collections.abc import Sequence
from math import exp, log, prod
from typing import NamedTuple

from msgspec.structs import replace

from da_component.records.dialog import Turn, Unit
from da_component.records.view import Floats, TurnView


class Patience(NamedTuple):
    """The seconds of silence to allow. `live_figures --dev`, among the recipes, fits the slope.

    Longer pauses are about exponentially rarer, so the silence that makes a reply safe grows in
    step with the log odds against `complete`.
    """

    at_even_odds: float = 0.9
    per_log_odds: float = 0.2
    shortest: float = 0.1
    longest: float = 2.5
    after_hold: float = 5.0


_PATIENCE = Patience()
_AUDIO_WEIGHT = 0.5
# In a language that the model does not know: a plain timeout, and any speech stops the other side.
_UNREAD = {"complete": 0.5, "interrupts": 1.0}

_FILLER_BYTES = 5
_UNITS_SINCE_QUESTION = 3
_QUESTION_MARKS = ("?", "？", "؟")
_BACKCHANNEL_ACTS = ("acknowledge", "assessment", "thanks")
_REPLY_INVITING_ACTS = ("yes_no_question", "wh_question", "choice_question", "offer", "request")


def with_turn_taking(
    view: TurnView, boundaries: Floats | None, context: Sequence[Turn], unreadable: bool = False
) -> Turn:
    """The view's tagged turn, with `complete`, `wait` and `interrupts`."""
    turn, cues = view.turn, _UNREAD if unreadable else view.cues[-1] if view.cues else {}
    complete, interrupts = cues.get("complete"), cues.get("interrupts")
    if complete is None:
        complete = 0.0 if boundaries is None else float(boundaries[-1])
    if interrupts is None:
        interrupts = _interrupts_by_acts(turn.units, context)
    interrupts = max(interrupts, _answers_heard_question(turn.units, context))
    wait = seconds_to_wait(complete, turn.units, view.silence or 0.0)
    return replace(turn, complete=complete, wait=wait, interrupts=interrupts)


def seconds_to_wait(
    complete: float, units: Sequence[Unit], silence: float, patience: Patience = _PATIENCE
) -> float:
    """How much more silence to allow before replying."""
    needed = patience.at_even_odds - patience.per_log_odds * log_odds(complete)
    needed = min(max(needed, patience.shortest), patience.longest)
    holding = (1 - complete) * _asks_for_time(units)
    return max(0.0, needed + holding * (patience.after_hold - needed) - silence)


def with_audio_evidence(complete: float, by_audio: float) -> float:
    """Join `complete` to the same probability from a model that hears the voice."""
    return 1 / (1 + exp(-log_odds(complete) - _AUDIO_WEIGHT * log_odds(by_audio)))


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return log(probability / (1 - probability))


def _asks_for_time(units: Sequence[Unit]) -> float:
    """A filler is a `hold` too, but "um" and "and uh" are shorter than "hang on" and "稍等"."""
    for unit in reversed(units):
        if len("".join(filter(str.isalpha, unit.text[:100])).encode()) > _FILLER_BYTES:
            return unit.scores.get("hold", 0.0)
    return 0.0


def _answers_heard_question(units: Sequence[Unit], context: Sequence[Turn]) -> float:
    """The chance of a "yes" to a question from which the other side has just talked on."""
    heard = context[-1].units[-_UNITS_SINCE_QUESTION:] if context else ()
    if not any(unit.text.endswith(_QUESTION_MARKS) for unit in heard):
        return 0.0
    chances = (u.scores.get("accept", 0.0) + u.scores.get("acknowledge", 0.0) for u in units)
    return min(1.0, max(chances, default=0.0))


def _interrupts_by_acts(units: Sequence[Unit], context: Sequence[Turn]) -> float:
    """The chance that some unit is no backchannel. A "yes" to no question is one."""
    asked = context and context[-1].act in _REPLY_INVITING_ACTS
    acts = _BACKCHANNEL_ACTS if asked else (*_BACKCHANNEL_ACTS, "accept")
    return max(0.0, 1.0 - prod(sum(unit.scores.get(act, 0.0) for act in acts) for unit in units))
