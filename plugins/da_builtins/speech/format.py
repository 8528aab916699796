"""The format of recordings. Every job asks it about every file, so it imports the rest late."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from da_component.plugin import (
    Dialog,
    DialogActError,
    InputError,
    MissingExtraError,
    ReadOptions,
    Source,
    is_recording,
)


class Recordings:
    def recognises(self, source: Source) -> bool:
        return source.path is not None and is_recording(source.path)

    def read(self, source: Source) -> Iterator[Dialog]:
        from da_builtins.speech.transcription import transcribe

        if source.path is None or not source.path.is_file():
            raise InputError("a recording cannot be read from a pipe; save it as a file.")
        try:
            yield transcribe(source.path, source.options)
        except MissingExtraError as error:  # The job's transcripts can be read all the same.
            raise InputError(str(error)) from None

    def prepare(self, recordings: Sequence[Path], options: ReadOptions) -> None:
        from da_builtins.speech.transcription import chosen_recogniser

        if any(self.seconds(path) and self.share_done(path, options) < 1 for path in recordings):
            with suppress(MissingExtraError):  # Each recording will be named.
                chosen_recogniser(options)

    def seconds(self, recording: Path) -> float:
        from da_builtins.speech.sound import stated_seconds

        with suppress(DialogActError, OSError):
            return stated_seconds(recording) if recording.is_file() else 0
        return 0

    def share_done(self, recording: Path, options: ReadOptions) -> float:
        from da_builtins.speech.cache import TranscriptCache

        with suppress(OSError):
            return TranscriptCache(recording, options).share_done()
        return 0
