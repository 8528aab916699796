"""Decide a unit's dimensions in order and then its act, each by the nearest stored examples.

A row of the examples holds a unit's features, the previous unit's decisions, and its own decisions.
Each decision sees the columns before its own.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from da_builtins.classifiers.memory_based.examples import Examples
from da_builtins.classifiers.memory_based.features import NOTHING
from da_builtins.classifiers.memory_based.ib1 import Ib1, Vote, learn_weights
from da_builtins.classifiers.memory_based.weights import Weighting
from da_component.plugin import Floats

ANY_PLACE = "any"


class Decisions(NamedTuple):
    query: tuple[int, ...]
    """The unit's whole row."""
    votes: list[Vote]
    tags: list[str]
    """Each dimension's, and last the act."""
    act_votes: Floats
    """What the scores rest on."""


class Chain:
    """For the units in one place of a turn, or in any."""

    def __init__(self, examples: Examples, place: str, weights: list[list[float]]) -> None:
        self.memories = [Ib1(examples, _members(examples, place, len(w)), w) for w in weights]
        # Once the dimensions are decided the act all but follows, so its votes would look certain.
        # The scores count the votes of a memory that does not see them.
        given, target = len(weights[0]), len(weights[-1])
        blind = weights[-1][:given] + [0.0] * (target - given)
        self._blind = (
            Ib1(examples, _members(examples, place, target), blind) if target > given else None
        )

    def decide(self, query: tuple[int, ...], k: int) -> Decisions:
        votes, tags = [], []
        for memory in self.memories:
            vote = memory.vote(query, k)
            query += (vote.winner,)
            votes.append(vote)
            tags.append(memory.classes[vote.winner])
        return Decisions(
            query, votes, tags, (self._blind.vote(query, k) if self._blind else vote).votes
        )


def chain_weights(
    examples: Examples, place: str, targets: Sequence[int], weighting: Weighting
) -> list[list[float]]:
    """The first column, the place, only chooses the examples, and so has no weight."""
    learnt = (learn_weights(examples, _members(examples, place, t), t, weighting) for t in targets)
    return [[0.0, *weights[1:]] for weights in learnt]


def _members(examples: Examples, place: str, target: int) -> NDArray[np.bool_]:
    """The examples in this place that have the label, or failing those, in any place."""
    labelled = ~examples.mask(target, NOTHING)
    in_place = labelled & examples.mask(0, place)
    return in_place if in_place.any() else labelled
