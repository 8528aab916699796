"""Find a track's speech and pack it into clips, so that the recogniser never hears silence.

Whisper makes words up where there are none, and takes as long for a second as for thirty.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from faster_whisper.vad import VadOptions, get_speech_timestamps
from numpy.typing import NDArray

from da_builtins.speech.channels import Track
from da_builtins.speech.sound import RATE
from da_component.plugin import Word

_CLIP = 29 * RATE
_BLOCK = 120 * RATE
_PADDING_SECONDS = 0.2
_DETECTION = VadOptions(
    min_speech_duration_ms=90,
    max_speech_duration_s=_CLIP / RATE,
    min_silence_duration_ms=400,
    speech_pad_ms=round(1000 * _PADDING_SECONDS),
)

Span = tuple[int, int]


@dataclass(frozen=True)
class PackedClip:
    track: Track
    spans: list[Span]
    """Where its pieces lie in the recording, in samples."""

    @property
    def key(self) -> tuple[int, int, int]:
        return self.track.channel, self.spans[0][0], self.spans[-1][1]

    @property
    def length(self) -> int:
        return sum(stop - first for first, stop in self.spans)

    def samples(self) -> NDArray[np.float32]:
        return np.concatenate([self.track.read(*span) for span in self.spans])

    def placed(self, words: Sequence[Word]) -> Iterator[tuple[str, float, float]]:
        """The words on the recording's clock, each within the piece that holds most of it."""
        spans = np.array(self.spans) / RATE
        ends = np.cumsum(spans[:, 1] - spans[:, 0])
        starts = ends - (spans[:, 1] - spans[:, 0])
        piece, end = 0, 0.0
        for word in words:
            start = end if word.start is None else word.start
            end = max(start, word.end or start)
            shared = np.minimum(end, ends - _PADDING_SECONDS) - np.maximum(
                start, starts + _PADDING_SECONDS
            )
            piece += int(shared[piece:].argmax())
            times = np.clip([start, end], starts[piece], ends[piece]) - starts[piece]
            first, last = (times + spans[piece, 0]).round(2).tolist()
            yield word.text, first, last


def packed_clips(track: Track) -> Iterator[PackedClip]:
    spans: list[Span] = []
    for first, stop in _speech(track):
        if spans and PackedClip(track, spans).length + stop - first > _CLIP:
            yield PackedClip(track, spans)
            spans = []
        spans.append((first, stop))
    if spans:
        yield PackedClip(track, spans)


def _speech(track: Track) -> Iterator[Span]:
    offset = 0
    while offset < track.sound.length:
        found = get_speech_timestamps(track.read(offset, offset + _BLOCK), _DETECTION)
        spans = [(offset + each["start"], offset + each["end"]) for each in found]
        offset += _BLOCK
        if offset < track.sound.length and spans and spans[-1][1] > offset - RATE:
            offset = spans.pop()[0]  # It may go on, so the next block begins with it.
        yield from spans
