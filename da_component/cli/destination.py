"""Where `tag`, `summarise` and `convert` write, and how they tell of it."""

import codecs
import io
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import click
from msgspec.structs import replace

from da_component.cli.console import counted, progress_bars, report_error, say
from da_component.cli.transcribing import transcribing
from da_component.contracts.files import ForTerminals, OneDialog
from da_component.errors import InputError
from da_component.files.derived import warn_of_repeats, without_derived
from da_component.files.inputs import Input, list_inputs, user_path, without_named_recordings
from da_component.files.journal import Entry, Journal, source_digests
from da_component.files.output import (
    check_not_input,
    check_replaceable,
    default_writer,
    load_writer,
    result_file,
    writer_for,
)
from da_component.jobs.folder import ResultFolder
from da_component.jobs.job import Job, Runner
from da_component.jobs.local import run_locally
from da_component.jobs.plan import Piece, cut_inputs, cut_singly, input_bytes
from da_component.jobs.work import Work
from da_component.records.dialog import Dialog
from da_component.records.terminal import printable


class Destination:
    """Standard output, a file or a folder."""

    def __init__(self, output: str | None, writer: str | None, audience: str, force: bool) -> None:
        self.path = None if output in (None, "-") else user_path(str(output))
        self.is_folder = bool(
            self.path and (str(output).endswith(("/", os.sep)) or self.path.is_dir())
        )
        if writer:
            self.writer = load_writer(writer)
        elif self.path and not self.is_folder:
            self.writer = writer_for(self.path)
        else:
            self.writer = default_writer("programs" if self.is_folder else audience)
        self.force = force
        self._journal = Journal()
        file = os.path.realpath(self.path) if self.path else ""
        self._job = Entry(file, "", command=click.get_current_context().command.name or "")

    def list_inputs(self, paths: Sequence[str], options: dict[str, Any]) -> list[Input]:
        """The inputs, less our own earlier results. It refuses an output that would harm one."""
        outputs = [self.path] if self.path else []
        if self.path and self.is_folder and self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file, not a folder; name another output.")
        named = {user_path(name) for name in paths if name != "-"}
        check_not_input(outputs, [Input("", tuple(named))])
        if metadata := options.get("metadata"):
            check_not_input(outputs, [Input("", (metadata.path,))])
        self._job.reading = repr(sorted(options.items())) if options else ""
        inputs = list_inputs(paths, exclude=outputs if self.is_folder else (), **options)
        inputs = without_derived(inputs, named, self._job, self._journal)
        check_not_input(outputs, inputs)
        warn_of_repeats(inputs, self._journal)
        return without_named_recordings(inputs)

    def write(
        self, work: Work, run: Runner, inputs: list[Input], dialog: Dialog | None = None
    ) -> None:
        """Do the job, on the inputs or else on their one `dialog`. Bad input gives status 1."""
        pieces: Iterable[Piece]
        if dialog is not None:
            pieces = [Piece(inputs[0], 0, dialogs=[dialog])]
        elif self.is_folder and isinstance(self.writer, OneDialog) and self.writer.one_dialog:
            pieces = cut_singly(inputs, work.options)
        else:
            pieces = cut_inputs(inputs, work.options)
        sizes = [input_bytes(input) for input in inputs]
        total = 0 if None in sizes else sum(filter(None, sizes))
        task = "Tagging" if work.model else "Converting"
        folder = None
        if self.path and self.is_folder:
            folder = ResultFolder(self.path, work, inputs, self._job, self.force)
        elif self.path and not self.force:
            check_replaceable(self.path, self._journal)
        # One file in and one file out: a result with dialogs missing would not be whole.
        strict = self.path and not folder and len(inputs) == 1
        with (
            progress_bars(bool(self.path) or not sys.stdout.isatty()) as progress,
            transcribing(inputs if dialog is None else [], work.options, progress),
        ):
            job = Job(
                work,
                run,
                on_error=_stop if strict else report_error,
                on_progress=lambda done: progress(
                    task, done + (folder.skipped_bytes if folder else 0), total
                ),
            )
            if folder:
                job.write_folder(pieces, folder)
            elif self.path:
                origin = partial(replace, self._job, sources=source_digests(inputs))
                job.write(pieces, partial(result_file, self.path, self.force, None, origin))
            else:
                job.write(pieces, self._standard_output)
        if self.path and job.dialogs:
            wrote = f"{counted(job.dialogs, 'dialog')} of {counted(job.turns, 'turn')}"
            say(f"Wrote {wrote} to {self.path}.")
        if folder and folder.skipped:
            say(f"Kept {counted(len(folder.skipped), 'file')} that an earlier run finished.")
        if job.errors:
            raise click.exceptions.Exit(1)

    @contextmanager
    def _standard_output(self) -> Iterator[Any]:
        if isinstance(sys.stdout.buffer, io.RawIOBase):
            # Under PYTHONUNBUFFERED a write may stop short, and nobody would notice.
            sys.stdout = open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)  # noqa: SIM115
        stream = sys.stdout.buffer
        safe = isinstance(self.writer, ForTerminals) and self.writer.for_terminals
        yield _Escaping(stream) if stream.isatty() and not safe else stream
        stream.flush()


def runner(jobs: int | None, ray: str | None) -> Runner:
    if ray is None:
        return partial(run_locally, jobs=jobs)
    from da_component.jobs.ray import run_on_ray

    return partial(run_on_ray, address=ray, jobs=jobs)


class _Escaping(io.RawIOBase):
    """A terminal, on which a file format's control characters are spelt out."""

    def __init__(self, terminal: Any) -> None:
        self._terminal = terminal
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._terminal.write(printable(self._decode(bytes(data)).replace("\r\n", "\n")).encode())
        return len(data)


def _stop(error: InputError) -> None:
    raise error
