"""List the inputs of a job, so that each can be read by itself and in any process."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from da_component import limits
from da_component.contracts.files import ClaimsSuffixes, Format, JoinsFiles, Loose
from da_component.contracts.registry import installed
from da_component.errors import InputError
from da_component.files.published import find_corpus
from da_component.files.recordings import (
    is_recording,
    list_recordings,
    recording_beside,
    recordings_named_in,
    recordings_of,
)
from da_component.files.source import ReadOptions, Source
from da_component.paths import MANIFEST, PathName, user_path

_NOT_TRANSCRIPTS = {
    f".{suffix}"
    for suffixes in (
        "bmp gif heic ico jpeg jpg png svg tif tiff webp htm html css js parquet pcm raw",
        "pitch pitchtier intensity intensitytier formant pointprocess praat pfs pfsx rttm",
        "bak conf db ini lnk lock m3u part tmp py pyc sh ipynb toml yaml yml",
    )
    for suffix in suffixes.split()
}
_HIDDEN = (".", "~$", "__MACOSX", "__pycache__")
_ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e|copying|changelog)(\.\w+)?", re.IGNORECASE)
_LAST_PART = re.compile(r"(?<=.)[-_. ][^-_. ]+$")
_MOST_SPEAKERS = 16


@dataclass(frozen=True)
class Input:
    """A file, several files of one dialog, a corpus's folder, or with no paths standard input."""

    name: str
    """Distinct within the job. It is the id of a dialog that has none."""
    paths: tuple[Path, ...] = ()
    recording: Path | None = None
    """The recording of the same name that lies beside it, or the file itself if it is one."""

    @property
    def is_recording(self) -> bool:
        return self.paths == (self.recording,)

    @property
    def label(self) -> str:
        """What to call it in a message."""
        return " and ".join(map(str, self.paths)) or "standard input"


def list_inputs(
    paths: PathName | Iterable[PathName], *, exclude: Iterable[PathName] = (), **options: Any
) -> list[Input]:
    """The inputs in the order given, and those of a folder in the order of their names.

    `exclude` names files and folders to pass over inside a folder, such as the job's own output.
    A path that cannot be read is listed all the same, and gives its error when it is read.
    """
    chosen = ReadOptions(**options)
    names = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    given = [user_path(name) for name in names if name != "-"]
    excluded = {os.path.realpath(name) for name in exclude}
    if chosen.metadata:
        excluded.add(os.path.realpath(chosen.metadata.path))
    files: dict[str, Path] = {}
    for path in given:
        walked = os.path.isdir(path) and not find_corpus(path) and list(_walk(path, excluded))  # noqa: PTH112
        for file in walked or [path]:
            files.setdefault(_absolute(file), file)
    root = _common_folder(given)
    inputs = [Input("stdin")] if "-" in names else []
    groups = dict(_gathered(list(files.values()), chosen))
    transcribed, listing = _transcribed(groups), cache(list_recordings)
    for path, members in groups.items():
        if path in transcribed:
            continue
        name = _absolute(path).removeprefix(root).strip(os.sep).replace(os.sep, "/")
        # A name that is not valid Unicode could not be written to any output.
        name = (name or path.name).encode(errors="backslashreplace").decode()
        recording = path if is_recording(path) else recording_beside(path, listing)
        inputs.append(Input(name, members, recording))
    return inputs


def without_named_recordings(inputs: list[Input]) -> list[Input]:
    """Leave out each recording that a dialog of another input has as its `audio`."""
    if not any(input.is_recording for input in inputs):
        return inputs
    named = {name for input in inputs for path in input.paths for name in recordings_named_in(path)}
    return [i for i in inputs if not (i.is_recording and os.path.realpath(i.paths[0]) in named)]


@cache
def formats() -> dict[str, Format]:
    """The installed formats, with the loose ones last."""
    found = installed().working("format")
    return dict(sorted(found, key=lambda entry: isinstance(entry[1], Loose) and entry[1].loose))


