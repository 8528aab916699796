"""Mark each unit: what it replies to and amounts to, and whether it asks, promises or repairs.

One network reads a unit alone. Another weighs it against each candidate, if there is any.
"""

import dataclasses
import itertools
from collections.abc import Sequence
from functools import cached_property
from math import exp, log

from msgspec import Struct
from msgspec.structs import replace

from da_builtins.linker import candidates
from da_builtins.linker.candidates import Candidate
from da_builtins.linker.features import (
    COMPARED_CHARACTERS,
    QUESTION_MARKS,
    Features,
    Wording,
    is_group,
    wordings,
)
from da_builtins.linker.network import Network
from da_component.plugin import (
    STATE_NOTE,
    Answer,
    Link,
    PartFiles,
    Repair,
    TrainingJob,
    Turn,
    TurnView,
    Unit,
    carry_state,
)

MARKS = ("replied_to", "awaits", "promise", "repeat")
"""The outputs of the network for units."""
ANSWERS: tuple[Answer, ...] = ("yes", "no", "unsure")
"""The outputs of the network for pairs, after that for the link."""
# Most turns have no candidate and only plain units, and so are spared both networks.
_CANDIDATE_LOGIT = log(0.08)
_PLAIN_DOUBT, _PLAIN_CUE, _PLAIN_OVERLAP = 0.15, 0.12, 0.5
IDLE_CONFIDENCE = 0.8
_NO_MARKS = [-9.0] * len(MARKS)
# For so many turns a candidate is tried if it awaits a reply. Any other is tried for longer in a
# group, where turns of other people come in between.
_REACH_IF_OPEN, _REACH_IN_A_GROUP, _REACH = 24, 5, 2
_LATE = 5
# After a link that is less sure, the true reply may be still to come.
_SURE_LINK = 0.8
# A doubtful link may settle a question, but a bot must not act on its answer.
_LINK_FOR_ANSWER = 0.5


class Choice(Struct, gc=False):
    candidate: int
    probability: float = 1.0
    answer: Answer | None = None


class Spec(Struct, frozen=True):
    labels: list[str]
    cues: list[str]
    not_understood_acts: list[str]
    plain_acts: list[str]
    """Those that seldom ask or promise."""
    link_threshold: float = 0.5
    reply_acts: list[str] = []
    """Those that often reply."""
    idle_acts: list[str] = []
    """The plain ones that hardly ever reply, where the classifier is sure of them."""
    answer_threshold: float = 1.0
    direct_answer_threshold: float = 1.0
    """For a unit with one of the `reply_acts`, which is seldom misread."""


