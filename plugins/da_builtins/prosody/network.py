"""Run a trained MLP."""

import numpy as np
import onnxruntime

from da_component.plugin import Floats, PartFiles


class Network:
    def __init__(self, files: PartFiles, name: str) -> None:
        options = onnxruntime.SessionOptions()
        # It is too small to gain from threads.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            files.read_bytes(f"{name}.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, features: Floats) -> Floats:
        """A row of logits for each row of features. With two classes, the second one's only."""
        feed = {"features": np.ascontiguousarray(features, np.float32)}
        return np.asarray(self._session.run(None, feed)[0], float)


def log_odds(probabilities: Floats) -> Floats:
    clipped = np.clip(np.asarray(probabilities, float), 1e-7, 1 - 1e-7)
    return np.asarray(np.log(clipped / (1 - clipped)))


def probability(odds: Floats) -> Floats:
    """The inverse of `log_odds`."""
    return np.exp(-np.logaddexp(0, -odds))
