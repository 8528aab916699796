"""Three coding schemes, each with dialogs to draw examples from and other dialogs to measure on."""

import csv
import random
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from msgspec.structs import replace

from da_component import Dialog, Model, Turn, Unit, read_dialogs
from da_component.evaluation.evaluate import count_acts
from da_component.evaluation.measures import ActCounts
from da_component.records.labels import relabelled, units_of
from recipes.corpora import data_folder, load

NAMES = ("persuasion", "annomi", "dihana")
_MEASURED_PER_CODE = 60
SIZES = (60, 200)
_SOME_UNITS, _OPENING_TURNS = 1000, 80
_DIHANA_DIALOGS = 150
_CONTEXT_TURNS = 4

Place = tuple[int, int, int]
"""The numbers of a dialog, a turn and a unit."""


@dataclass
class Scheme:
    codes_file: Path
    codes: dict[str, str]
    pool: list[Dialog]
    held_out: list[Dialog]

    def draw(self, size: int, seed: int) -> list[Dialog]:
        """Equally many examples of each code, as far as there are so many."""
        return labelled_at(self.pool, sample(self.pool, self.codes, size // len(self.codes), seed))

    def measured(self) -> list[Dialog]:
        return labelled_at(self.held_out, sample(self.held_out, self.codes, _MEASURED_PER_CODE, 0))

    def mean_recall(self, model: Model) -> float:
        total = ActCounts()
        for counts in count_acts(model, self.measured()):
            total += counts
        return total.measures()["mean_recall"]

    def some_dialogs(self, seed: int) -> list[Dialog]:
        """The openings of dialogs of the pool, with about a thousand units in all."""
        chosen: list[Dialog] = []
        for dialog in random.Random(seed).sample(self.pool, len(self.pool)):
            if len(places(chosen)) < _SOME_UNITS:
                chosen.append(replace(dialog, turns=dialog.turns[:_OPENING_TURNS]))
        return chosen


@cache
def scheme(name: str, split: str) -> Scheme:
    """`split` is "dev" or "test"."""
    path = Path(__file__).with_name(f"{name}.yaml")
    if name == "dihana":
        pool, held_out = load("miam/dihana", "train")[:_DIHANA_DIALOGS], load("miam/dihana", split)
    else:
        dialogs = _annomi() if name == "annomi" else list(read_dialogs(data_folder() / name))
        random.Random(0).shuffle(dialogs)
        pool, held_out = dialogs[::2], dialogs[1 if split == "dev" else 3 :: 4]
    return Scheme(path, yaml.safe_load(path.read_text("utf-8")), pool, held_out)


def places(dialogs: Sequence[Dialog]) -> dict[Place, Unit]:
    return {
        (d, t, u): unit
        for d, dialog in enumerate(dialogs)
        for t, turn in enumerate(dialog.turns)
        for u, unit in enumerate(turn.units)
    }


def texts_and_codes(dialogs: Sequence[Dialog]) -> tuple[list[str], list[str]]:
    units = list(units_of(dialogs))
    return [unit.text for unit in units], [unit.acts[0] for unit in units]


def unlabelled(dialogs: Sequence[Dialog]) -> list[Dialog]:
    return [relabelled(dialog, lambda _: None) for dialog in dialogs]


def sample(dialogs: Sequence[Dialog], codes: Collection[str], each: int, seed: int) -> set[Place]:
    by_code = defaultdict(list)
    for place, unit in places(dialogs).items():
        by_code[unit.act].append(place)
    draw = random.Random(seed).sample
    return {p for code in codes for p in draw(by_code[code], min(each, len(by_code[code])))}


def labelled_at(dialogs: Sequence[Dialog], kept: Collection[Place]) -> list[Dialog]:
    """Only these units keep their labels, and only their turns and those just before remain."""
    needed = {(d, t - back) for d, t, _ in kept for back in range(_CONTEXT_TURNS + 1)}
    excerpts = []
    for d, dialog in enumerate(dialogs):
        turns = [
            replace(
                turn,
                units=[
                    unit if (d, t, u) in kept else replace(unit, act=None)
                    for u, unit in enumerate(turn.units)
                ],
            )
            for t, turn in enumerate(dialog.turns)
            if (d, t) in needed
        ]
        excerpts += [replace(dialog, turns=turns)] if turns else []
    return excerpts


def _annomi() -> list[Dialog]:
    """Each utterance is one unit, with its first annotator's main behaviour."""
    turns: dict[str, dict[str, Turn]] = defaultdict(dict)
    with (data_folder() / "annomi/AnnoMI-full.csv").open(encoding="utf-8", newline="") as table:
        for row in csv.DictReader(table):
            act = {
                "question": f"{row['question_subtype']} question",
                "therapist_input": row["therapist_input_subtype"],
                "n/a": None,
            }.get(row["main_therapist_behaviour"], row["main_therapist_behaviour"])
            text = row["utterance_text"]
            turn = Turn(text, row["interlocutor"], units=[Unit(text, act=act)])
            turns[row["transcript_id"]].setdefault(row["utterance_id"], turn)
    return [Dialog(id=name, turns=list(said.values())) for name, said in turns.items()]
