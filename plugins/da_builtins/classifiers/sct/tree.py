"""A grown tree, which finds a unit's leaf."""

from collections import Counter
from itertools import islice

import numpy as np

from da_builtins.classifiers.labels import WINNING_MARGIN
from da_builtins.classifiers.sct.patterns import GAP, matches
from da_component.plugin import Floats, PartFiles

# A leaf's probabilities count those of the node above as this many examples.
_SMOOTHING = 3.0


class Tree:
    """Nodes are in reading order. A unit goes to the first child whose pattern it matches."""

    def __init__(
        self, patterns: list[str], depths: list[int], counts: Floats, classes: list[str]
    ) -> None:
        self.patterns, self.depths, self.classes = patterns, depths, classes
        self.counts = counts
        """For each node, the training examples of each class that matched none of its children."""
        self._parents = _parents(depths)
        self.children: list[list[int]] = [[] for _ in patterns]
        self._asking_about: list[dict[str, list[int]]] = [{} for _ in patterns]
        for node, parent in enumerate(self._parents[1:], 1):
            (keyword,) = (Counter(patterns[node]) - Counter(patterns[parent])).keys() - {GAP}
            self.children[parent].append(node)
            self._asking_about[parent].setdefault(keyword, []).append(node)
        scores = self._smooth()
        winners = np.where(counts == counts.max(1, keepdims=True), scores, 0).argmax(1)
        scores[np.arange(len(scores)), winners] = scores.max(1) * WINNING_MARGIN
        self.probabilities = scores / scores.sum(1, keepdims=True)
        self.answers = [classes[winner] for winner in winners.tolist()]
        """Each leaf's commonest class."""

    @classmethod
    def read(cls, files: PartFiles, name: str, classes: list[str]) -> "Tree":
        arrays = files.read_arrays(f"{name}.safetensors")
        characters = map(chr, arrays["codes"].tolist())
        patterns = ["".join(islice(characters, length)) for length in arrays["lengths"].tolist()]
        return cls(patterns, arrays["depths"].tolist(), arrays["counts"], classes)

    def write(self, files: PartFiles, name: str) -> None:
        arrays = {
            "codes": np.array(list(map(ord, "".join(self.patterns))), np.int32),
            "lengths": np.array(list(map(len, self.patterns)), np.int32),
            "depths": np.array(self.depths, np.int32),
        }
        files.write_arrays(f"{name}.safetensors", {**arrays, "counts": self.counts})

    def leaf(self, unit: str) -> int:
        """Only the questions about the unit's own tokens need asking."""
        tokens, node = set(unit), 0
        while asking := self._asking_about[node]:
            for child in sorted([child for token in tokens for child in asking.get(token, ())]):
                if matches(self.patterns[child], unit):
                    node = child
                    break
            else:
                break
        return node

    def path(self, leaf: int) -> list[tuple[int, bool]]:
        """Every question on the way to a leaf, in order, with its answer."""
        steps, node = [(child, False) for child in self.children[leaf]], leaf
        while node:
            parent = self._parents[node]
            steps[:0] = [(child, child == node) for child in self.children[parent] if child <= node]
            node = parent
        return steps

    def _smooth(self) -> Floats:
        below = self.counts.astype(float)
        for node in range(len(below) - 1, 0, -1):
            below[self._parents[node]] += below[node]
        above = np.full(below.shape, 1 / len(self.classes))
        for node, parent in enumerate(self._parents):
            above[node] = (
                _blend(below[node], above[parent]) if self.children[node] else above[parent]
            )
        return _blend(self.counts, above)


def _blend(counts: Floats, prior: Floats) -> Floats:
    blended = counts + _SMOOTHING * prior
    return blended / blended.sum(-1, keepdims=True)


def _parents(depths: list[int]) -> list[int]:
    latest, parents = {-1: 0}, []
    for node, depth in enumerate(depths):
        parents.append(latest[depth - 1])
        latest[depth] = node
    return parents
