"""A classifier that counts the acts of the units that open with the same words."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from da_component.plugin import PartFiles, TrainingJob, TurnView, UnitScores


class Options(Struct):
    words: Annotated[int, Meta(ge=1)] = 1


class Learnt(Struct):
    labels: list[str]
    words: int
    counts: dict[str, list[float]]


class OpeningClassifier:
    context_turns = 0

    def __init__(self, files: PartFiles) -> None:
        self.learnt = files.read_json("counts.json", Learnt)
        self.labels = self.learnt.labels

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        learnt = Learnt(job.labels, job.options(Options).words, {})
        for turn in job.train:
            for opening, unit in zip(openings(turn, learnt.words), turn.reference):
                row = learnt.counts.setdefault(opening, [0.0] * len(job.labels))
                # A unit may have several allowed acts, or none.
                for act in unit.acts:
                    row[job.labels.index(act)] += 1 / len(unit.acts)
        job.files.write_json("counts.json", learnt)

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        unseen, results = [0.0] * len(self.labels), []
        for turn in turns:
            rows = [self.learnt.counts.get(o, unseen) for o in openings(turn, self.learnt.words)]
            counts = np.array(rows) + 0.1
            results.append(UnitScores(counts / counts.sum(1, keepdims=True)))
        return results


def openings(turn: TurnView, words: int) -> list[str]:
    return [" ".join(turn.words[first:stop][:words]).lower() for first, stop in turn.spans]
