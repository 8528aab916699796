"""Resemblyzer's voice encoder, which maps speech to a vector that is alike for one voice.

Only the weights are taken from its package. Importing that fails with setuptools 82 and later.
"""

from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.typing import NDArray

from da_builtins.speech.sound import RATE
from da_component.plugin import Floats, MissingExtraError

# What it was trained on: 40 mel bands of power, 25 ms wide and 10 ms apart, at -30 dBFS.
_BANDS, _WINDOW, _HOP, _LEVEL = 40, 400, 160, 10 ** (-30 / 20)
_SHORTEST = 160 * _HOP
_WIDTH, _LAYERS = 256, 3
_BATCH = 64


def embed(phrases: Iterable[NDArray[np.float32]]) -> Floats:
    """A vector of length 1 for each. It is quickest if their lengths are in order."""
    network, rest, vectors = _network(), iter(phrases), []
    with torch.inference_mode():
        while batch := [_spectrogram(samples) for samples in islice(rest, _BATCH)]:
            states, _ = network["lstm"](torch.nn.utils.rnn.pad_sequence(batch))
            last = states[[len(each) - 1 for each in batch], range(len(batch))]
            vectors.append(torch.nn.functional.normalize(network["linear"](last).relu()))
    return np.asarray(torch.cat(vectors).numpy())


def _spectrogram(samples: NDArray[np.float32]) -> torch.Tensor:
    # A short phrase is repeated up to the length that it was trained on.
    signal = torch.from_numpy(np.resize(samples - samples.mean(), max(len(samples), _SHORTEST)))
    signal = signal * _LEVEL / (signal.square().mean().sqrt() + 1e-6)
    window = torch.hann_window(_WINDOW)
    spectra = torch.stft(
        signal, _WINDOW, _HOP, window=window, pad_mode="constant", return_complex=True
    )
    return (_mel_filters() @ spectra.abs().square()).T


@cache
def _mel_filters() -> torch.Tensor:
    return torch.from_numpy(FeatureExtractor.get_mel_filters(RATE, _WINDOW, _BANDS)).float()


@cache
def _network() -> torch.nn.ModuleDict:
    if not (package := find_spec("resemblyzer")) or not package.origin:
        raise MissingExtraError("that needs resemblyzer: pip install --no-deps resemblyzer")
    weights = Path(package.origin).with_name("pretrained.pt")
    state = torch.load(weights, map_location="cpu", weights_only=True)["model_state"]
    network = torch.nn.ModuleDict(
        {"lstm": torch.nn.LSTM(_BANDS, _WIDTH, _LAYERS), "linear": torch.nn.Linear(_WIDTH, _WIDTH)}
    )
    network.load_state_dict({name: state[name] for name in network.state_dict()})
    return network.eval()
