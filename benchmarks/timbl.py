"""Run TiMBL on rows of features, as the reference for `memory-based`."""

import resource
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from da_builtins.classifiers.memory_based import MemoryBasedClassifier
from da_builtins.classifiers.memory_based.features import NOTHING, Features, Options
from da_component import Dialog
from da_component.examples import labelled_views, tagset
from da_component.plugin import PartFiles, TrainingJob, TurnView
from da_component.settings import Settings

Row = Sequence[str]
_TIMBL = "timbl -a IB1 -mO -F Columns +vs -f train -t test -o out"
_WEIGHTINGS = {"none": "nw", "gain-ratio": "gr", "information-gain": "ig", "chi-squared": "x2"}


class Run(NamedTuple):
    classes: list[str]
    cpu_seconds: float


def run_timbl(
    train: Sequence[Row], queries: Sequence[Row], weighting: str = "gain-ratio", k: int = 1
) -> Run:
    """IB1 with overlap distance. The last value of a row is its class."""
    codes: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, rows in (("train", train), ("test", queries)):
            lines = (" ".join(codes.setdefault(v, f"v{len(codes)}") for v in row) for row in rows)
            Path(folder, name).write_text("\n".join(lines) + "\n")
        command = f"{_TIMBL} -w {_WEIGHTINGS[weighting]} -k {k}"
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        answers = [line.split()[-1] for line in Path(folder, "out").read_text().splitlines()]
    values = {code: value for value, code in codes.items()}
    return Run([values[answer] for answer in answers], seconds)


def labelled_turns(dialogs: Sequence[Dialog], units: int | None = None) -> list[TurnView]:
    """The first turns in which each unit has one act, up to about so many units."""
    turns, count = [], 0
    for view in labelled_views(dialogs):
        if all(len(unit.acts) == 1 for unit in view.reference) and not (units and count >= units):
            turns.append(view)
            count += len(view.spans)
    return turns


class Comparison:
    """Our classifier and TiMBL, trained on the same units with the same features."""

    def __init__(self, train: list[TurnView], k: int = 1) -> None:
        self.k, self._files = k, PartFiles()
        settings = Settings(options={"memory-based": {"k": k}})
        job = TrainingJob(
            train, train[:1], tagset(train)[0], {}, settings, self._files, "memory-based"
        )
        MemoryBasedClassifier.train(job)
        self.stored = _rows(train, [[unit.acts[0] for unit in view.reference] for view in train])

    def load(self) -> MemoryBasedClassifier:
        return MemoryBasedClassifier(self._files)

    def queries(self, turns: list[TurnView]) -> list[Row]:
        """The rows that our classifier decided, each with the act that it gave."""
        classifier = self.load()
        results = classifier.classify(turns)
        return _rows(turns, [[classifier.labels[n] for n in r.acts.argmax(1)] for r in results])

    def agreement(self, queries: list[Row]) -> tuple[float, Run]:
        run = run_timbl(self.stored, queries, k=self.k)
        return sum(row[-1] == act for row, act in zip(queries, run.classes)) / len(queries), run


def _rows(turns: list[TurnView], acts: list[list[str]]) -> list[Row]:
    features = Features(Options())
    return [
        [*values[1:], previous, act]
        for turn, own in zip(turns, acts)
        for values, previous, act in zip(features.of(turn), [NOTHING, *own], own)
    ]