class Linker:
    context_turns = 4

    def __init__(self, files: PartFiles) -> None:
        self.spec = files.read_json("spec.json", Spec)
        self.features = Features(self.spec.labels, self.spec.cues, self.spec.not_understood_acts)
        self.units, self.pairs = (
            Network(**arrays)
            for arrays in map(files.read_arrays, ("units.safetensors", "pairs.safetensors"))
        )

    @cached_property
    def _other_acts(self) -> list[str]:
        return [act for act in self.spec.labels if act not in self.spec.plain_acts]

    @property
    def marks(self) -> list[str]:
        taught = dict(zip(MARKS, (column.any() for column in self.units.output.T)))
        given = {
            "answer": self.spec.answer_threshold <= 1,
            "promise": taught["promise"],
            "repair": taught["repeat"] or {*self.spec.not_understood_acts} & {*self.spec.labels},
        }
        return ["replies_to", "awaits", *(mark for mark in given if given[mark])]

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        from da_builtins.linker.training import train_on_job

        train_on_job(job)

    def annotate(self, turns: Sequence[TurnView]) -> list[Turn]:
        return list(map(self.mark, turns))

    def mark(self, view: TurnView) -> Turn:
        turn, context = view.turn, view.context
        if context and context[-1].model != turn.model and not _has_notes(context[-1]):
            view = dataclasses.replace(view, context=(context := self._catch_up(view)))
        note = context[-1].notes.get(candidates.NOTE) if context else None
        if places := [n for n, unit in enumerate(turn.units) if not self._is_idle(view, n, unit)]:
            remembered = candidates.read(note, turn.index or 0) if note else []
            turn = self._mark_units(view, places, remembered)
            note = candidates.write(remembered) if remembered else None
        if note:
            view.notes[candidates.NOTE] = note
        if state := carry_state(context, turn):
            view.notes[STATE_NOTE] = state
        return turn

    def choose(
        self, view: TurnView, place: int, tried: list[Candidate], rows: list[list[float]]
    ) -> Choice | None:
        """Which of the candidates, if any, the unit at this place replies to."""
        logits = self.pairs.logits(rows)
        odds = [exp(min(row[0], 50.0)) for row in logits]
        best = odds.index(max(odds))
        probability = odds[best] / (1 + sum(odds))
        if probability < self.spec.link_threshold:
            return None
        answer, sureness = likeliest_answer(logits[best])
        direct = view.turn.units[place].act in self.spec.reply_acts
        needed = self.spec.direct_answer_threshold if direct else self.spec.answer_threshold
        sure = sureness >= needed and probability >= _LINK_FOR_ANSWER
        return Choice(best, probability, answer if sure else None)

    def _mark_units(self, view: TurnView, places: list[int], remembered: list[Candidate]) -> Turn:
        """Brings `remembered` up to date as well."""
        turn, features = view.turn, self.features
        units = turn.units
        tried = candidates.to_try(remembered, turn.speaker) if remembered else []
        puzzled = features.follows_puzzlement(view)
        replies = 0
        for place, wording in zip(places, wordings(view, places)):
            unit = units[place]
            # "Sorry, what?" settles nothing, and opens nothing.
            lost = unit.act in self.spec.not_understood_acts
            may_reply = tried and not lost and self._may_reply(turn, unit, wording, tried)
            plain = lost or (not puzzled and self._is_plain(view, place, wording))
            if plain and not (may_reply or lost):
                continue
            row = features.of_unit(view, place, wording, puzzled)
            link = answer = None
            if may_reply:
                pairs = features.of_pairs(view, row, wording.stems, tried, replies)
                if choice := self.choose(view, place, tried, pairs):
                    link, answer = _settle(tried, choice, view), choice.answer
                    replies += 1
            replied_to, awaits, promise, repeat = (
                _NO_MARKS if plain else self.units.logits([row])[0]
            )
            if awaits > 0 or replied_to > _CANDIDATE_LOGIT:
                remembered.append(_candidate(view, place, replied_to, awaits))
            repair: Repair | None = "not_understood" if lost else "repeat" if repeat > 0 else None
            if link or repair or awaits > 0 or promise > 0:
                if units is turn.units:
                    units = list(units)
                units[place] = replace(
                    unit,
                    replies_to=link,
                    answer=answer,
                    awaits=awaits > 0,
                    promise=promise > 0,
                    repair=repair,
                )
        return turn if units is turn.units else replace(turn, units=units)

    def _is_idle(self, view: TurnView, place: int, unit: Unit) -> bool:
        """Whether it is surely something like "uh-huh", or in a language that the model lacks."""
        if unit.act in self.spec.idle_acts:
            return unit.scores.get(str(unit.act), 1) >= IDLE_CONFIDENCE and not _hints(view, place)
        return not (unit.act or unit.scores)

    def _is_plain(self, view: TurnView, place: int, wording: Wording) -> bool:
        """Whether nothing suggests that the unit asks, promises or repeats."""
        unit = view.turn.units[place]
        overlap = max(wording.in_last, wording.in_the_one_before)
        return (
            unit.act in self.spec.plain_acts
            and (overlap < 2 or overlap <= _PLAIN_OVERLAP * len(wording.stems))
            and not (wording.verbatim or _hints(view, place))
            and sum(map(unit.scores.get, self._other_acts, itertools.repeat(0.0))) <= _PLAIN_DOUBT
        )

    def _may_reply(self, turn: Turn, unit: Unit, wording: Wording, tried: list[Candidate]) -> bool:
        """A late reply must sound like one, or take up a word of the question."""
        return (
            (turn.index or 0) - tried[-1].turn <= _LATE
            or unit.act in self.spec.reply_acts
            or any(stem in c.text for stem in wording.stems if len(stem) > 3 for c in tried)
        )

    def _catch_up(self, view: TurnView) -> list[Turn]:
        """Turns that a model without a linker stored, as if this one had seen them."""
        marked: list[Turn] = []
        for turn in view.context:
            if not _has_notes(turn):
                turn = replace(turn, model=view.turn.model, notes={})
                turn = self.mark(TurnView(turn, [], (), (), context=marked[:], notes=turn.notes))
            marked.append(turn)
        return marked


def _hints(view: TurnView, place: int) -> bool:
    """Whether a cue or a question mark speaks against the act."""
    if view.cues:
        cues = view.cues[place]
        if cues.get("awaits", 0) > _PLAIN_CUE or cues.get("promise", 0) > _PLAIN_CUE:
            return True
    return view.turn.units[place].text.endswith(QUESTION_MARKS)


def _has_notes(turn: Turn) -> bool:
    return STATE_NOTE in turn.notes or candidates.NOTE in turn.notes


def likeliest_answer(logits: list[float]) -> tuple[Answer, float]:
    """The answers compete with each other, and with there being none."""
    odds = [exp(min(logit, 50.0)) for logit in logits[1:]]
    best = max(odds)
    return ANSWERS[odds.index(best)], best / (1 + sum(odds))


def _reach(view: TurnView) -> int:
    return _REACH_IN_A_GROUP if is_group(view) else _REACH


def _settle(tried: list[Candidate], choice: Choice, view: TurnView) -> Link:
    settled, turn = tried[choice.candidate], view.turn
    settled.open, settled.last_turn = False, (turn.index or 0) + _reach(view)
    if turn.speaker not in settled.repliers:
        settled.repliers.append(turn.speaker)
    if choice.probability >= _SURE_LINK:
        settled.done.append(turn.speaker)
        del tried[choice.candidate]
    return Link(settled.turn, settled.unit)


def _candidate(view: TurnView, place: int, replied_to: float, awaits: float) -> Candidate:
    turn = view.turn
    unit, after = turn.units[place], len(turn.units) - 1 - place
    # Sixteenths are short in JSON, and come back from it exactly.
    traits = (
        int(max(-6.0, min(6.0, replied_to)) * 4) / 16,
        int(max(-6.0, min(6.0, awaits)) * 4) / 16,
        float(unit.text.endswith(QUESTION_MARKS)),
        len(unit.text).bit_length() / 4,
        after.bit_length(),
    )
    return Candidate(
        turn.index or 0,
        place,
        turn.speaker,
        view.context[-1].speaker if view.context else None,
        unit.text[-COMPARED_CHARACTERS:].lower(),
        unit.act if isinstance(unit.act, str) else None,
        traits,
        awaits > 0,
        (turn.index or 0) + (_REACH_IF_OPEN if awaits > 0 else _reach(view)),
    )
