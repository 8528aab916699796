"""From audio to acts: speed beside Praat's own analysis, and the memory that an hour takes.

The recording is the French sample, which is nearly all speech, as WAV. A sentence is a turn.
"""

import os
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np
import parselmouth
import soundfile

from benchmarks import timing
from da_component import Dialog, DialogActTracker, Model, Turn, Word, load_model
from recipes.prosody.french import recording

_HOUR, _STUDIO_RATE = 3600, 48_000


def turn_of(words: list[Word]) -> Turn:
    return Turn(" ".join(word.text for word in words), "speaker", words=words)


def report_speed(name: str, model: Model, dialog: Dialog, seconds: float, praat: float) -> None:
    def live() -> None:
        tracker = DialogActTracker(model)
        for turn in dialog.turns:
            tracker.track(turn.text, "c", turn.speaker, words=turn.words, audio=dialog.audio)

    for way, work in (("batch", lambda: list(model.tag([dialog]))), ("live", live)):
        taken = timing.seconds(work, 3)
        print(
            f"{name}, {way}: {seconds / taken:.0f}x real time, {taken / praat:.2f} of Praat's time"
        )


def peak_megabytes(name: str, dialog: Dialog) -> float:
    list(load_model(name, fuse_with="acoustic").tag([dialog]))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def write_hour(path: Path, samples: np.ndarray, rate: int, words: list[Word]) -> Dialog:
    """The worst case: studio stereo, and one turn for all of it."""
    seconds = len(samples) / rate
    offsets = np.arange(0, _HOUR, seconds).tolist()
    stereo = np.repeat(np.column_stack([samples, samples / 9]), _STUDIO_RATE // rate, axis=0)
    with soundfile.SoundFile(path, "w", _STUDIO_RATE, 2) as file:
        for _ in offsets:
            file.write(stereo)
    repeated = [Word(w.text, w.start + at, w.end + at) for at in offsets for w in words]
    return Dialog(audio=str(path), turns=[turn_of(repeated)])


@click.command(help=__doc__)
@click.option("--model", "name", default="en-general")
def main(name: str) -> None:
    # Praat would use every core.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    french = recording()
    stereo, rate = soundfile.read(french.audio, dtype="float32")
    samples, words = stereo[:, 0].copy(), french.turns[0].words
    sound, seconds = parselmouth.Sound(samples, rate), len(samples) / rate
    praat = timing.seconds(lambda: (sound.to_pitch(), sound.to_intensity()), 3)
    print(f"Praat's pitch and intensity: {seconds / praat:.0f}x real time")
    stops = np.cumsum([len(unit.text.split()) for unit in french.turns[0].units]).tolist()
    turns = [turn_of(words[first:stop]) for first, stop in zip([0, *stops], stops)]
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(path := Path(folder, "talk.wav"), samples, rate)
        dialog = Dialog(audio=str(path), turns=turns)
        report_speed(name, load_model(name), dialog, seconds, praat)
        fused = load_model(name, fuse_with="acoustic")
        report_speed(f"{name} with acoustic", fused, dialog, seconds, praat)
        hour = write_hour(Path(folder, "hour.wav"), samples, rate, words)
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            print(f"an hour: {pool.submit(peak_megabytes, name, hour).result():.0f} MB at most")


if __name__ == "__main__":
    main()
