"""A segmenter that learns how often a unit ends after a word with each last character."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from da_component.plugin import Floats, PartFiles, TrainingJob, TurnView


class EndingSegmenter:
    context_turns = 0

    def __init__(self, files: PartFiles) -> None:
        self.rates = files.read_json("rates.json", dict[str, float])

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        words = Counter(word[-1] for turn in job.train for word in turn.words)
        ends = Counter(turn.words[stop - 1][-1] for turn in job.train for _, stop in turn.spans)
        job.files.write_json("rates.json", {last: ends[last] / words[last] for last in ends})

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        return [np.array([self.rates.get(word[-1], 0.0) for word in turn.words]) for turn in turns]
