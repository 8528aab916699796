"""Mark each unit: what it replies to and amounts to, and whether it asks, promises or repairs.

One network reads a unit alone. Another weighs it against each candidate, if there is any.
"""

import dataclasses
from collections.abc import Sequence
from math import exp, log, sqrt

from msgspec import Struct
from msgspec.structs import replace

from da_builtins.linker import candidates, lexical
from da_builtins.linker.candidates import Candidate
from da_builtins.linker.features import (
    COMPARED_CHARACTERS,
    QUESTION_MARKS,
    Features,
    is_group,
    own_texts,
    wording_of,
)
from da_builtins.linker.lexical import ADDS_NOTHING, NEW, REPLACES, TermWeights
from da_builtins.linker.network import Network
from da_builtins.linker.screening import Screen
from da_builtins.linker.spec import ANSWERS, MARKS, Spec
from da_component.plugin import (
    STATE_NOTE,
    Answer,
    Link,
    PartFiles,
    Repair,
    TrainingJob,
    Turn,
    TurnView,
    carry_state,
)

# Few units are likely enough to get a reply, so most turns have no candidate to weigh.
_CANDIDATE_LOGIT = log(0.08)
_NO_MARKS = [-9.0] * len(MARKS)
# For so many turns a candidate is tried if it awaits a reply. Any other is tried for longer in a
# group, where turns of other people come in between.
_REACH_IF_OPEN, _REACH_IN_A_GROUP, _REACH = 24, 5, 2
# Taking two questions for one loses a question, so it needs more than even odds.
_RESTATED = 0.6
# Doubtful replies add up, and the one that makes it this unlikely to be open settles a question.
_STILL_OPEN, _FAINTEST_LINK = 0.8, 0.05
_FURTHER_LINK = 0.4
_MAY_ANSWER, _PLAIN_ANSWER = 0.3, 0.8
# After a link that is less sure, the true reply may be still to come.
_SURE_LINK = 0.8
# A doubtful link may settle a question, but a bot must not act on its answer.
_LINK_FOR_ANSWER = 0.5


class Choice(Struct, gc=False):
    candidate: int
    probability: float = 1.0
    answer: Answer | None = None


