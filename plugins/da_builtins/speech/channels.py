"""Tell which channels hold different people, and when each holds only another's echo."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import binary_dilation, maximum_filter1d, uniform_filter1d

from da_builtins.speech.sound import RATE, Sound
from da_component.plugin import Floats

FRAME = 512
_BLOCK = 2048 * FRAME
_SYLLABLE_FRAMES = 7
_ECHO_FRAMES = 10
# In decibels:
_SPEECH_RANGE = 20
_LEAST_SWING = 20  # Two microphones that both hear a room differ by less from voice to voice.
_ABOVE_ECHO = 6
_QUIETER_THAN_SOURCE = 8
_TARGET_LEVEL, _MOST_GAIN = 70, 30


@dataclass(frozen=True)
class Track:
    """A channel that is worth transcribing."""

    sound: Sound
    channel: int
    gain: float
    own: NDArray[np.bool_]
    """False in each frame where it only echoes another channel."""

    def read(self, first: int, stop: int) -> NDArray[np.float32]:
        samples = self.sound.channel(self.channel, first, stop)
        own = np.repeat(self.own[first // FRAME : stop // FRAME + 1], FRAME)[first % FRAME :]
        return samples * own[: len(samples)] * np.float32(self.gain)


def distinct_tracks(sound: Sound) -> list[Track]:
    """Of channels that rise and fall together, only the loudest."""
    levels = _levels(sound)
    loud = np.percentile(levels, 99, axis=1)
    kept: list[int] = []
    for channel in np.argsort(-loud, kind="stable").tolist():
        if all(_differ(levels[[channel, other]], loud[[channel, other]]) for other in kept):
            kept.append(channel)
    gains = 10 ** (np.clip(_TARGET_LEVEL - loud, 0, _MOST_GAIN) / 20)
    return [Track(sound, c, gains[c], _own_frames(c, kept, levels, loud)) for c in sorted(kept)]


def _levels(sound: Sound) -> Floats:
    """Decibels over the least step of 16 bits, by channel and frame."""
    powers = []
    for first in range(0, sound.length, _BLOCK):
        block = sound.read(first, first + _BLOCK).T.astype(np.float32, order="C")
        block = np.pad(block, [(0, 0), (0, -block.shape[1] % FRAME)])
        powers.append(block.reshape(sound.channels, -1, FRAME).var(2))
    smooth = uniform_filter1d(np.hstack(powers).astype(float), _SYLLABLE_FRAMES)
    return np.asarray(10 * np.log10(1 + np.maximum(smooth, 0)))


def _differ(pair: Floats, loud: Floats) -> bool:
    """Whether the balance between two channels swings, for half a second or more each way."""
    balance = np.sort((pair[0] - pair[1])[(pair > loud[:, None] - _SPEECH_RANGE).any(0)])
    outliers = min(max(RATE // FRAME // 2, len(balance) // 200), len(balance) // 10)
    return bool(balance[-1 - outliers] - balance[outliers] > _LEAST_SWING)


def _own_frames(channel: int, kept: list[int], levels: Floats, loud: Floats) -> NDArray[np.bool_]:
    level, echo = levels[channel], np.zeros(levels.shape[1], bool)
    for other in set(kept) - {channel}:
        # Each level is taken against the channel's own speech, as the gains may differ widely.
        ceiling = loud[channel] - loud[other] - _QUIETER_THAN_SOURCE
        source = maximum_filter1d(levels[other], 2 * _ECHO_FRAMES + 1)
        leads = (levels[other] > loud[other] - _SPEECH_RANGE) & (
            level - source < max(ceiling, -_QUIETER_THAN_SOURCE)
        )
        if leads.any():
            leak = np.percentile((level - source)[leads], 75)
            echo |= level < source + min(leak + _ABOVE_ECHO, max(ceiling, -_QUIETER_THAN_SOURCE))
    return np.asarray(binary_dilation(~echo, iterations=_SYLLABLE_FRAMES // 2))
