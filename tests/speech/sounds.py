"""Calls that espeak-ng speaks, and files of them in any codec."""

import io
import shutil
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest

av = pytest.importorskip("av")
faster_whisper = pytest.importorskip("faster_whisper")

RATE = 16000
VOICES = ("en-us+m3", "en-us+f4")
SHORT_CALL = ("Good morning. How can I help you today?", "I have lost my credit card.")
CALL = (
    *SHORT_CALL,
    "I am sorry to hear that. When did you last use it?",
    "It was on Monday, at the station, when I bought a ticket.",
    "Thank you very much. I will send you a new one this week.",
    "That would be very good. Please send it to my office in the city.",
)


@cache
def spoken(text, voice=VOICES[0]):
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    command = ["espeak-ng", "--stdout", "-v", voice, "-s", "150", text]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    return faster_whisper.decode_audio(io.BytesIO(wav)) * 0.7


def call(lines=CALL, pause=0.7):
    """Samples by channels, with the speakers taking turns on a channel each."""
    turns = [
        np.outer(np.pad(spoken(line, VOICES[n % 2]), (round(pause * RATE), 0)), np.eye(2)[n % 2])
        for n, line in enumerate(lines)
    ]
    sound = np.vstack(turns)
    return sound + np.random.default_rng(0).normal(0, 3e-4, sound.shape)


def save(name, sound, codec=None, rate=RATE, format=None, video=False):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    layout = "mono" if sound.ndim == 1 else "stereo"
    samples = (np.clip(sound, -1, 1) * 32767).astype(np.int16).reshape(1, -1)
    with av.open(str(path), "w", format) as file:
        if video:
            pictures = file.add_stream("mpeg4", 1, width=16, height=16)
        stream = file.add_stream(codec or file.default_audio_codec, rate, layout=layout)
        if video:
            file.mux(pictures.encode(av.VideoFrame(16, 16, "yuv420p")) + pictures.encode())
        frame = av.AudioFrame.from_ndarray(samples, "s16", layout)
        frame.rate, frame.pts = RATE, 0
        file.mux(stream.encode(frame) + stream.encode())
    return path
