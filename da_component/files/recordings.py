"""Tell which recordings belong to a transcript, and which are inputs of their own."""

import json
import mmap
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

# The lossless first, as the first that lies beside a transcript is taken.
RECORDINGS = tuple(
    f".{suffix}"
    for suffixes in (
        "wav flac aiff aif mp3 m4a ogg oga opus aac wma aifc au snd caf w64 rf64 sph voc wv ape",
        "ac3 eac3 m4b mka mp2 mpga weba spx amr awb 3ga gsm g722 g729 ul ulaw al alaw sln dss",
        "mp4 m4v mov mkv webm avi wmv asf flv ogv mpeg mpg mts m2ts mxf 3gp 3g2",
    )
    for suffix in suffixes.split()
)
_SUFFIXES = frozenset(RECORDINGS)
_AUDIO_KEY = re.compile(rb'"audio"\s*:\s*("(?:[^"\\\n]|\\.){1,4096}")')


def is_recording(path: Path) -> bool:
    return _suffix(path.name) in _SUFFIXES


def recordings_of(
    transcripts: Iterable[Path], recordings: list[Path], is_transcript: Callable[[Path], bool]
) -> set[Path]:
    """Those that are named like a transcript: `call.wav` for `call.vtt` or `call.en.vtt`."""
    by_stem: dict[tuple[Path, str], list[Path]] = {}
    for recording in recordings:
        for stem in (recording.stem, recording.name):
            by_stem.setdefault((recording.absolute().parent, stem.lower()), []).append(recording)
    taken: set[Path] = set()
    for transcript in transcripts if recordings else ():
        keys = [(transcript.absolute().parent, stem) for stem in _stems(transcript.name)]
        alike = next((by_stem[key] for key in keys if key in by_stem), [])
        if not taken.issuperset(alike) and is_transcript(transcript):
            taken.update(alike)
    return taken


def recordings_named_in(transcript: Path) -> Iterator[str]:
    """The real path of each dialog's `audio` in a file of dialog JSONL."""
    if transcript.suffix.lower() not in (".jsonl", ".ndjson", ".json") or not transcript.is_file():
        return
    with (
        suppress(OSError, ValueError),  # Reading it will name the fault.
        transcript.open("rb") as stream,
        mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content,
    ):
        for name in _AUDIO_KEY.findall(content):
            yield os.path.realpath(transcript.parent / json.loads(name))


def recording_beside(transcript: Path, listing: Callable[[Path], dict[str, Path]]) -> Path | None:
    """For `call.vtt`, `call.wav`; and for `call.mp3.words.json`, `call.mp3`."""
    if recordings := listing(transcript.parent):
        for stem in _stems(transcript.name):
            if found := recordings.get(stem):
                return found
    return None


def list_recordings(folder: Path) -> dict[str, Path]:
    """Each under its name, and the best of each stem under that, all in lower case."""
    try:
        names = [name for name in os.listdir(folder) if _suffix(name) in _SUFFIXES]  # noqa: PTH208
    except (OSError, ValueError):
        return {}
    names.sort(key=lambda name: (RECORDINGS.index(_suffix(name)), name), reverse=True)
    files = [folder / name for name in names if (folder / name).is_file()]
    return {key.lower(): file for file in files for key in (file.stem, file.name)}


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _stems(name: str) -> list[str]:
    """What is left of a name as its endings are taken off, one after another."""
    return [name[: dot.start()].lower() for dot in re.finditer(r"\.", name)][::-1]
