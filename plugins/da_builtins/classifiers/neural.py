"""Acts and dimensions from the network's head."""

from collections.abc import Sequence

from da_builtins.neural.context import CONTEXT_TURNS
from da_builtins.neural.part import NetworkPart
from da_component.plugin import PartFiles, TurnView, UnitScores


class NeuralClassifier(NetworkPart):
    name = "neural"
    context_turns = CONTEXT_TURNS

    def __init__(self, files: PartFiles) -> None:
        super().__init__(files)
        self.labels = self._network.spec.labels

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        return self._network.classify(turns)


class TransformerClassifier(NeuralClassifier):
    name = "transformer"
