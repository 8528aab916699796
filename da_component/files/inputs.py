"""List the inputs of a job, so that each can be read by itself and in any process."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from da_component import limits
from da_component.contracts.files import ClaimsSuffixes, Format, JoinsFiles, Loose
from da_component.contracts.registry import installed
from da_component.errors import InputError
from da_component.files.published import find_corpus
from da_component.files.source import ReadOptions, Source
from da_component.paths import PathName, user_path

_RECORDINGS = (".wav", ".flac", ".aiff", ".aif", ".mp3")  # What Praat opens, best first.
_NOT_TRANSCRIPTS = frozenset(_RECORDINGS) | {
    f".{suffix}"
    for suffixes in (
        "aac amr au m4a ogg opus pcm raw sph wma avi m4v mkv mov mp4 mpeg mpg webm wmv",
        "bmp gif heic ico jpeg jpg png svg tif tiff webp htm html css js parquet",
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
    """The recording of the same name that lies beside it."""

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
    files: dict[str, Path] = {}
    for path in given:
        walked = os.path.isdir(path) and not find_corpus(path) and list(_walk(path, excluded))  # noqa: PTH112
        for file in walked or [path]:
            files.setdefault(_absolute(file), file)
    root = _common_folder(given)
    inputs = [Input("stdin")] if "-" in names else []
    for path, members in _gathered(list(files.values()), chosen):
        name = _absolute(path).removeprefix(root).strip(os.sep).replace(os.sep, "/")
        # A name that is not valid Unicode could not be written to any output.
        name = (name or path.name).encode(errors="backslashreplace").decode()
        inputs.append(Input(name, members, _recording_beside(path)))
    return inputs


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
    if real in above or (above and real in excluded):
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


def _recording_beside(transcript: Path) -> Path | None:
    """For `call.vtt`, `call.wav`; and for `call.mp3.words.json`, `call.mp3`."""
    stem = os.path.splitext(transcript)[0]  # noqa: PTH122
    names = [stem + suffix for suffix in _RECORDINGS]
    for suffix in _RECORDINGS:
        before, found, _ = transcript.name.rpartition(f"{suffix}.")
        if found:
            names.insert(0, str(transcript.with_name(before + suffix)))
    return next((Path(name) for name in names if os.path.isfile(name)), None)  # noqa: PTH113
