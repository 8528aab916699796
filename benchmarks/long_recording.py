"""The peak memory of tagging three hours of audio, made by repeating a short recording.

    python -m benchmarks.long_recording RECORDING MODEL_FOLDER [HOURS]

Every step runs on all of it, except that Whisper hears only the first clip, and a stand-in gives
words for the others. Whisper's memory is that of one clip, and it stays loaded.
"""

import os
import resource
import sys
import tempfile
from pathlib import Path

import soundfile

from da_component.cli import main
from da_component.contracts.registry import installed
from da_component.plugin import Clip, Plugin, Recognition, Word, hookimpl, load_recogniser

REAL_CLIPS = 1


class FirstClips:
    def __init__(self, model: str | None) -> None:
        self.whisper, self.clips = load_recogniser("faster-whisper", model), 0

    def recognise(self, clip: Clip) -> Recognition:
        self.clips += 1
        if self.clips <= REAL_CLIPS:
            return self.whisper.recognise(clip)
        thirds = range(3 * len(clip.samples) // 16000)
        words = [Word("word" if n % 9 else "word.", n / 3, (n + 1) / 3) for n in thirds]
        return Recognition(words, "en")


class Hooks:
    @hookimpl
    def register_recognisers(self) -> list[Plugin]:
        return [Plugin("first-clips", FirstClips)]


def measure(recording: str, model: str, hours: str = "3") -> None:
    installed().add(Hooks(), __name__)
    samples, rate = soundfile.read(recording, dtype="int16", always_2d=True)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["DA_COMPONENT_CACHE"] = folder
        long = Path(folder, "long.wav")
        with soundfile.SoundFile(long, "w", rate, samples.shape[1]) as file:
            while file.frames < float(hours) * 3600 * rate:
                file.write(samples)
        options = ["--recogniser", "first-clips", "--recogniser-model", model]
        main(["tag", str(long), "-o", f"{folder}/long.html", *options], standalone_mode=False)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    print(f"peak {usage.ru_maxrss / 2**20:.2f} GB, {sum(usage[:2]):.0f} s of processor time")


if __name__ == "__main__":
    measure(*sys.argv[1:])