@contextmanager
def opened(paths: Iterable[Path], *arguments: Any) -> Iterator[list[Source]]:
    with ExitStack() as stack:
        yield [Source(stack.enter_context(path.open("rb")), path, *arguments) for path in paths]


def _absolute(path: Path) -> str:
    return os.path.abspath(path)  # noqa: PTH100  (Links keep the names that the user knows.)


def _common_folder(paths: list[Path]) -> str:
    folders = [_absolute(path if os.path.isdir(path) else path.parent) for path in paths]  # noqa: PTH112
    try:
        return os.path.commonpath(folders)
    except ValueError:  # No paths, or on different drives.
        return ""


def _walk(folder: Path, excluded: set[str], above: tuple[str, ...] = ()) -> Iterator[Path]:
    real = os.path.realpath(folder)
    if real in above or (above and (real in excluded or _is_model(folder))):
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        yield folder
        return
    claimed = {
        s for each in formats().values() if isinstance(each, ClaimsSuffixes) for s in each.suffixes
    }
    passed_over = _NOT_TRANSCRIPTS - claimed
    for entry in entries:
        path = folder / entry.name
        if entry.name.startswith(_HIDDEN) or _ABOUT_THE_FOLDER.fullmatch(entry.name):
            continue
        if os.path.isdir(entry):  # noqa: PTH112
            if len(above) < limits.NESTING:
                yield from _walk(path, excluded, (*above, real))
            else:
                yield path
        elif (
            (entry.is_symlink() or entry.is_file())
            and path.suffix.lower() not in passed_over
            and f"{real}{os.sep}{entry.name}" not in excluded
        ):
            yield path


def _is_model(folder: Path) -> bool:
    manifest = folder / MANIFEST
    with suppress(OSError):
        if manifest.is_file() and manifest.stat().st_size < limits.WHOLE_FILE_BYTES:
            content = manifest.read_bytes()
            return all(key in content for key in (b'"format_version"', b'"plugins"', b'"labels"'))
    return False


def _gathered(files: list[Path], options: ReadOptions) -> Iterator[tuple[Path, tuple[Path, ...]]]:
    """Each input's files, under the name that they share."""
    joiner_of = _joiners()
    alike: dict[Path, list[Path]] = {}
    for file in files:
        if file.suffix.lower() in joiner_of and _LAST_PART.search(file.stem):
            shared = file.with_name(_LAST_PART.sub("", file.stem) + file.suffix)
            alike.setdefault(shared, []).append(file)
    taken = set(files)
    groups = {
        file: (shared, tuple(members))
        for shared, members in alike.items()
        if 1 < len(members) <= _MOST_SPEAKERS
        and shared not in taken
        and _belong_together(joiner_of[shared.suffix.lower()], members, options)
        for file in members
    }
    yield from dict(groups.get(file, (file, (file,))) for file in files).items()


@cache
def _joiners() -> dict[str, JoinsFiles]:
    joiners = [format for format in formats().values() if isinstance(format, JoinsFiles)]
    return {suffix: format for format in joiners for suffix in format.suffixes}


def _belong_together(format: JoinsFiles, files: list[Path], options: ReadOptions) -> bool:
    try:
        with opened(files, options) as sources:
            return format.belong_together(sources)
    except (InputError, OSError, UnicodeError):
        return False  # Reading the file by itself will name the fault.


def _transcribed(groups: dict[Path, tuple[Path, ...]]) -> set[Path]:
    """The recordings that have a transcript among the files."""
    if not (recordings := list(filter(is_recording, groups))):
        return set()
    file_of = {
        name: name if name in members else members[0]
        for shared, members in groups.items()
        for name in (shared, *members)
        if not is_recording(name)
    }
    return recordings_of(file_of, recordings, lambda name: _is_transcript(file_of[name]))


def _is_transcript(file: Path) -> bool:
    """A call's details, which a telephone system saves beside its recording, are not."""
    with suppress(InputError, OSError, UnicodeError), opened([file]) as (source,):
        return bool(source.head) and any(each.recognises(source) for each in formats().values())
    return False
