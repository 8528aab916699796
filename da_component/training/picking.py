"""Choose the units whose labels would teach a model most."""

import os
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from da_component.contracts.training_job import Progress, no_progress
from da_component.evaluation.evaluate import as_test
from da_component.files.reading import read_dialogs
from da_component.records.dialog import NO_CODE, Dialog, Turn, Unit
from da_component.records.labels import is_guess, units_of
from da_component.settings import DEFAULT_MODEL
from da_component.tagging.model import Model, as_model
from da_component.training.train import Dialogs

_MOST_TURNS = 5000
_CHANCE_IF_SURE = 0.2
_NEAR_COPY = 85
_COMPARED_CHARACTERS = 200


@dataclass
class Doubt:
    dialog: Dialog
    turn: int
    place: int
    margin: float
    """By how much the likeliest act leads the next."""

    @property
    def unit(self) -> Unit:
        return self.dialog.turns[self.turn].units[self.place]


def pick(
    corpus: Dialogs,
    model: Model | str | os.PathLike[str] = DEFAULT_MODEL,
    count: int = 50,
    *,
    labelled: Iterable[Dialog] = (),
    progress: Progress = no_progress,
    **settings: Any,
) -> list[Dialog]:
    """An excerpt for each chosen unit: the unit before it, and then it with the model's guess.

    Args:
        corpus: The dialogs or their path. Units that a person has labelled there are passed over.
        model: The model to improve: its name, its folder, or a loaded one.
        count: How many units to choose, at most.
        labelled: Dialogs with further labels. Texts like theirs are passed over too.
        progress: Called with the task, the steps done and the steps in all.
        **settings: Keys of docs/reference/settings.md that change the tagging, and `seed`.
    """
    model = as_model(model, settings)
    if isinstance(corpus, str | os.PathLike):
        corpus = read_dialogs(corpus, default_split="train")
    dialogs = list(corpus)
    done = [unit.text for unit in units_of([*dialogs, *labelled]) if not is_guess(unit)]
    doubts = _doubts(model, _sampled(dialogs, model.settings.seed), progress)
    return list(map(excerpt_of, most_telling(list(doubts), count, done, model.settings.seed)))


def most_telling(
    doubts: Sequence[Doubt], count: int, done: Iterable[str], seed: int
) -> list[Doubt]:
    """The acts take turns, so that rare ones get examples. Doubtful units are drawn more often.

    The most doubtful alone are oddities, and teach a new model less than random units do.
    """
    wait = random.Random(seed).expovariate
    by_act: dict[object, list[Doubt]] = {}
    for doubt in sorted(doubts, key=lambda doubt: wait(1 - (1 - _CHANCE_IF_SURE) * doubt.margin)):
        by_act.setdefault(doubt.unit.act, []).append(doubt)
    seen = list(set(map(_plain, done)))

    def unseen(queue: list[Doubt]) -> Iterator[Doubt]:
        for doubt in queue:
            text = _plain(doubt.unit.text)
            if not process.extractOne(text, seen, scorer=fuzz.ratio, score_cutoff=_NEAR_COPY):
                seen.append(text)
                yield doubt

    chosen: list[Doubt] = []
    for round in zip_longest(*map(unseen, by_act.values())):
        chosen += filter(None, round)
        if len(chosen) >= count:
            break
    return chosen[:count]


def as_sheet(excerpt: Dialog) -> Dialog:
    """With the act left empty, and the model's guess in a column of its own."""
    *earlier, turn = excerpt.turns
    *before, unit = turn.units
    blank = replace(unit, act=None, confidence=None, extra={"suggestion": unit.act or NO_CODE})
    return replace(excerpt, turns=[*earlier, replace(turn, units=[*before, blank])])


def _plain(text: str) -> str:
    return " ".join(text[:_COMPARED_CHARACTERS].casefold().split())


def _sampled(dialogs: list[Dialog], seed: int) -> list[Dialog]:
    sample, turns = [], 0
    for dialog in random.Random(seed).sample(dialogs, len(dialogs)):
        if turns < _MOST_TURNS:
            sample.append(dialog)
            turns += len(dialog.turns)
    return sample


def _doubts(model: Model, dialogs: list[Dialog], progress: Progress) -> Iterator[Doubt]:
    tagged = model.tag_steps(map(as_test, dialogs), keep_units=True)
    for number, (dialog, steps) in enumerate(tagged, 1):
        progress("Tagging", number, len(dialogs))
        for index, step in enumerate(steps):
            for place, scores in enumerate(step.scores.acts.tolist() if step.scores else ()):
                second, best = sorted([0.0, *scores])[-2:]
                yield Doubt(dialog, index, place, best - second)


def excerpt_of(doubt: Doubt) -> Dialog:
    turns, unit = doubt.dialog.turns, doubt.unit
    turn, guess = turns[doubt.turn], Unit(unit.text, act=unit.act, confidence=unit.confidence)
    if doubt.place:
        shown = [_said(turn, [Unit(turn.units[doubt.place - 1].text), guess])]
    else:
        earlier = [t for t in turns[max(0, doubt.turn - 1) : doubt.turn] if t.units]
        shown = [*(_said(t, [Unit(t.units[-1].text)]) for t in earlier), _said(turn, [guess])]
    place = f"turn {doubt.turn + 1}, unit {doubt.place + 1}"
    return Dialog(
        id=place if doubt.dialog.id is None else f"{doubt.dialog.id}, {place}", turns=shown
    )


def _said(turn: Turn, units: list[Unit]) -> Turn:
    text = " ".join(unit.text for unit in units)
    return Turn(text, turn.speaker, role=turn.role, units=units)
