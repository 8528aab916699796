"""Mast et al.'s Q = P(v|c) * P_text^xi, normalised. In log odds it is a weighted sum."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from msgspec import Struct

from da_builtins.prosody.evidence import BoundaryNetworks, Evidence
from da_builtins.prosody.network import log_odds, probability
from da_builtins.prosody.speaker import CONTEXT_TURNS
from da_component.plugin import Floats, ReadsTimes, Segmenter, TurnView


class Weights(Struct, frozen=True):
    xi: float
    bias: float
    exponent: float
    """Q is raised to this, since words and prosody are not independent evidence."""

    def fuse(self, prosody: Floats, text: Floats) -> Floats:
        """All three are log odds."""
        return self.exponent * (prosody + self.xi * text) + self.bias


Pair = tuple[Weights, Weights]
"""For gaps without a pause and with one. In a pause the words say less: it may be a hesitation."""
# For a text model that no weights were fitted to: its odds and its prior stand as they are.
UNFITTED = Weights(xi=1 / 0.7, bias=0.0, exponent=0.7)


class Fusion:
    reads_times = True

    def __init__(
        self, networks: BoundaryNetworks, text: Segmenter, weights: Mapping[str, Pair]
    ) -> None:
        self._networks, self._text, self._weights = networks, text, weights
        self.context_turns = max(CONTEXT_TURNS, text.context_turns)
        self._text_reads_times = isinstance(text, ReadsTimes) and text.reads_times

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        results = []
        for boundaries, evidence in self.opinions(turns):
            for network, words, odds, paused in evidence:
                fluent, pausing = self._weights.get(network, (UNFITTED, UNFITTED))
                text = log_odds(boundaries[words])
                fused = np.where(paused, pausing.fuse(odds, text), fluent.fuse(odds, text))
                boundaries[words] = probability(fused)
            results.append(boundaries)
        return results

    def opinions(self, turns: Sequence[TurnView]) -> Iterator[tuple[Floats, Iterator[Evidence]]]:
        """For each turn, the text's probabilities and the evidence of prosody."""
        # What the text model has already learnt from the word times must not count twice.
        beyond_timing = self._text_reads_times
        shown = [with_context(turn, self._text.context_turns) for turn in turns]
        for turn, boundaries in zip(turns, self._text.segment(shown)):
            yield np.array(boundaries, float), self._networks.evidence(turn, beyond_timing)


def with_context(turn: TurnView, turns: int) -> TurnView:
    """The view for a wrapped part, which is to see no more earlier turns than it asks for."""
    extra = len(turn.context) - turns
    return replace(turn, context=turn.context[extra:]) if extra > 0 else turn
