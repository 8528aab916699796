"""The journal beside each result: what the result was made from, and a digest of its content."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from da_component.atomic import atomic_file
from da_component.files.inputs import Input

_NAME = ".da-component-journal"
_STREAM = "-"
_SLACK_BYTES = 2**16


class Entry(msgspec.Struct, omit_defaults=True):
    """One version of a result. Its paths are real ones here, and relative in the journal."""

    file: str
    whole: str
    """The name that the result has when it is not in parts."""
    key: str = ""
    """A digest of the model, the options and the inputs' times, if a job may keep the result."""
    digest: str = ""
    """Empty in a journal of release 1.0."""
    time: float = 0.0
    command: str = ""
    reading: str = ""
    """The options with which the sources were read."""
    folders: tuple[str, ...] = ()
    """The folders that the command named."""
    sources: dict[str, str] = {}
    """Each input file, with its digest. A corpus's folder has its own path for one."""

    def with_paths(self, change: Callable[[str], str]) -> "Entry":
        return replace(
            self,
            file=change(self.file),
            whole=change(self.whole),
            folders=tuple(map(change, self.folders)),
            sources={k if k == _STREAM else change(k): v for k, v in self.sources.items()},
        )


class Journal:
    """The journals of any folders, each read when it is first needed."""

    def __init__(self) -> None:
        self.entries: dict[str, list[Entry]] = {}
        """The versions of each file, oldest first."""
        self.real_path = cache(os.path.realpath)
        self._loaded: set[str] = set()
        self._compacted: set[str] = set()

    def load(self, folder: str) -> None:
        if folder not in self._loaded:
            self._loaded.add(folder)
            for entry, _ in _read(Path(folder, _NAME)):
                entry = entry.with_paths(lambda path: os.path.normpath(os.path.join(folder, path)))  # noqa: PTH118
                self.entries.setdefault(entry.file, []).append(entry)

    def versions(self, path: Path) -> list[Entry]:
        file = self.real_path(path)
        self.load(os.path.dirname(file))  # noqa: PTH120
        return self.entries.get(file, [])

    def untouched(self, path: Path) -> Entry | None:
        """The file's entry, if we wrote it and its content is still what we wrote."""
        if not (versions := self.versions(path)) or not (digest := file_digest(path)):
            return None
        return next((entry for entry in reversed(versions) if entry.digest == digest), None)

    def add(self, entry: Entry) -> None:
        path = Path(entry.file).with_name(_NAME)
        line = json.dumps(msgspec.to_builtins(entry.with_paths(partial(_relative, path.parent))))
        # In a shared folder the journal may be someone else's. The result is good without it.
        with suppress(PermissionError):
            if path.is_symlink():
                return
            if str(path) not in self._compacted:
                self._compacted.add(str(path))
                _compact(path)
            with path.open("ab") as journal:
                # The line end comes first, in case an interrupted run left half a line.
                journal.write(f"\n{line}".encode())


def file_digest(path: Path) -> str:
    """Empty for anything but a file that can be read."""
    digest = hashlib.sha256()
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                while block := stream.read(2**16):
                    digest.update(block)
            return digest.hexdigest()[:32]
    return ""


def source_digests(inputs: Iterable[Input]) -> dict[str, str]:
    sources: dict[str, str] = {}
    for input in inputs:
        if not input.paths or any(map(_is_stream, input.paths)):
            sources[_STREAM] = ""
            continue
        for path in input.paths:
            real = os.path.realpath(path)
            sources[real] = real if os.path.isdir(path) else file_digest(path)  # noqa: PTH112
    return sources


def _is_stream(path: Path) -> bool:
    return os.path.exists(path) and not path.is_file() and not path.is_dir()  # noqa: PTH110


def _relative(folder: Path, path: str) -> str:
    """So that a journal holds for a copy of its folder."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # On another drive.
        return path


def _read(path: Path) -> Iterable[tuple[Entry, bytes]]:
    with suppress(OSError):
        for line in path.read_bytes().splitlines() if path.is_file() else ():
            # Unlike msgspec, json takes the name of a file that is not valid Unicode.
            with suppress(ValueError, msgspec.ValidationError):
                yield msgspec.convert(json.loads(line), Entry), line


def _compact(path: Path) -> None:
    """Drop the entries of replaced results once they are most of the journal."""
    if path.is_file() and (size := path.stat().st_size) > _SLACK_BYTES:
        newest = b"\n".join({entry.file: line for entry, line in _read(path)}.values())
        if 0 < 2 * len(newest) < size:
            with atomic_file(path) as draft, path.open("rb") as journal:
                journal.seek(size)  # Another job may have added to it meanwhile.
                draft.write(newest + journal.read())
