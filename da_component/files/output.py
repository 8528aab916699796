"""Result files: they appear whole or not at all, and replace only our own untouched results."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from da_component.atomic import atomic_file
from da_component.contracts.files import DefaultWriter, Writer
from da_component.contracts.registry import installed
from da_component.errors import InputError, PluginError
from da_component.files.inputs import Input
from da_component.files.journal import Entry, Journal, file_digest


def load_writer(name: str) -> Writer:
    writer: Writer = installed().load("writer", name)()
    return writer


def default_writer(audience: str) -> Writer:
    for _, writer in installed().working("writer"):
        if isinstance(writer, DefaultWriter) and writer.default_for == audience:
            return writer  # type: ignore[return-value]
    raise PluginError("no installed writer is the default; name one with --format.")


def writer_for(path: Path) -> Writer:
    """The writer that the ending of a file's name chooses."""
    known: list[str] = []
    for name, writer in installed().working("writer"):
        if path.name.lower().endswith(tuple(map(str.lower, writer.suffixes))):
            return load_writer(name)
        known += writer.suffixes
    raise InputError(
        f"{path}: the name gives no format; end it in one of {', '.join(known)}, or add --format."
    )


def check_not_input(outputs: Iterable[Path], inputs: Iterable[Input]) -> None:
    """Refuse an output that is an input, under whatever name."""
    if not (existing := {_identity(path): path for path in outputs if os.path.exists(path)}):  # noqa: PTH110
        return
    for input in inputs:
        for path in (*input.paths, input.recording):
            if path and os.path.exists(path) and (same := existing.get(_identity(path))):  # noqa: PTH110
                raise InputError(f"{same} is an input too; name another output.")


def check_replaceable(path: Path, journal: Journal | None = None) -> None:
    if path.is_file() and path.stat().st_size and not (journal or Journal()).untouched(path):
        raise InputError(
            f"{path} exists, and has been changed since da-component wrote it, or is not in its "
            "journal; name another output, or add --force to replace it."
        )


@contextmanager
def result_file(
    path: Path,
    force: bool = False,
    journal: Journal | None = None,
    origin: Callable[[], Entry] = lambda: Entry("", ""),
) -> Iterator[BinaryIO]:
    """A stream that becomes the file at `path`, and is entered in the journal with its `origin`."""
    if path.exists() and not path.is_file():
        # A device or a named pipe is written to, not replaced.
        with path.open("wb") as stream:
            yield stream
        return
    journal = journal or Journal()
    file = journal.real_path(path)
    try:
        with atomic_file(path) as stream:
            yield stream
            stream.flush()
            if not force:
                check_replaceable(path, journal)  # Someone may have saved it during a long job.
            # Entered before it is in place: after a kill, either version is known to be ours.
            entry, digest = origin(), file_digest(Path(stream.name))
            whole = entry.whole or file
            journal.add(replace(entry, file=file, whole=whole, digest=digest, time=time.time()))
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(".part"):
            error.filename = str(path)
        raise


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
