"""A network of one hidden layer. It has no biases, since its inputs include a constant."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from da_component.plugin import Floats


class Network(NamedTuple):
    hidden: Floats
    output: Floats

    def logits(self, rows: Sequence[Sequence[float]] | Floats) -> list[list[float]]:
        logits: list[list[float]] = (
            np.maximum(np.array(rows, float).dot(self.hidden), 0.0).dot(self.output).tolist()
        )
        return logits
