"""Boundaries from the network's encoder."""

from collections.abc import Sequence

from da_builtins.neural.context import CONTEXT_TURNS
from da_builtins.neural.part import NetworkPart
from da_component.plugin import Floats, PartFiles, TurnView


class NeuralSegmenter(NetworkPart):
    name = "neural"

    def __init__(self, files: PartFiles) -> None:
        super().__init__(files)
        self.context_turns = CONTEXT_TURNS if self._network.spec.lead_in else 0
        self.reads_times = self._network.spec.timed

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        return [boundaries for boundaries, _ in self._network.encode(turns)]


class TransformerSegmenter(NeuralSegmenter):
    name = "transformer"
