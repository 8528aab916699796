"""Get ready for a job's recordings, and show its progress in audio time."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from threading import Event, Thread
from typing import Any

from da_component.cli.console import say
from da_component.contracts.files import Transcribes
from da_component.files.inputs import Input, formats
from da_component.files.source import ReadOptions

_SECONDS_BETWEEN_BARS = 1
_SECONDS_BETWEEN_LINES = 30
_MOST_UNDER_WAY = 256


@contextmanager
def transcribing(
    inputs: list[Input], options: Mapping[str, Any], progress: Callable[..., None]
) -> Iterator[None]:
    """The workers are other processes, so a thread watches what they have stored."""
    recordings = [input.paths[0] for input in inputs if input.is_recording]
    readers = [each for each in formats().values() if isinstance(each, Transcribes)]
    if not (recordings and readers):
        yield
        return
    reader, chosen, ended = readers[0], ReadOptions(**options), Event()
    reader.prepare(recordings, chosen)

    def watch() -> None:
        terminal, times = sys.stderr.isatty(), _audio_times(reader, recordings, chosen)
        while not ended.wait(_SECONDS_BETWEEN_BARS if terminal else _SECONDS_BETWEEN_LINES):
            done, total = next(times)
            detail = f"{timedelta(seconds=done)} of {timedelta(seconds=total)}"
            if terminal and not ended.is_set():
                progress("Transcribing", done, total, detail)
            elif done < total and not ended.is_set():
                say(f"Transcribed {detail}.")

    Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        ended.set()


def _audio_times(
    reader: Transcribes, recordings: list[Path], options: ReadOptions
) -> Iterator[tuple[int, int]]:
    """Each time that it is asked, the seconds that are done and the seconds in all."""
    seconds = {path: reader.seconds(path) for path in recordings}
    shares = {path: 0.0 for path in recordings if seconds[path]}
    while True:
        for path in [path for path, share in shares.items() if share < 1][:_MOST_UNDER_WAY]:
            shares[path] = reader.share_done(path, options)
        yield round(sum(seconds[p] * shares[p] for p in shares)), round(sum(seconds.values()))
