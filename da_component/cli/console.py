"""Messages and progress bars, which go to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Lock
from time import monotonic
from typing import Any

import click

from da_component.records.terminal import printable

_QUIET_SECONDS = 0.5


def say(message: str) -> None:
    click.echo(printable(message), file=sys.stderr)


def report_error(error: object) -> None:
    label = click.style("Error:", fg="red", bold=True)
    click.echo(f"{label} {printable(str(error))}", file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bars(wanted: bool = True) -> Iterator[Callable[..., None]]:
    """Bars for long work on a terminal. Short work never shows one, nor imports rich."""
    shown, start = wanted and sys.stderr.isatty(), monotonic()
    bars: Any = None
    tasks: dict[str, Any] = {}

    lock = Lock()

    def progress(task: str, done: int, total: int, detail: str = "") -> None:
        nonlocal bars
        if not shown or (done and monotonic() - start < _QUIET_SECONDS):
            return
        with lock:
            bars = bars or stack.enter_context(_bars())
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=total or None)
        description = f"{task} {detail}".strip()
        bars.update(tasks[task], completed=done, total=total or None, description=description)

    with ExitStack() as stack:
        yield progress


def _bars() -> Any:
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
    )
