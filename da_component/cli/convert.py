"""`da-component convert`"""

from functools import partial
from typing import Any

import click

from da_component.cli.destination import Destination
from da_component.cli.options import gather_read_options, output_options, read_options
from da_component.jobs.local import run_locally
from da_component.jobs.work import Work


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@output_options
@read_options
def convert(paths: tuple[str, ...], **options: Any) -> None:
    """Write transcripts or a corpus as dialog JSONL, or in another format.

    Nothing is tagged. The units and acts that the input has are kept.
    """
    reading = gather_read_options(options)
    destination = Destination(options["output"], options["writer"], "programs", options["force"])
    inputs = destination.list_inputs(paths, reading)
    work = Work(None, destination.writer, reading)
    destination.write(work, partial(run_locally, jobs=1), inputs)
