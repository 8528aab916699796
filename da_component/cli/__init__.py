"""The command line. Each command has a module, which is imported only when it is called."""

import errno
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

import click

from da_component.cli.console import report_error
from da_component.errors import DialogActError

_COMMANDS = ["tag", "summarise", "train", "pick", "evaluate", "convert", "plugins", "info"]
_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: "free some space, or write somewhere else",
    errno.EACCES: "check the permissions, or name another place",
    errno.EEXIST: "a folder is needed there, so name another place",
    errno.ENOTDIR: "a part of that path is a file, so name another place",
}
# onnxruntime has no class of error for this, only the words.
_NO_MEMORY = re.compile("bad_alloc|Failed to allocate memory")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        cmd_name = "summarise" if cmd_name == "summarize" else cmd_name
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _without_traceback(ctx):  # --help and --version write from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
            if getattr(sys, name) is None:  # A service may be started with it closed.
                setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
        if threading.current_thread() is threading.main_thread():
            # Leave by an exception, so that drafts are removed and workers stopped.
            earlier = signal.signal(signal.SIGTERM, _terminate)
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, earlier))
        with _without_traceback(ctx):
            super().invoke(ctx)
            sys.stdout.flush()


@contextmanager
def _without_traceback(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        click.echo("\nInterrupted.", err=True)
        ctx.exit(128 + signal.SIGINT)
    except BrokenPipeError:
        # What is still buffered must go somewhere, or Python complains as it ends.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        ctx.exit(1)
    except DialogActError as error:
        report_error(error)
        ctx.exit(1)
    except OSError as error:
        report_error(_sentence(error))
        ctx.exit(1)
    except Exception as error:
        if not isinstance(error, MemoryError) and not _NO_MEMORY.search(str(error)):
            raise
        report_error("the memory ran out; allow more, or split the longest turns and files.")
        ctx.exit(1)


def _sentence(error: OSError) -> str:
    try:
        sys.stdout.flush()
    except OSError:
        error.filename = "standard output"
        with suppress(OSError):
            sys.stdout.close()  # Or Python would try again as it ends, and print a traceback.
    place = f"{error.filename}: " if error.filename else ""
    remedy = _REMEDIES.get(error.errno, "mend that and run it again")
    return f"{place}{error.strerror or error}; {remedy}."


def _terminate(number: int, _frame: Any) -> None:
    sys.exit(128 + number)


@click.group(
    "da-component", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="da-component", message="da-component %(version)s")
def main() -> None:
    """Cut each turn of a conversation into dialog acts, and label them."""
