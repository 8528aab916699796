"""Run a trained MLP."""

import numpy as np

from da_builtins.onnx_session import open_session
from da_component.plugin import Floats, PartFiles


class Network:
    def __init__(self, files: PartFiles, name: str) -> None:
        self._session = open_session(files, f"{name}.onnx")

    def __call__(self, features: Floats) -> Floats:
        """A row of logits for each row of features. With two classes, the second one's only."""
        feed = {"features": np.ascontiguousarray(features, np.float32)}
        return np.asarray(self._session.run(None, feed)[0], float)


def log_shares(logits: Floats) -> Floats:
    """Each class's log probability, from what a network gives."""
    if logits.shape[1] == 1:
        logits = np.hstack([np.zeros_like(logits), logits])
    return logits - np.logaddexp.reduce(logits, 1, keepdims=True)


def log_odds(probabilities: Floats) -> Floats:
    clipped = np.clip(np.asarray(probabilities, float), 1e-7, 1 - 1e-7)
    return np.asarray(np.log(clipped / (1 - clipped)))


def probability(odds: Floats) -> Floats:
    """The inverse of `log_odds`."""
    return np.exp(-np.logaddexp(0, -odds))
