"""The segmenter that never cuts."""

from collections.abc import Sequence

import numpy as np

from da_component.plugin import Floats, PartFiles, TrainingJob, TurnView


class WholeTurn:
    context_turns = 0
    never_cuts = True

    def __init__(self, files: PartFiles) -> None:
        """There is nothing to load."""

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        """There is nothing to learn."""

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        return [np.append(np.zeros(len(turn.words) - 1), 1.0) for turn in turns]
