"""Keep what was recognised, clip by clip, in a folder that only its owner can read."""

import hashlib
import os
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
import platformdirs

from da_component.plugin import ReadOptions, atomic_file

# Raise it when a recording would be cut into other clips.
_VERSION = 1


class Heard(msgspec.Struct):
    """What the recogniser made of one clip."""

    clip: tuple[int, int, int]
    """Its channel, and its first and last sample."""
    share: float
    """Its part of all the recording's speech."""
    language: str | None
    words: list[tuple[str, float, float]]


class Transcript(msgspec.Struct):
    clips: list[Heard]
    channels: list[int]
    """Those that differ from each other."""
    flaws: list[str]
    voices: dict[int, list[int]] = {}
    """Each word's speaker, by the number of speakers that was given, or 0."""


class TranscriptCache:
    """A recording is known by its content, so that it may be moved or renamed."""

    def __init__(self, recording: Path, options: ReadOptions) -> None:
        status = recording.stat()
        content = _digest(recording.absolute(), status.st_size, status.st_mtime_ns)
        root = os.environ.get("DA_COMPONENT_CACHE") or platformdirs.user_cache_dir("da-component")
        self._folder = Path(root).expanduser() / "transcripts" / content
        self._whole = self._folder / f"{_VERSION}-{_recipe(options)}.json"
        self._clips = self._whole.with_suffix(".clips")
        # With no wish stated, any transcript will do, and the latest is likely the best.
        named = options.recogniser or options.recogniser_model or options.spoken_language
        if not named and (finished := list(self._folder.glob(f"{_VERSION}-*.json"))):
            self._whole = max(finished, key=lambda path: path.stat().st_mtime_ns)

    def share_done(self) -> float:
        if self._whole.exists():
            return 1
        return min(0.999, sum(heard.share for heard in self.clips().values()))

    def transcript(self) -> Transcript | None:
        with suppress(FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            return msgspec.json.decode(self._whole.read_bytes(), type=Transcript)
        return None

    def clips(self) -> dict[tuple[int, int, int], Heard]:
        """Those of a run that was interrupted, or is under way."""
        clips = {}
        with suppress(FileNotFoundError, NotADirectoryError):
            for line in self._clips.read_bytes().splitlines():
                with suppress(msgspec.DecodeError):
                    heard = msgspec.json.decode(line, type=Heard)
                    clips[heard.clip] = heard
        return clips

    def add(self, heard: Heard) -> None:
        self._make_folder()
        with open(self._clips, "ab", opener=_private) as stream:
            # The line end comes first, in case an interrupted run left half a line.
            stream.write(b"\n" + msgspec.json.encode(heard))

    def save(self, transcript: Transcript) -> None:
        self._make_folder()
        with atomic_file(self._whole) as stream:
            Path(stream.name).chmod(0o600)
            stream.write(msgspec.json.encode(transcript))
        self._clips.unlink(missing_ok=True)

    def _make_folder(self) -> None:
        self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        self._folder.mkdir(0o700, exist_ok=True)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


@lru_cache(maxsize=4096)
def _digest(path: Path, *_version: int) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(2**20):
            digest.update(block)
    return digest.hexdigest()[:32]


def _recipe(options: ReadOptions) -> str:
    model: object = options.recogniser_model
    if (
        options.recogniser_model
        and (folder := Path(options.recogniser_model).expanduser()).is_dir()
    ):
        files = sorted(path for path in folder.iterdir() if path.is_file())
        model = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    recipe = repr((options.recogniser, model, options.spoken_language))
    return hashlib.sha256(recipe.encode()).hexdigest()[:16]
