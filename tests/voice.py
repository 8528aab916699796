"""Synthetic speech of known pitch, energy and timing."""

import numpy as np

from da_component import Turn, Word
from da_component.plugin import TurnView

RATE = 16000


def voice(sounds, seconds=None, rate=RATE, noise=1e-4):
    """Each sound is (start, end, hertz or a pair to glide between, amplitude)."""
    seconds = seconds or max(end for _, end, *_ in sounds) + 0.2
    samples = np.random.default_rng(0).normal(0, noise, round(seconds * rate))
    for start, end, hertz, amplitude in sounds:
        span = slice(round(start * rate), round(end * rate))
        count = span.stop - span.start
        phase = 2 * np.pi * np.cumsum(np.geomspace(*np.broadcast_to(hertz, 2), count)) / rate
        tone = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 6))
        samples[span] += amplitude * tone
    return samples


def timed_view(spans, audio=None, text="la", **details):
    words = [Word(text, *span) for span in spans]
    return TurnView.of(Turn(" ".join([text] * len(words)), words=words, **details), audio)
