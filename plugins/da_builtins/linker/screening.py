"""Cheap tests that spare most units the networks."""

from itertools import repeat

from da_builtins.linker.candidates import Candidate
from da_builtins.linker.features import QUESTION_MARKS, Wording
from da_builtins.linker.spec import Spec
from da_component.plugin import Turn, TurnView, Unit

IDLE_CONFIDENCE = 0.8
_PLAIN_DOUBT, _PLAIN_CUE, _PLAIN_OVERLAP = 0.15, 0.12, 0.5
_LATE = 5


class Screen:
    def __init__(self, spec: Spec) -> None:
        self._idle, self._plain = frozenset(spec.idle_acts), frozenset(spec.plain_acts)
        self._replies = frozenset(spec.reply_acts)
        self._other_acts = [act for act in spec.labels if act not in self._plain]

    def places_to_read(self, view: TurnView) -> list[int]:
        """Not those of something like a sure "thanks", or of a language that the model lacks."""
        places = []
        for place, unit in enumerate(view.turn.units):
            if type(act := unit.act) is str and act in self._idle:
                if unit.scores.get(act, 1) < IDLE_CONFIDENCE or _hints(view, place):
                    places.append(place)
            elif act or unit.scores:
                places.append(place)
        return places

    def is_plain(self, view: TurnView, place: int, wording: Wording) -> bool:
        """Whether nothing suggests that the unit asks, promises or repeats."""
        unit = view.turn.units[place]
        overlap = max(wording.in_last, wording.in_the_one_before)
        return (
            str(unit.act) in self._plain
            and (overlap < 2 or overlap <= _PLAIN_OVERLAP * len(wording.stems))
            and not (wording.verbatim or _hints(view, place))
            and sum(map(unit.scores.get, self._other_acts, repeat(0.0))) <= _PLAIN_DOUBT
        )

    def may_reply(self, turn: Turn, unit: Unit, wording: Wording, tried: list[Candidate]) -> bool:
        """A late reply must sound like one, or take up a word of the question."""
        return (
            (turn.index or 0) - tried[-1].turn <= _LATE
            or str(unit.act) in self._replies
            or any(stem in c.text for stem in wording.stems if len(stem) > 3 for c in tried)
        )


def _hints(view: TurnView, place: int) -> bool:
    """Whether a cue or a question mark speaks against the act."""
    if view.cues:
        cues = view.cues[place]
        if cues.get("awaits", 0) > _PLAIN_CUE or cues.get("promise", 0) > _PLAIN_CUE:
            return True
    return view.turn.units[place].text.endswith(QUESTION_MARKS)
