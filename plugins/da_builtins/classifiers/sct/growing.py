"""Grow a tree on one half of the data and prune it on the other, in turn, until it is stable.

The paper takes this procedure from Gelfand, Ravishankar and Delp. A node here holds a whole run of
"no" branches: its children are questions asked in order, and what matches none is its leaf.
"""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from da_builtins.classifiers.sct.patterns import GAP
from da_builtins.classifiers.sct.questions import Texts, answers, refined
from da_builtins.classifiers.sct.tree import Tree
from da_builtins.polygrams.table import Ints
from da_component.plugin import Floats

_LONGEST_PATTERN = 40
_TOLERANCE = 1e-6
# A run of questions ends after this many in a row that pruning would remove.
_PATIENCE = 100


@dataclass
class _Node:
    pattern: str
    leaf: Ints
    """The examples that match the pattern and no child's."""
    children: list["_Node"] = field(default_factory=list)

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "_Node"]]:
        yield depth, self
        for child in self.children:
            yield from child.walk(depth + 1)


def grow_tree(examples: Mapping[tuple[str, int, int], float], classes: list[str]) -> Tree:
    """`examples` gives the weight of each encoded unit with a class in half 0 or half 1."""
    if not examples:
        return Tree([GAP], [0], np.zeros((1, len(classes)), np.float32), classes)
    grower = _Grower(examples, len(classes))
    root = _Node(GAP, np.arange(len(examples)))
    # A leaf is stable once neither half grows anything there that the other half keeps.
    waiting = deque([(root, 0)])
    while waiting:
        node, half = waiting.popleft()
        grown, _ = grower.grow(node.pattern, node.leaf, half)
        if grown.children or (node is root and not root.children and half == 0):
            node.leaf = grown.leaf
            node.children += grown.children
            changed = [node, *(new for child in grown.children for _, new in child.walk())]
            waiting.extend((leaf, 1 - half) for leaf in changed)
    depths, nodes = zip(*root.walk())
    counts = np.array([grower.counts(node.leaf).sum(0) for node in nodes], np.float32)
    return Tree([node.pattern for node in nodes], list(depths), counts, classes)


class _Grower:
    def __init__(self, examples: Mapping[tuple[str, int, int], float], classes: int) -> None:
        units, labels, halves = zip(*examples)
        self._texts = Texts(units)
        self._labels, self._halves = np.array(labels), np.array(halves)
        self._weights = np.array(list(examples.values()), float)
        self._classes = classes

    def counts(self, members: Ints) -> Floats:
        """A row for each half and a column for each class."""
        cells = self._halves[members] * self._classes + self._labels[members]
        counts = np.bincount(cells, self._weights[members], 2 * self._classes)
        return counts.astype(float).reshape(2, -1)

    def grow(self, pattern: str, members: Ints, half: int) -> tuple[_Node, float]:
        """The subtree that `half` grows and the other half prunes, and its impurity there."""
        counts = self.counts(members)
        best, least = _Node(pattern, members), _held_out_impurity(counts, half)
        if (
            GAP not in pattern
            or len(pattern) >= _LONGEST_PATTERN
            or not _worth_splitting(counts, half)
        ):
            return best, least
        children, of_children, kept = [], 0.0, 0
        for question, yes in self._splits(pattern, members, half):
            child, impurity = self.grow(refined(pattern, question), yes, half)
            children.append((child, yes))
            of_children += impurity
            counts -= self.counts(yes)
            impurity = of_children + _held_out_impurity(counts, half)
            if impurity < least - _TOLERANCE:
                least, kept = impurity, len(children)
            if not _worth_splitting(counts, half) or len(children) - kept > _PATIENCE:
                break
        if kept:
            best.children = [child for child, _ in children[:kept]]
            taken = np.concatenate([yes for _, yes in children[:kept]])
            best.leaf = np.setdiff1d(members, taken, assume_unique=True)
        return best, least

    def _splits(self, pattern: str, members: Ints, half: int) -> Iterator[tuple[int, Ints]]:
        """The best question by Gini impurity with its members, then the best for the rest."""
        labels = self._labels[members]
        weights = self._weights[members] * (self._halves[members] == half)
        questions, units = answers(pattern, self._texts, members)
        asked, rows = np.unique(questions, return_inverse=True)
        # The other half could not judge a question to which none of its units says yes.
        in_half = np.bincount(rows * 2 + self._halves[members[units]], minlength=2 * len(asked))
        supported = (in_half[::2] > 0) & (in_half[1::2] > 0)
        if not supported.any():
            return
        asked, units = asked[supported], units[supported[rows]]
        rows = (supported.cumsum() - 1)[rows[supported[rows]]]
        bounds = np.searchsorted(rows, np.arange(len(asked) + 1))
        table = _QuestionTable(len(asked), self._classes)
        table.add(rows, labels[units], weights[units])
        total = self.counts(members)[half]
        left = np.ones(len(members), bool)
        while (best := table.best(total)) is not None:
            yes = np.zeros(len(members), bool)
            yes[units[bounds[best] : bounds[best + 1]]] = True
            yes &= left
            yield int(asked[best]), members[yes]
            left ^= yes
            total -= self.counts(members[yes])[half]
            gone = yes[units].nonzero()[0]
            table.add(rows[gone], labels[units[gone]], -weights[units[gone]])


class _QuestionTable:
    """For each question, the weight of each class among the examples that say yes."""

    def __init__(self, questions: int, classes: int) -> None:
        self._yes = np.zeros((questions, classes))
        self._sizes, self._squares = np.zeros((2, questions))

    def add(self, questions: Ints, labels: Ints, weights: Floats) -> None:
        np.add.at(self._yes, (questions, labels), weights)
        changed = questions[np.diff(questions, prepend=-1) > 0]
        rows = self._yes[changed]
        self._sizes[changed], self._squares[changed] = rows.sum(1), (rows * rows).sum(1)

    def best(self, total: Floats) -> int | None:
        """The question that lowers the Gini impurity most, if any lowers it."""
        size, square = total.sum(), total @ total
        others = size - self._sizes
        usable = ((self._sizes > _TOLERANCE) & (others > _TOLERANCE)).nonzero()[0]
        if not len(usable):
            return None
        other_squares = square - 2 * (self._yes @ total) + self._squares
        purity = (
            self._squares[usable] / self._sizes[usable] + other_squares[usable] / others[usable]
        )
        best = purity.argmax()
        return int(usable[best]) if purity[best] > square / size + _TOLERANCE else None


def _worth_splitting(counts: Floats, half: int) -> bool:
    """Not if the growing half is pure, nor if the pruning half has nothing to judge a split by."""
    return bool((counts[half] > _TOLERANCE).sum() > 1 and counts[1 - half].sum() > _TOLERANCE)


def _held_out_impurity(counts: Floats, half: int) -> float:
    """The squared error of the growing half's proportions on the other half.

    Where the two halves agree it is their Gini impurity, and it rises as they differ.
    """
    grown, held_out = counts[half], counts[1 - half]
    shares = grown / max(grown.sum(), _TOLERANCE)
    return float(held_out.sum() * (1 + shares @ shares) - 2 * held_out @ shares)
