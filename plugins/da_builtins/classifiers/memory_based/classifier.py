"""The `memory-based` classifier: IB1-IG over the first words, the speaker and the acts before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from da_builtins.classifiers.labels import WINNING_MARGIN, ActShares
from da_builtins.classifiers.memory_based.chain import ANY_PLACE, Chain, Decisions, chain_weights
from da_builtins.classifiers.memory_based.examples import Examples
from da_builtins.classifiers.memory_based.features import FIRST, LATER, NOTHING, Features, Options
from da_builtins.classifiers.memory_based.wording import explanation, weight_lines
from da_component.plugin import (
    Explanation,
    Floats,
    InputError,
    PartFiles,
    TrainingJob,
    TurnView,
    Unit,
    UnitScores,
)

_SETUP = "memory.json"
_REMEMBERED_UNITS = 10_000
_TUNING_UNITS = 2000
_KS = [1, 3, 5]
_PRIOR_VOTES = [0.01, 0.03, 0.1, 0.3, 1.0, 2.0, 4.0]


class Setup(Struct, frozen=True):
    options: Options
    labels: list[str]
    dimensions: list[str]
    weights: dict[str, list[list[float]]]
    """By the units' place in their turn, each decision's feature weights."""
    k: int = 1
    prior_votes: float = 1.0
    """How many votes the acts' overall frequencies get in the scores."""


class MemoryBasedClassifier:
    def __init__(self, files: PartFiles) -> None:
        self._setup = setup = files.read_json(_SETUP, Setup)
        self.labels = setup.labels
        self.context_turns = setup.options.previous_turns
        self._features = Features(setup.options)
        self._examples = examples = Examples.read(files)
        self._chains = {place: Chain(examples, place, w) for place, w in setup.weights.items()}
        decisions = [*setup.dimensions, "act"]
        self._columns = [*self._features.names, *(f"previous {d}" for d in decisions), *decisions]
        self._label_numbers = {label: number for number, label in enumerate(self.labels)}
        acts = examples.values[-1]
        self._as_labels = np.array([[act == label for label in self.labels] for act in acts], float)
        frequencies = np.bincount(examples.columns[-1], examples.counts) @ self._as_labels + 1
        self._prior = frequencies / frequencies.sum()
        # Short units recur, and the candidate cuts of a turn share most of theirs.
        self._decide = lru_cache(_REMEMBERED_UNITS)(Chain.decide)

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        options = job.options(Options)
        examples = Examples.of(_counted_rows(job, Features(options)))
        targets = range(len(examples.values))[-len(job.dimensions) - 1 :]
        for name, target in zip([*job.dimensions, "act"], targets):
            if examples.values[target] == [NOTHING]:
                raise InputError(
                    f"only development units have a label for '{name}'; label training units too."
                )
        examples.write(job.files)
        # In the paper's form a later unit's words mean something else than a first unit's.
        places = [FIRST, LATER] if options.words_from == "turn" else [ANY_PLACE]
        weights = {p: chain_weights(examples, p, targets, options.weighting) for p in places}
        job.files.write_json(_SETUP, Setup(options, job.labels, list(job.dimensions), weights))
        job.files.write_json(_SETUP, cls(job.files)._tuned(job.dev))

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        return [self._classify(turn) for turn in turns]

    def explain(self, turn: TurnView) -> list[Explanation]:
        explanations, previous = [], [NOTHING] * (len(self._setup.dimensions) + 1)
        for features, unit in zip(self._features.of(turn), self._walk(turn, self._setup.k)):
            row = features + previous + unit.tags
            explanations.append(explanation(self._chain(features), unit, self._columns, row))
            previous = unit.tags
        return explanations

    def describe(self) -> list[str]:
        setup = self._setup
        lines = [f"{self._examples.counts.sum():,.0f} stored units, k = {setup.k}."]
        for place, chain in self._chains.items():
            lines.append(f"Weights ({setup.options.weighting}) for {place} unit of a turn:")
            lines += weight_lines(chain, self._columns)
        return lines

    def _chain(self, features: list[str]) -> Chain:
        return self._chains.get(ANY_PLACE) or self._chains[features[0]]

    def _walk(self, turn: TurnView, k: int) -> Iterator[Decisions]:
        previous = [NOTHING] * (len(self._setup.dimensions) + 1)
        for features in self._features.of(turn):
            unit = self._decide(
                self._chain(features), self._examples.encode(features + previous), k
            )
            previous = unit.tags
            yield unit

    def _classify(self, turn: TurnView) -> UnitScores:
        setup, rows, dimensions = self._setup, [], []
        for unit in self._walk(turn, setup.k):
            rows.append(self._scores(unit, setup.prior_votes))
            dimensions.append(dict(zip(setup.dimensions, unit.tags)))
        return UnitScores(np.array(rows), dimensions)

    def _scores(self, unit: Decisions, prior_votes: float) -> Floats:
        """Smoothed shares of the votes."""
        scores = unit.act_votes.dot(self._as_labels) + prior_votes * self._prior
        scores[self._label_numbers[unit.tags[-1]]] = scores[scores.argmax()] * WINNING_MARGIN
        return scores / scores.sum()

    def _tuned(self, dev: list[TurnView]) -> Setup:
        """The k with the most right decisions, and the prior that makes the acts likeliest."""
        setup = self._setup
        turns = dev[:: 1 + sum(len(turn.spans) for turn in dev) // _TUNING_UNITS]
        reference = [unit for turn in turns for unit in turn.reference]
        ks = [setup.options.k] if setup.options.k else _KS
        decided = {k: [unit for turn in turns for unit in self._walk(turn, k)] for k in ks}
        k = max(ks, key=lambda k: sum(map(self._right, decided[k], reference)))
        allowed = np.array([[act in unit.acts for act in self.labels] for unit in reference])

        def likelihood(prior_votes: float) -> float:
            scores = np.array([self._scores(unit, prior_votes) for unit in decided[k]])
            chances = (scores * allowed).sum(1)
            return float(np.log(chances[allowed.any(1)]).sum())

        return replace(setup, k=k, prior_votes=max(_PRIOR_VOTES, key=likelihood))

    def _right(self, unit: Decisions, reference: Unit) -> int:
        wanted = map(reference.dimensions.get, self._setup.dimensions)
        return sum(a == b for a, b in zip(wanted, unit.tags)) + (unit.tags[-1] in reference.acts)


def _counted_rows(job: TrainingJob, features: Features) -> dict[tuple[str, ...], float]:
    rows: dict[tuple[str, ...], float] = defaultdict(float)
    shares = ActShares(job.train)
    for view in job.train:
        previous = [NOTHING] * (len(job.dimensions) + 1)
        for values, unit in zip(features.of(view), view.reference):
            tags = [unit.dimensions.get(name, NOTHING) for name in job.dimensions]
            for act, share in (shares.of(unit) or {NOTHING: 1.0}).items():
                rows[(*values, *previous, *tags, act)] += share
            previous = [*tags, shares.likeliest(unit)]
    return rows
