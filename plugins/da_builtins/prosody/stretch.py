"""One turn's own stretch of audio, as tracks of intensity and pitch.

Nothing outside the turn's words is read, so a live caller whose audio ends with the turn gets
the result of a batch that has the whole recording.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.recording import Recording, open_recording
from da_component.plugin import Audio, Floats, InputError, needs_extra

_FRAMES_A_SECOND = 100
_BLOCK_FRAMES = 3000
# A recogniser's last word may run a little past the end.
_OVERRUN_SECONDS = 2.0
# Praat's decibels, which count from 2e-5. Digital silence is given 0 dB.
_THRESHOLD_OF_HEARING = 4e-10
# With these weights three frames come close to the window of Praat's intensity.
_SMOOTHING = (0.2, 0.6, 0.2)
# Pitch needs no more than the low harmonics, and the telephone then sounds like the studio.
_PITCH_RATE = 4000
_PITCH_FLOOR, _PITCH_CEILING = 65.0, 500.0
_PITCH_PADDING_SECONDS = 0.04


class Stretch:
    def __init__(self, audio: Audio, times: Floats, channel: int | None) -> None:
        """`channel` None is the one that is loudest during the words."""
        self._recording = recording = open_recording(audio)
        start, end = float(np.nanmin(times)), float(np.nanmax(times))
        _check_fit(recording, start, end, channel)
        self._hop = round(recording.rate / _FRAMES_A_SECOND)
        self._first = round(start * recording.rate)
        stop = min(round(end * recording.rate), recording.length)
        self.frames = max(0, (stop - self._first) // self._hop)
        self.start, self.step = self._first / recording.rate, self._hop / recording.rate
        self._channel = 0
        self.intensity: Floats = np.empty(0)
        """Decibels in each frame."""
        if not self.frames:
            return
        power = np.hstack([self._power(block) for block in self._blocks()])
        if len(power) > 1:
            loudest = np.sqrt(power[:, self._spoken(times)]).sum(1).argmax()
            self._channel = int(loudest) if channel is None else channel
        smooth = np.convolve(power[self._channel], _SMOOTHING)[1:-1]
        self.intensity = 10 * np.log10(1 + smooth / _THRESHOLD_OF_HEARING)

    def frames_at(self, seconds: Floats) -> NDArray[np.intp]:
        """The nearest edge between frames. NaN gives 0."""
        edges = np.rint((seconds - self.start) / self.step)
        return np.asarray(np.fmin(np.fmax(edges, 0), self.frames), np.intp)

    @cached_property
    def pitch(self) -> Floats:
        """Hertz in each frame, or NaN where it is unvoiced."""
        tracks = [self._pitch(block[:, self._channel]) for block in self._blocks()]
        return np.concatenate([np.empty(0), *tracks])

    def _blocks(self) -> Iterator[Floats]:
        for first in range(0, self.frames, _BLOCK_FRAMES):
            edges = first, min(first + _BLOCK_FRAMES, self.frames)
            yield self._recording.read(*(self._first + edge * self._hop for edge in edges))

    def _power(self, block: Floats) -> Floats:
        frames = np.ascontiguousarray(block.T).reshape(block.shape[1], -1, self._hop)
        return np.asarray(frames.var(2), float)

    def _spoken(self, times: Floats) -> NDArray[np.bool_]:
        starts, ends = (np.bincount(e, minlength=self.frames + 1) for e in self.frames_at(times).T)
        return np.cumsum(starts - ends)[:-1] > 0

    def _pitch(self, samples: Floats) -> Floats:
        with needs_extra("audio", "Measuring pitch"):
            import parselmouth
        factor = int(self._recording.rate // _PITCH_RATE)
        rate = self._recording.rate / factor
        whole = samples[: len(samples) // factor * factor]
        thinned = whole.reshape(-1, factor) @ np.full(factor, 1 / factor)
        # Praat refuses a sound shorter than its window, and leaves out half a window at each end.
        padding = round(_PITCH_PADDING_SECONDS * rate)
        sound = parselmouth.Sound(np.pad(thinned - thinned.mean(), padding), rate, -padding / rate)
        track = sound.to_pitch(self.step, _PITCH_FLOOR, _PITCH_CEILING)
        skipped = round(0.5 - track.x1 / self.step)
        hertz = track.selected_array["frequency"][skipped : skipped + len(samples) // self._hop]
        # What lies over an octave from the voice's middle is nearly always a hiss or a creak.
        middle = np.median(hertz[hertz > 0]) if hertz.any() else np.inf
        return np.where((middle / 2 < hertz) & (hertz < middle * 2), hertz, np.nan)


def _check_fit(recording: Recording, start: float, end: float, channel: int | None) -> None:
    if recording.channels > 1 and channel is not None and not 0 <= channel < recording.channels:
        raise InputError(
            f"a turn is on channel {channel}, and {recording.name} has channels 0 to "
            f"{recording.channels - 1}."
        )
    if (
        end <= recording.seconds + _OVERRUN_SECONDS
        and start <= recording.seconds + _OVERRUN_SECONDS / 4
    ):
        return
    remedy = "word times must be on the clock of the audio that comes with them"
    if end / 1000 <= recording.seconds < end / 20 and start.is_integer() and end.is_integer():
        remedy = "the times seem to be milliseconds, so divide them by 1000"
    raise InputError(
        f"a word ends at {end:g} s, beyond the end of {recording.name} at "
        f"{recording.seconds:g} s; {remedy}."
    )
