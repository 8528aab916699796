"""What the encoder is told of a word besides its letters: its timing, and where it stands."""

import math

import numpy as np

from da_component.plugin import Floats

FEATURES = 10
(
    _TIMED,
    _DURATION,
    _PAUSE_KNOWN,
    _LOG_PAUSE,
    _PAUSE,
    _OPEN_END,
    _LOG_SILENCE,
    _SILENCE,
    SAID_BY_OTHER,
    SAID_BY_SAME,
) = range(FEATURES)
_LONGEST_PAUSE = 3.0


def word_features(words: int, times: Floats | None, silence: float | None) -> Floats:
    """A row for each word. What is unknown is zero."""
    features = np.zeros((words, FEATURES), np.float32)
    if times is not None:
        durations = times[:, 1] - times[:, 0]
        pauses = np.minimum(np.maximum(times[1:, 0] - times[:-1, 1], 0), _LONGEST_PAUSE)
        features[:, _TIMED] = durations == durations
        features[:, _DURATION] = np.log(np.minimum(durations, _LONGEST_PAUSE) * 4 + 0.1)
        features[:-1, _PAUSE_KNOWN] = pauses == pauses
        features[:-1, _LOG_PAUSE] = np.log1p(pauses * 30) / 2
        features[:-1, _PAUSE] = pauses
        features[features != features] = 0
    if silence is not None:
        silence = min(silence, _LONGEST_PAUSE)
        features[-1, _OPEN_END : _SILENCE + 1] = 1, math.log1p(silence * 30) / 2, silence
    return features
