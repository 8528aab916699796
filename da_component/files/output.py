"""Result files: they appear whole or not at all, and replace only our own untouched results."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from da_component.atomic import atomic_file
from da_component.contracts.files import DefaultWriter, Writer
from da_component.contracts.registry import installed
from da_component.errors import InputError, PluginError
from da_component.files.inputs import Input

_SECOND_NS = 10**9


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


def is_ours(path: Path) -> bool:
    """Whether `result_file` wrote this file, and nothing has changed it since."""
    status = path.stat()
    return status.st_mtime_ns == _stamp(status.st_mtime_ns // _SECOND_NS, status.st_size)


def check_not_input(outputs: Iterable[Path], inputs: Iterable[Input]) -> None:
    """Refuse an output that is an input, under whatever name."""
    if not (existing := {_identity(path): path for path in outputs if os.path.exists(path)}):  # noqa: PTH110
        return
    for input in inputs:
        for path in (*input.paths, input.recording):
            if path and os.path.exists(path) and (same := existing.get(_identity(path))):  # noqa: PTH110
                raise InputError(f"{same} is an input too; name another output.")


def check_replaceable(path: Path) -> None:
    if path.is_file() and path.stat().st_size and not is_ours(path):
        raise InputError(
            f"{path} exists, and da-component did not write it or it has been changed since; "
            "name another output, or add --force to replace it."
        )


@contextmanager
def result_file(path: Path, force: bool = False) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():
        # A device or a named pipe is written to, not replaced.
        with path.open("wb") as stream:
            yield stream
        return
    if not force:
        check_replaceable(path)
    try:
        with atomic_file(path) as stream:
            yield stream
            stream.flush()
            status = os.fstat(stream.fileno())
            stamp = _stamp(status.st_mtime_ns // _SECOND_NS, status.st_size)
            os.utime(stream.name, ns=(status.st_atime_ns, stamp))
            if not force:
                check_replaceable(path)  # Someone may have saved it during a long job.
    except OSError as error:
        if error.filename is None or str(error.filename).endswith(".part"):
            error.filename = str(path)
        raise


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino


def _stamp(seconds: int, size: int) -> int:
    """A time of modification whose microseconds are a checksum, so that any edit undoes it.

    A look at the content could not tell our CSV from one whose acts the user has corrected.
    """
    microseconds = 1 + zlib.crc32(b"%d %d" % (seconds, size)) % 999_999
    return seconds * _SECOND_NS + microseconds * 1000
