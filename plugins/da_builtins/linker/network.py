"""A network of one hidden layer. It has no biases, since its inputs include a constant."""

from collections.abc import Sequence
from struct import Struct

import numpy as np

from da_component.plugin import Floats

_ZERO = np.zeros((), np.float32)


class Network:
    def __init__(self, hidden: Floats, output: Floats) -> None:
        self.hidden, self.output = hidden, output
        self._width = len(hidden)
        # On so few numbers, packing them is several times quicker than `np.array`.
        self._pack = Struct(f"{self._width}f").pack

    def __reduce__(self) -> tuple[type, tuple[Floats, Floats]]:
        return Network, (self.hidden, self.output)

    def arrays(self) -> dict[str, Floats]:
        return {"hidden": self.hidden, "output": self.output}

    def logits(self, row: Sequence[float]) -> list[float]:
        """The row may end with features that an older network has no weights for."""
        inputs = np.frombuffer(self._pack(*row[: self._width]), np.float32)
        logits: list[float] = np.maximum(inputs.dot(self.hidden), _ZERO).dot(self.output).tolist()
        return logits
