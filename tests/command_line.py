"""Run the command line as a user does: in this process for speed, or in one of its own."""

import os
import pty
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from click.testing import CliRunner

from da_component.cli import main
from da_component.records.jsonl import encode_dialog

PROGRAM = [sys.executable, "-m", "da_component"]


def run(line, input=None, status=0):
    result = CliRunner().invoke(main, shlex.split(line), input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@contextmanager
def started(line, **options):
    """In a session of its own, so that it and its workers can be signalled together."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    # A suite that runs as a background job inherits an ignored SIGINT, and would pass it on.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*PROGRAM, *shlex.split(line)], **{**pipes, **options}) as process:
        try:
            yield process
        finally:
            process.kill()


def on_terminal(line):
    """All that a terminal is sent."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "COLUMNS": "80"}
    with started(line, stdout=theirs, stderr=theirs, env=environment):
        os.close(theirs)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(ours, 2**16):
                shown += chunk
    os.close(ours)
    return shown.decode()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def write_jsonl(name, dialogs):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(encode_dialog(dialog) + b"\n" for dialog in dialogs))
    return path


def files_in(folder):
    return {path.name: path.read_bytes() for path in sorted(Path(folder).glob("[!.]*"))}
