"""Decode any recording with PyAV, into a nameless file, so that memory doesn't grow with it."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from threading import Lock
from typing import IO, Any
from weakref import finalize

import numpy as np
from numpy.typing import NDArray

from da_component.plugin import InputError, limits, needs_extra

RATE = 16000
_FULL_SCALE = 2**15
_MOST_LOST_SECONDS = 2
_MOST_BAD_PACKETS = 100
# Telephone systems save these without a header, and FFmpeg would take them for 44.1 kHz.
_HEADERLESS = {".ul": "mulaw", ".ulaw": "mulaw", ".al": "alaw", ".alaw": "alaw"}


@dataclass(eq=False)
class Sound:
    """A recording at `RATE`, in 16 bits."""

    spool: IO[bytes]
    channels: int = 0
    length: int = 0
    """In samples."""
    flaws: list[str] = field(default_factory=list)
    """A sentence on each part of the file that is not in it."""
    _lock: Lock = field(default_factory=Lock)

    def read(self, first: int, stop: int) -> NDArray[np.int16]:
        """Samples by channels."""
        with self._lock:
            self.spool.seek(2 * self.channels * first)
            data = self.spool.read(2 * self.channels * max(0, stop - first))
        return np.frombuffer(data, np.int16).reshape(-1, self.channels)

    def channel(self, number: int, first: int, stop: int) -> NDArray[np.float32]:
        """With 1 for full scale."""
        return self.read(first, stop)[:, number] * np.float32(1 / _FULL_SCALE)


def stated_seconds(path: Path) -> float:
    with _opened(path) as container:
        return float(container.duration or 0) / 1e6


def decode(path: Path) -> Sound:
    sound = Sound(tempfile.TemporaryFile())  # noqa: SIM115
    finalize(sound, sound.spool.close)
    with _opened(path) as container:
        if len(container.streams.audio) > 1:
            sound.flaws.append("it has several sound tracks, and only the first was used")
        stream = container.streams.audio[0]
        # An MP3's length may be a guess from its first frames.
        if stream.duration and container.format.name != "mp3":
            _check_length(float(stream.duration * stream.time_base))
        for frame in _resampled(_frames(container, sound.flaws)):
            sound.channels = frame.layout.nb_channels
            sound.length += frame.samples
            sound.spool.write(memoryview(frame.planes[0])[: 2 * sound.channels * frame.samples])
            _check_length(sound.length / RATE)
    if not sound.length:
        raise InputError("it has no samples; leave it out, or record it again.")
    return sound


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with needs_extra("speech", "decoding it"):
        import av
    raw = _HEADERLESS.get(path.suffix.lower())
    # A playlist under a recording's name must not make us open other files or addresses.
    options = {"protocol_whitelist": "none", **({"sample_rate": "8000"} if raw else {})}
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", raw, container_options=options, metadata_errors="ignore") as opened,
        ):
            if not opened.streams.audio:
                raise InputError("it has no sound; leave it out, or export it with its sound.")
            yield opened
    except av.FFmpegError as error:
        raise _damaged(error.strerror) from None


def _frames(container: Any, flaws: list[str]) -> Iterator[Any]:
    """Silence stands in for a few bad packets, so that later words keep their times."""
    import av

    seconds, lost, bad_packets, last = 0.0, 0.0, 0, None
    for packet in container.demux(container.streams.audio[0]):
        if packet.is_corrupt and not any("breaks off" in flaw for flaw in flaws):
            flaws.append(f"it breaks off at {timedelta(seconds=round(seconds))}")
        try:
            frames = packet.decode()
        except av.FFmpegError:
            frames = [_silence_like(last)] if last else []
            lost, bad_packets = lost + sum(map(_seconds, frames)), bad_packets + 1
            if lost > _MOST_LOST_SECONDS or bad_packets > _MOST_BAD_PACKETS:
                raise _damaged(f"bad data up to {timedelta(seconds=round(seconds))}") from None
        for last in frames:
            seconds += _seconds(last)
            yield last


def _resampled(frames: Iterator[Any]) -> Iterator[Any]:
    """Files that were joined end to end may change their rate or channels on the way."""
    import av

    resampler, layout, kind = None, None, None
    for frame in frames:
        if kind != (kind := (frame.format.name, frame.layout.name, frame.rate)):
            yield from resampler.resample(None) if resampler else ()
            layout = layout or frame.layout
            resampler = av.AudioResampler("s16", layout, RATE, frame_size=RATE)
        frame.pts = None
        yield from resampler.resample(frame) if resampler else ()
    yield from resampler.resample(None) if resampler else ()


def _silence_like(frame: Any) -> Any:
    silence = type(frame)(frame.format.name, frame.layout, frame.samples)
    silence.rate, silence.time_base = frame.rate, frame.time_base
    for plane in silence.planes:
        plane.update(bytes(plane.buffer_size))
    return silence


def _seconds(frame: Any) -> float:
    return float(frame.samples / frame.rate)


def _check_length(seconds: float) -> None:
    if seconds > limits.AUDIO_SECONDS:
        raise InputError(
            f"it lasts over {limits.AUDIO_SECONDS / 3600:g} hours, the limit; cut it into parts."
        )


def _damaged(cause: object) -> InputError:
    return InputError(f"it is damaged, or no recording ({cause}); copy or export it again.")
