"""What training chose and why, and how far its score can be trusted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt

from msgspec import Struct

from da_component.evaluation.intervals import Shares, interval
from da_component.evaluation.measures import ActCounts, recalls

_MOST_CONFUSIONS = 5
_Z = 1.96


class Score(Struct):
    """Mean recall counts every label the same, and accuracy every unit."""

    units: int
    mean_recall: float
    mean_recall_interval: list[float]
    accuracy: float
    accuracy_interval: list[float]
    mean_recall_baseline: float
    accuracy_baseline: float

    @property
    def merit(self) -> float:
        return (self.mean_recall + self.accuracy) / 2


class LabelScore(Struct):
    examples: int
    recall: float | None = None
    precision: float | None = None


class Report(Struct):
    reasons: list[str] = []
    warnings: list[str] = []
    measured_by: str = ""
    score: Score | None = None
    compared: dict[str, Score] = {}
    labels: dict[str, LabelScore] = {}
    confusions: list[tuple[str, str, int]] = []
    """A label, what was given instead, and how often."""

    def count(self, examples: Counter[str], codes: Iterable[str]) -> None:
        names = [*codes, *sorted(examples, key=lambda name: (-examples[name], name))]
        self.labels = {name: LabelScore(examples[name]) for name in names}

    def measure(self, by_dialog: Sequence[ActCounts], method: str) -> None:
        if (score := score_of(by_dialog)) is None:
            return
        total, self.score, self.measured_by = _total(by_dialog), score, method
        for label, found in total.per_act().items():
            entry = self.labels.setdefault(label, LabelScore(0))
            entry.recall, entry.precision = found["recall"], found["precision"]
        wrong = [(*pair, n) for pair, n in sorted(total.confusions.items()) if pair[0] != pair[1]]
        self.confusions = sorted(wrong, key=lambda row: -row[2])[:_MOST_CONFUSIONS]


def score_of(by_dialog: Sequence[ActCounts]) -> Score | None:
    total = _total(by_dialog)
    if not total.units:
        return None
    measures, of_labels = total.measures(), recalls(total.confusions)
    return Score(
        total.units,
        measures["mean_recall"],
        _interval(of_labels, [recalls(counts.confusions) for counts in by_dialog]),
        measures["accuracy"],
        _interval({"": (total.right, total.units)}, [{"": (c.right, c.units)} for c in by_dialog]),
        1 / len(of_labels),
        measures["majority_baseline"],
    )


def _total(by_dialog: Sequence[ActCounts]) -> ActCounts:
    total = ActCounts()
    for counts in by_dialog:
        total += counts
    return total


def _interval(shares: Shares, by_dialog: Sequence[Shares]) -> list[float]:
    """The wider of two 95% intervals, as resampling is too sure of a label that was always right.

    The other is Agresti and Coull's, with its added successes and failures spread over the labels.
    """
    added = _Z**2 / 2 / len(shares)
    smoothed = [((right + added) / (n + 2 * added), n + 2 * added) for right, n in shares.values()]
    centre = sum(share for share, _ in smoothed) / len(shares)
    reach = _Z * sqrt(sum(share * (1 - share) / n for share, n in smoothed)) / len(shares)
    low, high = interval(by_dialog) or (centre, centre)
    return [max(0.0, min(low, centre - reach)), min(1.0, max(high, centre + reach))]
