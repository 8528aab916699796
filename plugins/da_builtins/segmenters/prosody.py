"""The `prosody` segmenter: an MLP on timing, pitch and energy."""

from collections.abc import Sequence

import numpy as np

from da_builtins.prosody.evidence import BoundaryNetworks, Options
from da_builtins.prosody.fusion import Fusion
from da_builtins.prosody.network import probability
from da_builtins.prosody.speaker import CONTEXT_TURNS
from da_component.plugin import Floats, InputError, PartFiles, Segmenter, TrainingJob, TurnView


class ProsodySegmenter:
    context_turns = CONTEXT_TURNS
    reads_times = True

    def __init__(self, files: PartFiles) -> None:
        self._networks = BoundaryNetworks(files)

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        from da_builtins.prosody.boundary_training import train_boundary_networks

        if "timing" not in train_boundary_networks(job, job.options(Options)):
            raise InputError(
                "prosody learns from turns that have word times and several units, and the "
                "corpus has none; give its turns `words` with times, or choose a text segmenter."
            )

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        results, priors = [], self._networks.priors
        for turn in turns:
            # Of a gap without times only the prior is known.
            odds = np.full(len(turn.words), priors["timing"])
            for network, words, balanced, _ in self._networks.evidence(turn):
                odds[words] = balanced + priors[network]
            if turn.silence is None:
                odds[-1] = np.inf
            results.append(probability(odds))
        return results

    def fuse(self, other: Segmenter) -> Fusion:
        return Fusion(self._networks, other, {})

    def describe(self) -> list[str]:
        return [f"networks: {', '.join(self._networks.priors)}"]
