"""A folder with a result file for each input, and a journal by which a job goes on."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from da_component.errors import InputError
from da_component.files.inputs import Input
from da_component.files.output import check_not_input, check_replaceable, is_ours
from da_component.jobs.plan import Piece
from da_component.jobs.work import Work

_JOURNAL = ".da-component-journal"
_DRAFT = re.compile(r"\..+\.[0-9a-f]{8}\.part")


class _Entry(msgspec.Struct):
    file: str
    whole: str
    """The name that its input's result has when it is not in parts."""
    key: str
    """A digest of all that the result depends on. Empty if some dialogs are missing from it."""


class ResultFolder:
    def __init__(self, path: Path, work: Work, inputs: list[Input], force: bool = False) -> None:
        self.path = path
        self.skipped: set[str] = set()
        """The files that an earlier run finished."""
        self.skipped_bytes = 0
        self._force = force
        self._suffix = next(iter(work.writer.suffixes), ".txt")
        self._inputs = inputs
        self._entries = {entry.file: entry for entry in self._read_journal()}
        self._planned: dict[str, _Entry] = {}
        model = work.model and (work.model.id, work.model.pipeline.settings, work.model.settings)
        self._recipe = repr((model, sorted(work.options.items()), work.keep_units, work.explain))
        self._check_names()

    def name(self, input: Input, part: int | None) -> str:
        stem = input.name.removesuffix(self._suffix)
        return f"{stem}{'' if part is None else f'.part-{part:05}'}{self._suffix}"

    def unfinished(self, pieces: Iterable[Piece]) -> Iterator[Piece]:
        for piece in pieces:
            name = self.name(piece.input, piece.part)
            if name not in self._planned:
                entry = _Entry(name, self.name(piece.input, None), self._key(piece.input))
                self._planned[name] = entry
                if entry.key and self._entries.get(name) == entry and (self.path / name).exists():
                    self.skipped.add(name)
                elif not self._force:
                    check_replaceable(self.path / name)
            if name in self.skipped:
                self.skipped_bytes += piece.size
            else:
                yield piece

    def record(self, name: str, complete: bool) -> None:
        planned = self._planned[name]
        entry = planned if complete else _Entry(name, planned.whole, "")
        with (self.path / _JOURNAL).open("ab") as journal:
            # The line end comes first, in case an interrupted run left half a line.
            journal.write(b"\n" + msgspec.json.encode(entry))

    def tidy(self) -> None:
        """Remove the parts of inputs that have shrunk, and the drafts of a killed run."""
        wholes = {entry.whole for entry in self._planned.values()}
        for path in self.path.rglob("*"):
            entry = self._entries.get(path.relative_to(self.path).as_posix())
            stale = entry and entry.whole in wholes and entry.file not in self._planned
            if (stale and is_ours(path)) or self._is_our_draft(path):
                path.unlink()

    def _is_our_draft(self, path: Path) -> bool:
        if not _DRAFT.fullmatch(path.name):
            return False
        final = path.with_name(path.name[1:].rsplit(".", 2)[0])
        return final.relative_to(self.path).as_posix() in self._planned

    def _check_names(self) -> None:
        owners: dict[str, Input] = {}
        for input in self._inputs:
            name = self.name(input, None)
            if (other := owners.setdefault(name, input)) is not input:
                raise InputError(
                    f"{other.label} and {input.label} would both give {name}; rename one."
                )
        check_not_input((self.path / name for name in owners), self._inputs)

    def _key(self, input: Input) -> str:
        """Empty if there is no telling whether the input has changed."""
        if not input.paths or not all(path.is_file() for path in input.paths):
            return ""
        files = [path.stat() for path in (*input.paths, input.recording) if path]
        state = repr((self._recipe, [(file.st_size, file.st_mtime_ns) for file in files]))
        return hashlib.sha256(state.encode()).hexdigest()[:16]

    def _read_journal(self) -> Iterator[_Entry]:
        with suppress(FileNotFoundError), (self.path / _JOURNAL).open("rb") as journal:
            for line in journal:
                with suppress(msgspec.DecodeError, UnicodeError):
                    yield msgspec.json.decode(line, type=_Entry)