class Linker:
    context_turns = 4

    def __init__(self, files: PartFiles) -> None:
        self.spec = spec = files.read_json("spec.json", Spec)
        self.features = Features(spec.labels, spec.cues, spec.not_understood_acts)
        self.screen = Screen(spec)
        self.units = Network(**files.read_arrays("units.safetensors"))
        self.pairs = Network(**files.read_arrays("pairs.safetensors"))
        if spec.answer_languages:
            self.answers = TermWeights(**files.read_arrays("answers.safetensors"))
        if spec.finds_restatements:
            self.restatements = TermWeights(**files.read_arrays("restatements.safetensors"))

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
        if places := self.screen.places_to_read(view):
            remembered = candidates.read(note, turn.index or 0) if note else []
            turn = self._mark_units(view, places, remembered)
            note = candidates.write(remembered) if remembered else None
        if note:
            view.notes[candidates.NOTE] = note
        if state := carry_state(context, turn):
            view.notes[STATE_NOTE] = state
        return turn

    def choose(
        self,
        view: TurnView,
        place: int,
        tried: list[Candidate],
        rows: list[list[float]],
        first: bool,
    ) -> Choice | None:
        """Which of the candidates, if any, the unit at this place replies to.

        Any but the turn's `first` link must be surer, since what follows a reply mostly enlarges
        on it, and should not settle another question.
        """
        logits = list(map(self.pairs.logits, rows))
        odds = [exp(min(row[0], 50.0)) for row in logits]
        best, total = odds.index(max(odds)), 1 + sum(odds)
        probability, chosen = odds[best] / total, tried[best]
        if not first and probability < max(self.spec.link_threshold, _FURTHER_LINK):
            return None
        if probability < self.spec.link_threshold:
            for candidate, own in zip(tried, odds):
                # Sixty-fourths are short in JSON, and come back from it exactly.
                candidate.unsettled = round(64 * candidate.unsettled * (1 - own / total)) / 64
            if not chosen.open or chosen.unsettled >= _STILL_OPEN or probability < _FAINTEST_LINK:
                return None
        if probability < _LINK_FOR_ANSWER:
            return Choice(best, probability)
        answer, sureness, direct = self.read_answer(view, place, chosen, logits[best])
        needed = self.spec.direct_answer_threshold if direct else self.spec.answer_threshold
        return Choice(best, probability, answer if sureness >= needed else None)

    def read_answer(
        self, view: TurnView, place: int, asked: Candidate, logits: list[float]
    ) -> tuple[Answer, float, bool]:
        """The likeliest answer, its probability, and whether it is a plain yes or no."""
        unit = view.turn.units[place]
        # The answers compete with each other, and with there being none.
        odds = [*[exp(min(logit, 50.0)) for logit in logits[1:]], 1.0]
        total = sum(odds)
        direct = unit.act in self.spec.reply_acts
        if 1 - 1 / total >= _MAY_ANSWER and view.language in self.spec.answer_languages:
            worded = self.answers.probabilities(lexical.answer_terms(asked.text, unit.text))
            # The classifier takes "If it's free." for a plain yes, so the words must agree.
            likeliest = odds[worded.index(max(worded))]
            direct = direct and likeliest == max(odds) >= _PLAIN_ANSWER * (total - 1)
            if not direct:
                # The cues have seen the same words, so the network counts half.
                odds = [sqrt(ours) * theirs for ours, theirs in zip(odds, worded)]
        best = max(odds[:-1])
        return ANSWERS[odds.index(best)], best and best / sum(odds), direct

    def restates(self, view: TurnView, place: int, earlier: Candidate) -> int:
        """What this question is to an open one of the same speaker."""
        if not self.spec.finds_restatements:
            return NEW
        shares = self.restatements.probabilities(lexical.restatement_terms(view, place, earlier))
        if 1 - shares[NEW] < _RESTATED:
            return NEW
        return REPLACES if shares[REPLACES] >= shares[ADDS_NOTHING] else ADDS_NOTHING

    def _mark_units(self, view: TurnView, places: list[int], remembered: list[Candidate]) -> Turn:
        """Brings `remembered` up to date as well."""
        turn, features, screen = view.turn, self.features, self.screen
        units = turn.units
        tried = candidates.to_try(remembered, turn.speaker) if remembered else []
        puzzled = features.follows_puzzlement(view)
        settled = asked = None
        last, before = own_texts(view)
        for place in places:
            unit = units[place]
            wording = wording_of(unit.text, last, before)
            # "Sorry, what?" settles nothing, and opens nothing.
            lost = unit.act in self.spec.not_understood_acts
            may_reply = tried and not lost and screen.may_reply(turn, unit, wording, tried)
            plain = lost or (not puzzled and screen.is_plain(view, place, wording))
            if plain and not (may_reply or lost):
                continue
            row = features.of_unit(view, place, wording, puzzled)
            link = answer = None
            if may_reply:
                pairs = features.of_pairs(view, place, row, wording.stems, tried, settled)
                if choice := self.choose(view, place, tried, pairs, settled is None):
                    settled = _settle(tried, choice, view)
                    link, answer = Link(settled.turn, settled.unit), choice.answer
            replied_to, awaits, promise, repeat = (
                _NO_MARKS if plain else self.units.logits(row + features.of_rest(view, place))
            )
            if awaits > 0 and asked:
                relation = self.restates(view, place, asked)
                if relation == REPLACES:
                    candidates.forget(remembered, asked)
                    replaced = units[asked.unit]
                    units[asked.unit] = replace(replaced, awaits=False, repair=None)
                    repeat = 1.0 if replaced.repair else repeat
                elif relation == ADDS_NOTHING:
                    replied_to, awaits, *_ = _NO_MARKS
            elif awaits > 0:
                earlier = candidates.asked_before(remembered, turn, unit.text)
                if earlier and (self.restates(view, place, earlier) != NEW or repeat > 0):
                    candidates.forget(remembered, earlier)
                    repeat = 1.0
            if awaits > 0 or replied_to > _CANDIDATE_LOGIT:
                remembered.append(candidate := _candidate(view, place, replied_to, awaits))
                asked = candidate if awaits > 0 else asked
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

    def _catch_up(self, view: TurnView) -> list[Turn]:
        """Turns that a model without a linker stored, as if this one had seen them."""
        marked: list[Turn] = []
        for turn in view.context:
            if not _has_notes(turn):
                turn = replace(turn, model=view.turn.model, notes={})
                turn = self.mark(TurnView(turn, [], (), (), context=marked[:], notes=turn.notes))
            marked.append(turn)
        return marked


def _has_notes(turn: Turn) -> bool:
    return STATE_NOTE in turn.notes or candidates.NOTE in turn.notes


def _reach(view: TurnView) -> int:
    return _REACH_IN_A_GROUP if is_group(view) else _REACH


def _settle(tried: list[Candidate], choice: Choice, view: TurnView) -> Candidate:
    settled, turn = tried[choice.candidate], view.turn
    settled.open, settled.last_turn = False, (turn.index or 0) + _reach(view)
    if turn.speaker not in settled.repliers:
        settled.repliers.append(turn.speaker)
    if choice.probability >= _SURE_LINK:
        settled.done.append(turn.speaker)
        del tried[choice.candidate]
    return settled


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
