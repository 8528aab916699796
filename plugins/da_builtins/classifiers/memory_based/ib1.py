"""IB1 with weighted overlap distance. It decides as TiMBL does, ties included."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from da_builtins.classifiers.memory_based.examples import UNKNOWN, Examples, as_set
from da_builtins.classifiers.memory_based.weights import Weighting, feature_weight
from da_component.plugin import Floats

# Distances are summed as integers, so that equal ones compare equal in any order of summing.
_STEPS = 10**12


class Vote(NamedTuple):
    winner: int
    votes: Floats
    """For each class, its examples within the distances that decided."""
    distances: int
    """How many distances those were: k, or k + 1 where that broke a tie."""


def learn_weights(
    examples: Examples, members: NDArray[np.bool_], target: int, weighting: Weighting
) -> list[float]:
    """The weight of each column before `target`, among the member rows."""
    *features, classes = examples.columns[: target + 1, members]
    counts = examples.counts[members]
    return [feature_weight(values, classes, counts, weighting) for values in features]


class Ib1:
    """Predicts one column of the examples from those before it, which each have a weight."""

    def __init__(
        self, examples: Examples, members: NDArray[np.bool_], weights: Sequence[float]
    ) -> None:
        self.examples = examples
        self.weights = weights
        self.classes = examples.values[len(weights)]
        self._class_of = examples.columns[len(weights)]
        self._members = as_set(members)
        self.heaviest_first = sorted(
            (c for c, w in enumerate(weights) if w), key=lambda c: -weights[c]
        )
        """The columns that have any weight."""
        self._costs = [(column, round(weights[column] * _STEPS)) for column in self.heaviest_first]
        self._frequencies = self._count(self._members)

    def vote(self, query: Sequence[int], k: int = 1) -> Vote:
        """The class of the examples at the k nearest distances."""
        neighbours = self.neighbours(query)
        nearest = 0
        for _, rows in islice(neighbours, k):
            nearest |= rows
        votes = self._count(nearest)
        tied = _leaders(votes)
        if len(tied) == 1:
            return Vote(tied[0], votes, k)
        for _, rows in islice(neighbours, 1):
            wider = votes + self._count(rows)
            if len(leaders := _leaders(wider)) == 1:
                return Vote(leaders[0], wider, k + 1)
        # Classes are numbered as first seen, and `max` keeps the first of equals.
        return Vote(max(tied, key=self._frequencies.__getitem__), votes, k)

    def neighbours(self, query: Sequence[int]) -> Iterator[tuple[float, int]]:
        """Each distance at which there are examples, nearest first, with the set of them.

        A best-first search splits the rows by one feature after another. It follows those that
        match, and puts aside the others until nothing nearer is left.
        """
        rows_with = self.examples.rows_with
        tests, unavoidable = [], 0
        for column, cost in self._costs:
            if (code := query[column]) == UNKNOWN:
                unavoidable += cost
            else:
                tests.append((rows_with(column, code), cost))
        # An entry stands for `rows ^ taken`, which most searches end without computing.
        aside = [(unavoidable, 0, self._members, 0)]
        found = 0
        while aside:
            distance, done, rows, taken = heappop(aside)
            rows ^= taken
            for matching, cost in tests[done:] if rows else ():
                done += 1
                taken = rows & matching
                heappush(aside, (distance + cost, done, rows, taken))
                if not (rows := taken):
                    break
            found |= rows
            if found and not (aside and aside[0][0] == distance):
                yield distance / _STEPS, found
                found = 0

    def _count(self, rows: int) -> Floats:
        listed = self.examples.listed(rows)
        votes = np.bincount(self._class_of[listed], self.examples.counts[listed], len(self.classes))
        return votes.astype(float, copy=False)


def _leaders(votes: Floats) -> list[int]:
    leaders: list[int] = (votes == votes[votes.argmax()]).nonzero()[0].tolist()
    return leaders
