"""TiMBL as the reference for `memory-based`. This compares their answers:

python -m benchmarks.timbl
"""

import resource
import subprocess
import tempfile
from collections.abc import Sequence
from functools import partial
from operator import eq
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

from benchmarks.timing import seconds
from da_builtins.classifiers.memory_based import MemoryBasedClassifier
from da_builtins.classifiers.memory_based.features import NOTHING, Features, Options
from da_component import Dialog
from da_component.plugin import PartFiles, TrainingJob, TurnView
from da_component.settings import Settings
from da_component.training.examples import labelled_views, tagset
from recipes.conditions import untimed
from recipes.corpora import load

Row = Sequence[str]
_TIMBL = "timbl -a IB1 -mO -F Columns +vs -f train -t test -o out"
_SMALL_ROUNDS = 9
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


def on_corpus(name: str, most_stored: int | None, k: int = 1) -> tuple[Comparison, list[TurnView]]:
    train = untimed(load(name, "train")[: most_stored and 300])
    test = labelled_turns(untimed(load(name, "test")), 4000 if most_stored else 2000)
    return Comparison(labelled_turns(train, most_stored), k), test


def race(name: str, most_stored: int | None) -> tuple[int, dict[str, float], dict[str, float]]:
    """The units stored, TiMBL's figures and ours.

    TiMBL's time excludes its training, and it is given ready-made features. Ours includes making
    the features and the scores, one turn a call, with nothing cached at the start. On a small
    memory a run takes a tenth of a second, so each side has the median of several.
    """
    comparison, test = on_corpus(name, most_stored)
    queries = comparison.queries(test)
    wanted, theirs, ours = [u.acts[0] for turn in test for u in turn.reference], [], []
    for _ in range(_SMALL_ROUNDS if most_stored else 1):
        run, start = (run_timbl(comparison.stored, rows) for rows in (queries, queries[:1]))
        theirs.append(run.cpu_seconds - start.cpu_seconds)
        ours.append(seconds(partial(_one_by_one, comparison.load(), test)))

    def figures(acts: list[str], taken: float) -> dict[str, float]:
        return {"accuracy": mean(map(eq, acts, wanted)), "units_a_second": len(acts) / taken}

    return (
        len(comparison.stored),
        figures(run.classes, median(theirs)),
        figures([row[-1] for row in queries], median(ours)),
    )


def main() -> None:
    small = [(name, 6000, k) for name in ("oasis", "mrda", "swda") for k in (1, 3)]
    for name, most_stored, k in [*small, ("swda", None, 1)]:
        comparison, test = on_corpus(name, most_stored, k)
        queries = comparison.queries(test)
        agreement, _ = comparison.agreement(queries)
        stored = len(comparison.stored)
        print(f"{name}, {stored:,} stored, k = {k}: {agreement:.2%} of {len(queries):,} agree")


def _one_by_one(classifier: MemoryBasedClassifier, turns: list[TurnView]) -> None:
    for turn in turns:
        classifier.classify([turn])


def _rows(turns: list[TurnView], acts: list[list[str]]) -> list[Row]:
    features = Features(Options())
    return [
        [*values[1:], previous, act]
        for turn, own in zip(turns, acts)
        for values, previous, act in zip(features.of(turn), [NOTHING, *own], own)
    ]


if __name__ == "__main__":
    main()
