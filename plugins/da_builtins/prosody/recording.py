"""Read stretches of a recording, from a file or an array, without ever holding a whole file."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from da_builtins.speech.sound import RATE, decode
from da_component.plugin import Audio, Floats, InputError, limits, located, needs_extra

_LOWEST_RATE = 4000
# Seeking in a compressed file is slow or inexact, so that is decoded once, as a whole.
_SEEKABLE = ("PCM", "FLOAT", "DOUBLE", "ULAW", "ALAW")


@dataclass(frozen=True)
class Recording:
    name: str
    rate: float
    length: int
    """In samples."""
    channels: int
    fetch: Callable[[int, int], NDArray[Any]]

    def __post_init__(self) -> None:
        if not _LOWEST_RATE <= self.rate < np.inf:
            raise InputError(
                f"{self.name} has a rate of {self.rate:g}; give it in hertz, such as 16000."
            )
        if not self.length * self.channels:
            raise InputError(f"{self.name} has no samples; leave it out, or record it again.")
        if self.seconds > limits.AUDIO_SECONDS:
            raise InputError(
                f"{self.name} lasts {self.seconds / 3600:.1f} hours and the limit is "
                f"{limits.AUDIO_SECONDS / 3600:g}; cut it into parts."
            )

    @property
    def seconds(self) -> float:
        return self.length / self.rate

    def read(self, first: int, stop: int) -> Floats:
        """Samples by channels, with 1 for full scale."""
        raw = self.fetch(first, stop)
        samples = raw.astype(np.float32)
        if raw.dtype.kind != "f":
            # Unsigned samples lie around the middle of their range.
            samples = samples / 2 ** (8 * raw.dtype.itemsize - 1) - (raw.dtype.kind == "u")
        if not np.isfinite(samples).all():
            raise InputError(f"{self.name} has samples that are not numbers; export it again.")
        return samples


def open_recording(audio: Audio) -> Recording:
    if not isinstance(audio, str | os.PathLike):
        return _from_array(audio)
    path = Path(audio).absolute()
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{audio}: {error.strerror}; check the path of the audio.") from None
    except ValueError:
        raise InputError(f"{str(audio)!r} is no file's name; check the audio's path.") from None
    return _from_file(path, (status.st_mtime_ns, status.st_size))


def _from_array(audio: Any) -> Recording:
    if not (isinstance(audio, tuple | list) and len(audio) == 2 and isinstance(audio[1], Real)):
        raise InputError("audio is a path, or a pair of an array of samples and their rate.")
    try:
        samples = np.asarray(audio[0])
    except ValueError:
        samples = np.empty(0, object)
    if samples.dtype.kind not in "fiu" or samples.ndim not in (1, 2):
        raise InputError("the audio's samples must be numbers, in one or two dimensions.")
    if samples.dtype.kind != "f" and samples.dtype.itemsize == 8:
        # A list of Python's integers ends up so. At that full scale, speech would be silence.
        raise InputError(
            "the audio's samples are 64-bit integers, whose full scale is unknown; "
            "give an array of the recording's own type, such as numpy.int16."
        )
    if samples.ndim == 1:
        samples = samples[:, None]
    elif samples.shape[0] < samples.shape[1]:
        samples = samples.T
    length, channels = samples.shape
    return Recording("the audio", float(audio[1]), length, channels, lambda a, b: samples[a:b])


# A file stays open while a batch holds one of its turns, or while it is among the latest used.
_in_use: "WeakValueDictionary[object, Recording]" = WeakValueDictionary()


@lru_cache(maxsize=2)
def _from_file(path: Path, version: object) -> Recording:
    if (recording := _in_use.get((path, version))) is None:
        recording = _in_use[path, version] = _open_file(path)
    return recording


def _open_file(path: Path) -> Recording:
    with needs_extra("audio", "Reading a recording"):
        import soundfile

    def fetch(first: int, stop: int) -> Floats:
        try:
            samples: Floats = soundfile.read(path, stop - first, first, None, "float32", True, 0)[0]
        except soundfile.LibsndfileError as error:
            raise InputError(f"{path}: {error.error_string} Export it again.") from None
        return samples

    with suppress(soundfile.LibsndfileError), soundfile.SoundFile(path) as file:
        if file.subtype.startswith(_SEEKABLE):
            return Recording(str(path), file.samplerate, file.frames, file.channels, fetch)
    with located(str(path)):
        sound = decode(path)
    return Recording(str(path), RATE, sound.length, sound.channels, sound.read)
