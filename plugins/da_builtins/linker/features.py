"""What the linker knows of a unit, and of a unit with a candidate. None of it names a word."""

import re
from collections.abc import Mapping, Sequence
from math import log

from msgspec import Struct

from da_builtins.linker.candidates import Candidate
from da_component.plugin import TurnView

COMPARED_CHARACTERS = 160
QUESTION_MARKS = ("?", "？", "؟", "?!")
# The start of a word, or two characters of a script that packs a word into so few.
_STEM = r"[\u3040-\u9fff\uac00-\ud7af]{2}|\b[^\W\u3040-\u9fff]{3,5}"  # Slow to compile.
_ascii_stems = re.compile(r"\b\w{3,5}", re.ASCII).findall  # The same, and quicker.
_COMMAS = (",", "，", "、", "،")
_LEAST = 0.002
# So that a unit costs no more in a very long turn.
_NEIGHBOURS = 12


class Wording(Struct, gc=False):
    """A unit's stems, and how many of them its speaker's last two turns have."""

    stems: list[str]
    in_last: int
    in_the_one_before: int
    verbatim: bool


def stems_of(text: str) -> list[str]:
    return _ascii_stems(text) if text.isascii() else re.findall(_STEM, text)


def own_texts(view: TurnView) -> tuple[str, str]:
    """The ends of the speaker's last two turns. Speakers without names are taken to alternate."""
    context, speaker = view.context, view.turn.speaker
    last = before = ""
    for turn in context[len(context) % 2 :: 2] if speaker is None else context:
        if speaker is None or turn.speaker == speaker:
            last, before = turn.text, last
    return last[-4 * COMPARED_CHARACTERS :].lower(), before[-4 * COMPARED_CHARACTERS :].lower()


def wording_of(text: str, last: str, before: str) -> Wording:
    stems = stems_of(text := text[:COMPARED_CHARACTERS].lower())
    in_last = in_before = 0
    for stem in stems:
        if stem in last:
            in_last += 1
        if stem in before:
            in_before += 1
    return Wording(stems, in_last, in_before, text == last)


def is_group(view: TurnView) -> bool:
    return len({view.turn.speaker, *[turn.speaker for turn in view.context]}) > 2


class Features:
    def __init__(
        self, labels: Sequence[str], cues: Sequence[str], not_understood: Sequence[str]
    ) -> None:
        self._cues, self._not_understood = cues, not_understood
        self._no_cues = [0.0] * (len(cues) + 1)
        self._no_act = [0.0] * len(labels)
        self._act: dict[object, list[float]] = {
            act: [float(act == label) for label in labels] for act in labels
        }

    def follows_puzzlement(self, view: TurnView) -> bool:
        for unit in view.context[-1].units if view.context else ():
            if unit.act in self._not_understood:
                return True
        return False

    def of_unit(self, view: TurnView, place: int, wording: Wording, puzzled: bool) -> list[float]:
        turn = view.turn
        unit, size = turn.units[place], len(wording.stems) + 0.5
        scored = len(unit.scores) == len(self._no_act)
        return [
            1.0,
            *(unit.scores.values() if scored else self._act.get(unit.act, self._no_act)),
            *(self._cue_logits(view.cues[place]) if view.cues else self._no_cues),
            unit.text.endswith(QUESTION_MARKS),
            log(size) / 2,
            place == 0,
            place == len(turn.units) - 1,
            turn.known_act is not None,
            wording.in_last / size,
            log(1 + wording.in_last),
            wording.in_the_one_before / size,
            log(1 + wording.in_the_one_before),
            wording.verbatim,
            puzzled,
        ]

    def of_rest(self, view: TurnView, place: int) -> list[float]:
        """How the turn goes on. A speaker who talks on may not be waiting for a reply."""
        units = view.turn.units
        text = units[place].text
        after = 0
        for unit in units[place + 1 : place + 1 + _NEIGHBOURS]:
            after += len(unit.text)
        return [log(1 + after) / 4, text[-1:].isalnum(), text.islower()]

    def _cue_logits(self, cues: Mapping[str, float]) -> list[float]:
        logits = [1.0]
        for name in self._cues:
            probability = cues.get(name, 0.5)
            logits.append(log((probability + _LEAST) / (1 + _LEAST - probability)) / 4)
        return logits

    def of_pairs(
        self,
        view: TurnView,
        place: int,
        of_unit: list[float],
        stems: list[str],
        candidates: list[Candidate],
        settled: Candidate | None,
    ) -> list[list[float]]:
        """A row for each candidate. `settled` is the last that this turn has replied to."""
        speaker, index = view.turn.speaker, view.turn.index or 0
        speakers = [turn.speaker for turn in view.context]
        previous = view.context[-1]
        was_answered = False
        for unit in previous.units[-_NEIGHBOURS:]:
            was_answered = was_answered or unit.replies_to is not None
        group = len({speaker, *speakers}) > 2
        # In "Yes, | breakfast is included" the second unit goes on with the reply of the first.
        goes_on = [0.0, 0.0]
        if settled:
            comma = view.turn.units[place - 1].text.endswith(_COMMAS)
            goes_on = [comma, log(1 + sum(map(settled.text.__contains__, stems)))]
        rows = []
        later_open, turns = 0, [candidate.turn for candidate in candidates]
        for rank, candidate in enumerate(reversed(candidates)):
            distance = index - candidate.turn
            since = speakers[1 - distance :] if distance > 1 else ()
            shared = shared_long = 0
            for stem in stems:
                if stem in candidate.text:
                    shared += 1
                    shared_long += len(stem) > 3
            rows.append(
                [
                    *of_unit,
                    *self._act.get(candidate.act, self._no_act),
                    *candidate.traits,
                    candidate.open,
                    bool(candidate.repliers),
                    speaker in candidate.repliers,
                    distance == 1,
                    distance == 2,
                    log(max(distance, 1)),
                    rank == 0,
                    log(1 + later_open),
                    rank == len(candidates) - 1,
                    rank > 0 and turns[-rank] == candidate.turn,
                    turns.index(candidate.turn) < len(turns) - 1 - rank,
                    since.count(speaker),
                    since.count(candidate.speaker),
                    candidate.speaker == previous.speaker,
                    candidate.previous_speaker == speaker,
                    shared / (len(stems) + 0.5),
                    log(1 + shared),
                    was_answered,
                    group,
                    settled is not None,
                    log(len(view.turn.units)),
                    candidate.text[-1:].isalnum(),
                    log(1 + shared_long),
                    *goes_on,
                ]
            )
            later_open += candidate.open
        return rows[::-1]
