"""`da-component tag`"""

import dataclasses
import os
import re
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from da_component.cli.config import gather_settings
from da_component.cli.destination import Destination, runner
from da_component.cli.options import (
    EXISTING_FILE,
    gather_read_options,
    job_options,
    output_options,
    read_options,
    tagging_options,
)
from da_component.errors import InputError
from da_component.files.inputs import Input
from da_component.files.reading import read_input
from da_component.jobs.work import Work
from da_component.records.bare import bare_dialog
from da_component.records.dialog import Dialog, Turn
from da_component.tagging.model import load_model


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--text", "texts", multiple=True, help="A turn to tag. Repeat it for later turns.")
@output_options
@tagging_options
@click.option("--audio", type=EXISTING_FILE, help="The recording of the one dialog.")
@click.option("--keep-units", is_flag=True, help="Classify the units that the input already has.")
@click.option("--explain", is_flag=True, help="Give the classifier's reasons for each unit.")
@job_options
@read_options
def tag(
    paths: tuple[str, ...],
    texts: tuple[str, ...],
    audio: Path | None,
    jobs: int | None,
    ray: str | None,
    **options: Any,
) -> None:
    """Cut turns into units, and give each its act.

    A PATH is a transcript, a recording, a folder of them, a corpus, or - for standard input.

    \b
      da-component tag --text "Yes, Tuesday works. Where do we meet?"
      da-component tag calls/ -o report.html
    """
    if texts and (paths or audio):
        raise click.UsageError("--text stands alone; leave out the paths and --audio.")
    if not texts and not paths:
        if sys.stdin.isatty():
            raise click.UsageError("name a file or a folder to tag, or give --text.")
        paths = ("-",)
    if len(paths) == 1 and _is_sentence(paths[0]):
        raise InputError(f"{paths[0][:40]}: there is no such file; to tag words, give --text.")
    reading = gather_read_options(options)
    destination = Destination(options["output"], options["writer"], "people", options["force"])
    inputs = [Input("text")] if texts else destination.list_inputs(paths, reading)
    model = load_model(**gather_settings(options["config"], options))
    dialog = None
    if texts:
        dialog = Dialog(turns=[Turn(text) for text in texts])
        dialog = bare_dialog(dialog) if options["bare"] else dialog
    elif audio:
        dialog = _with_audio(inputs, audio, reading)
        inputs = [dataclasses.replace(inputs[0], recording=audio)]
    work = Work(model, destination.writer, reading, options["keep_units"], options["explain"])
    destination.write(work, runner(jobs, ray), inputs, dialog)


def _is_sentence(path: str) -> bool:
    return " " in path and not re.search(r"[/\\]|\.\w", path) and not os.path.lexists(path)


def _with_audio(inputs: list[Input], audio: Path, reading: dict[str, Any]) -> Dialog:
    dialogs = list(islice(read_input(inputs[0], **reading), 2))
    if len(inputs) > 1 or len(dialogs) > 1:
        raise InputError(
            "--audio is for one dialog, and there are several; put each recording beside its "
            "transcript under the same name, or give each dialog its `audio`."
        )
    return replace(dialogs[0], audio=str(audio.absolute()))
