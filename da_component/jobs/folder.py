"""A folder with a result file for each input, in which an interrupted job goes on."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from da_component.errors import InputError
from da_component.files.inputs import Input
from da_component.files.journal import Entry, Journal, source_digests
from da_component.files.output import check_not_input, check_replaceable, result_file
from da_component.jobs.plan import Piece
from da_component.jobs.work import Work

_DRAFT = re.compile(r"\.(.+)\.[0-9a-f]{8}\.part")


class ResultFolder:
    def __init__(
        self, path: Path, work: Work, inputs: list[Input], job: Entry, force: bool = False
    ) -> None:
        self.path = path
        self.skipped: set[str] = set()
        """The files that an earlier run finished."""
        self.skipped_bytes = 0
        self._force = force
        self._suffix = next(iter(work.writer.suffixes), ".txt")
        self._journal = Journal()
        self._journal.load(self._journal.real_path(path))
        self._planned: dict[str, Entry] = {}
        model = work.model and (work.model.id, work.model.pipeline.settings, work.model.settings)
        self._recipe = repr((model, sorted(work.options.items()), work.keep_units, work.explain))
        self._origins = {input: self._origin(input, job) for input in inputs}
        self._check_names()

    def name(self, input: Input, part: int | None) -> str:
        stem = input.name.removesuffix(self._suffix)
        return f"{stem}{'' if part is None else f'.part-{part:05}'}{self._suffix}"

    def unfinished(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            name = self.name(piece.input, piece.part)
            if name not in self._planned:
                self._planned[name] = self._origins[piece.input]
                if self._is_finished(name):
                    self.skipped.add(name)
                elif not self._force:
                    check_replaceable(self.path / name, self._journal)
            if name in self.skipped:
                self.skipped_bytes += piece.size
            else:
                yield piece

    def open(self, name: str, is_complete: Callable[[], bool]) -> AbstractContextManager[BinaryIO]:
        entry = self._planned[name]
        return result_file(
            self.path / name,
            self._force,
            self._journal,
            lambda: entry if is_complete() else replace(entry, key=""),
        )

    def tidy(self) -> None:
        """Remove the parts of inputs that have shrunk, and the drafts of a killed run."""
        wholes = {entry.whole for entry in self._planned.values()}
        for path in self.path.rglob("*"):
            draft = _DRAFT.fullmatch(path.name)
            final = path.with_name(draft[1]) if draft else path
            if final.relative_to(self.path).as_posix() in self._planned:
                stale = bool(draft)
            elif (versions := self._journal.versions(path)) and versions[-1].whole in wholes:
                stale = bool(self._journal.untouched(path)) if versions[-1].digest else self._force
            else:
                stale = False
            if stale:
                path.unlink()

    def _is_finished(self, name: str) -> bool:
        """A file that the user has corrected stays as long as nothing else has changed."""
        path, planned = self.path / name, self._planned[name]
        if not (planned.key and path.exists() and (versions := self._journal.versions(path))):
            return False
        entry = self._journal.untouched(path) or versions[-1]
        if not entry.digest:
            return entry.key == planned.key and not self._force
        return (entry.key, *entry.sources.values()) == (planned.key, *planned.sources.values())

    def _check_names(self) -> None:
        """A result's name comes from its input's, which another input may have as well."""
        owners: dict[str, Input] = {}
        for input in self._origins:
            name = self.name(input, None)
            if (other := owners.setdefault(name, input)) is not input:
                raise InputError(
                    f"{other.label} and {input.label} would both give {name}; rename one."
                )
            self._journal.versions(self.path / name)
        check_not_input((self.path / name for name in owners), self._origins)
        planned = {entry.whole: entry.sources for entry in self._origins.values()}
        for *_, old in () if self._force else self._journal.entries.values():
            new = planned.get(old.whole)
            if not (new and old.sources and Path(old.file).exists()):
                continue
            # The same file with new content, or the same content in a new place.
            if new.keys() != old.sources.keys() and [*new.values()] != [*old.sources.values()]:
                raise InputError(
                    f"{old.file} is the result of {min(old.sources)}, not of {min(new)}; write "
                    "to another folder, or add --force to replace it."
                )

    def _origin(self, input: Input, job: Entry) -> Entry:
        whole = self._journal.real_path(self.path / self.name(input, None))
        key = self._key(input)
        return replace(job, whole=whole, key=key, folders=(), sources=source_digests([input]))

    def _key(self, input: Input) -> str:
        """Empty if there is no telling whether the input has changed."""
        if not input.paths or not all(path.is_file() for path in input.paths):
            return ""
        files = [path.stat() for path in (*input.paths, input.recording) if path]
        state = repr((self._recipe, [(file.st_size, file.st_mtime_ns) for file in files]))
        return hashlib.sha256(state.encode()).hexdigest()[:16]
