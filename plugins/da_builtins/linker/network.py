"""A network of one hidden layer. It has no biases, since its inputs include a constant."""

from collections.abc import Sequence
from struct import pack
from typing import NamedTuple

import numpy as np

from da_component.plugin import Floats

_ZERO = np.zeros((), np.float32)


class Network(NamedTuple):
    hidden: Floats
    output: Floats

    def logits(self, rows: Sequence[Sequence[float]] | Floats) -> list[list[float]]:
        # On so few numbers, packing them is several times quicker than `np.array`.
        width = len(self.hidden)
        packed = b"".join([pack(f"{width}f", *row) for row in rows])
        hidden = np.ndarray((len(rows), width), np.float32, packed).dot(self.hidden)
        logits: list[list[float]] = np.maximum(hidden, _ZERO).dot(self.output).tolist()
        return logits
