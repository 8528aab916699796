"""Run an encoder's graph on windows of words."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from da_builtins.neural.features import FEATURES
from da_builtins.neural.lexicon import SLOTS, VOCABULARY, Lexicon
from da_builtins.neural.spec import ENCODER, Spec
from da_builtins.neural.windows import Window
from da_builtins.onnx_session import open_session
from da_component.plugin import Floats, PartFiles

Encoded = tuple[Floats, Floats]
"""For each word, the probability of a boundary after it, and its state."""

_BATCH_WORDS = 512
# A further call costs about as much as this many words of padding.
_MOST_PADDING = 24
_USUAL_LENGTHS = 64
_ROW_BYTES = 4 * SLOTS
_OUTPUTS = ["boundaries", "states"]


class Encoder(Protocol):
    def encode(self, windows: Sequence[Window]) -> list[Encoded]: ...


class RecurrentEncoder:
    def __init__(self, files: PartFiles) -> None:
        self._pack = Lexicon(files.read_json(VOCABULARY, list[str])).pack
        self._run = open_session(files, ENCODER).run

    def encode(self, windows: Sequence[Window]) -> list[Encoded]:
        if len(windows) == 1:
            return [self._encode_alone(windows[0])]
        order = sorted(range(len(windows)), key=lambda place: -len(windows[place].words))
        encoded: list[Encoded] = []
        for batch in _batches([windows[place] for place in order]):
            encoded += self._encode_batch(batch)
        return [encoded[rank] for rank in np.argsort(order).tolist()]

    def _encode_alone(self, window: Window) -> Encoded:
        """For a live turn, each call of numpy costs as much as a word's arithmetic."""
        words, features = window.words, window.features
        zeros, lengths = _fixed_inputs(len(words))
        inputs = {
            "rows": np.ndarray((1, len(words), SLOTS), "<i4", self._pack(words)),
            "features": zeros if features is None else features[None],
            "lengths": lengths,
        }
        boundaries, states = self._run(_OUTPUTS, inputs)
        return boundaries[0], states[0]

    def _encode_batch(self, windows: Sequence[Window]) -> list[Encoded]:
        """The first window is the longest."""
        lengths = [len(window.words) for window in windows]
        size = lengths[0] * _ROW_BYTES
        packed = b"".join([self._pack(window.words).ljust(size, b"\0") for window in windows])
        features = np.zeros((len(windows), lengths[0], FEATURES), np.float32)
        for row, window in enumerate(windows):
            if window.features is not None:
                features[row, : lengths[row]] = window.features
        inputs = {
            "rows": np.ndarray((len(windows), lengths[0], SLOTS), "<i4", packed),
            "features": features,
            "lengths": np.array(lengths, np.int32),
        }
        boundaries, states = self._run(_OUTPUTS, inputs)
        return [(boundaries[row, :n], states[row, :n]) for row, n in enumerate(lengths)]


class TransformerEncoder:
    """Its graph rounds on the scale of its whole input, so it takes one window a call."""

    def __init__(self, files: PartFiles, spec: Spec) -> None:
        from da_builtins.neural.pieces import TOKENIZER, Pieces

        self._inputs = Pieces(files.read_bytes(TOKENIZER).decode(), spec.unspaced).inputs
        self._run = open_session(files, ENCODER).run

    def encode(self, windows: Sequence[Window]) -> list[Encoded]:
        return [tuple(self._run(_OUTPUTS, self._inputs(window))) for window in windows]


@lru_cache(_USUAL_LENGTHS)
def _fixed_inputs(words: int) -> tuple[Floats, NDArray[np.int32]]:
    return np.zeros((1, words, FEATURES), np.float32), np.array([words], np.int32)


def _batches(longest_first: list[Window]) -> Iterator[list[Window]]:
    """Runs of windows of like length."""
    start = padding = 0
    for place, window in enumerate(longest_first):
        width = len(longest_first[start].words)
        padding += width - len(window.words)
        if place > start and (
            padding > _MOST_PADDING or (place + 1 - start) * width > _BATCH_WORDS
        ):
            yield longest_first[start:place]
            start, padding = place, 0
    if longest_first:
        yield longest_first[start:]
