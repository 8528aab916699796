"""Cut a job into tasks of whole dialogs.

The cuts depend on the input alone, so one process, many and Ray all see the same batches, and
give the same bytes.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from da_component.errors import InputError
from da_component.files.inputs import Input
from da_component.files.reading import read_input, splittable_format
from da_component.files.source import Lines, rest_of_line
from da_component.records.dialog import Dialog

TASK_BYTES = 2**18
"""About a second's work."""
PART_BYTES = 2**24
"""In a folder of results, so much of a large input that can be split makes one file."""
_LARGE_BYTES = 2**24
_TURN_BYTES = 40


@dataclass(frozen=True)
class Piece:
    """An input, or some of its dialogs."""

    input: Input
    size: int
    """The bytes that it stands for."""
    part: int | None = None
    """Which of its input's result files it belongs to, if there are several."""
    dialogs: list[Dialog] | None = None
    """Present if they have been read already."""
    errors: list[str] = field(default_factory=list)
    lines: Lines | None = None

    def read(self, options: Mapping[str, Any]) -> tuple[list[Dialog], list[str]]:
        """Its good dialogs, and a sentence on each fault."""
        if self.dialogs is not None:
            return self.dialogs, list(self.errors)
        errors: list[InputError] = []
        dialogs = list(read_input(self.input, on_error=errors.append, lines=self.lines, **options))
        return dialogs, [str(error) for error in errors]


Task = list[Piece]


def input_bytes(input: Input) -> int | None:
    """None for a pipe, a corpus's folder or a missing file."""
    try:
        if input.paths and all(path.is_file() for path in input.paths):
            return sum(path.stat().st_size for path in input.paths)
    except OSError:
        pass  # Reading it will name the fault.
    return None


def cut_inputs(inputs: list[Input], options: Mapping[str, Any]) -> Iterator[Piece]:
    for input in inputs:
        size = input_bytes(input)
        if input.is_recording:
            yield Piece(input, size or 0)
        elif size and size > TASK_BYTES and (format := splittable_format(input, **options)):
            yield from _cut_lines(input, format, numbered=size > PART_BYTES)
        elif size is None or size > (_LARGE_BYTES if len(inputs) > 1 else TASK_BYTES):
            # It can only be read from its start, but many workers can tag what is read.
            yield from _cut_dialogs(input, options)
        else:
            yield Piece(input, size)


def cut_singly(inputs: list[Input], options: Mapping[str, Any]) -> Iterator[Piece]:
    """A part for each dialog, for a format whose file holds only one."""
    for input in inputs:
        if input.is_recording:
            yield Piece(input, input_bytes(input) or 0)
            continue
        dialogs, errors = Piece(input, 0).read(options)
        if errors:
            yield Piece(input, 0, None, [], errors)
        for number, dialog in enumerate(dialogs, 1):
            size = (input_bytes(input) or 0) // len(dialogs)
            yield Piece(input, size, number if len(dialogs) > 1 else None, [dialog])


def group_tasks(pieces: Iterable[Piece]) -> Iterator[Task]:
    """Small pieces share a task, so that the model works in large batches."""
    task: Task = []
    size = 0
    for piece in pieces:
        task.append(piece)
        size += piece.size
        if size >= TASK_BYTES or piece.input.is_recording:
            yield task
            task, size = [], 0
    if task:
        yield task


def _cut_lines(input: Input, format: str, numbered: bool) -> Iterator[Piece]:
    offset, line, dialog = 0, 1, 1
    with input.paths[0].open("rb") as stream:
        while block := stream.read(TASK_BYTES):
            *whole, last = block.split(b"\n")
            size, filled = len(block), bool(last.strip())
            for piece in rest_of_line(stream):
                size, filled = size + len(piece), filled or not piece.isspace()
            count = sum(1 for each in whole if each.strip())
            part = offset // PART_BYTES + 1 if numbered else None
            if count or filled:
                lines = Lines(format, offset, line, len(whole) + 1, dialog)
                yield Piece(input, size, part, lines=lines)
            offset += size
            line += len(whole) + 1
            dialog += count + filled


def _cut_dialogs(input: Input, options: Mapping[str, Any]) -> Iterator[Piece]:
    dialogs: list[Dialog] = []
    errors: list[str] = []
    size = 0
    for dialog in read_input(input, on_error=lambda error: errors.append(str(error)), **options):
        dialogs.append(dialog)
        size += _TURN_BYTES + sum(len(turn.text) + _TURN_BYTES for turn in dialog.turns)
        if size >= TASK_BYTES:
            yield Piece(input, size, None, dialogs, errors.copy())
            dialogs, size = [], 0
            errors.clear()
    if dialogs or errors:
        yield Piece(input, size, None, dialogs, errors)
