"""What a turn in progress means for the other side: whether and when to answer, or to stop."""

from collections.abc import Sequence
from math import exp, log, prod

from msgspec.structs import replace

from da_component.records.dialog import Turn, Unit
from da_component.records.view import Floats, TurnView

# The chance that a pause goes on falls about exponentially, so the silence that makes a reply safe
# grows with the log odds against `complete`. recipes/en_general/live_figures fits these seconds.
_SILENCE_AT_EVEN_ODDS = 0.9
_SILENCE_PER_LOG_ODDS = 0.3
_SHORTEST_SILENCE = 0.1
_LONGEST_SILENCE = 2.5
_SILENCE_AFTER_HOLD = 5.0
_AUDIO_WEIGHT = 0.5

_BACKCHANNEL_ACTS = ("acknowledge", "assessment", "thanks")
_REPLY_INVITING_ACTS = ("yes_no_question", "wh_question", "choice_question", "offer", "request")


def with_turn_taking(view: TurnView, boundaries: Floats | None, context: Sequence[Turn]) -> Turn:
    """The view's tagged turn, with `complete`, `wait` and `interrupts`."""
    turn, cues = view.turn, view.cues[-1] if view.cues else {}
    complete, interrupts = cues.get("complete"), cues.get("interrupts")
    if complete is None:
        complete = 0.0 if boundaries is None else float(boundaries[-1])
    if interrupts is None:
        interrupts = _interrupts_by_acts(turn.units, context)
    wait = seconds_to_wait(complete, turn.units, view.silence or 0.0)
    return replace(turn, complete=complete, wait=wait, interrupts=interrupts)


def seconds_to_wait(complete: float, units: Sequence[Unit], silence: float) -> float:
    """How much more silence to allow before replying."""
    needed = _SILENCE_AT_EVEN_ODDS - _SILENCE_PER_LOG_ODDS * log_odds(complete)
    needed = min(max(needed, _SHORTEST_SILENCE), _LONGEST_SILENCE)
    holding = (1 - complete) * units[-1].scores.get("hold", 0.0) if units else 0.0
    return max(0.0, needed + holding * (_SILENCE_AFTER_HOLD - needed) - silence)


def with_audio_evidence(complete: float, by_audio: float) -> float:
    """Join `complete` to the same probability from a model that hears the voice."""
    return 1 / (1 + exp(-log_odds(complete) - _AUDIO_WEIGHT * log_odds(by_audio)))


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-6), 1 - 1e-6)
    return log(probability / (1 - probability))


def _interrupts_by_acts(units: Sequence[Unit], context: Sequence[Turn]) -> float:
    """The chance that some unit is no backchannel. A "yes" to no question is one."""
    asked = context and context[-1].act in _REPLY_INVITING_ACTS
    acts = _BACKCHANNEL_ACTS if asked else (*_BACKCHANNEL_ACTS, "accept")
    return max(0.0, 1.0 - prod(sum(unit.scores.get(act, 0.0) for act in acts) for unit in units))
