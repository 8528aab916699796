"""`da-component summarise`"""

from dataclasses import dataclass, replace
from typing import Any

import click

from da_component.cli.config import gather_settings
from da_component.cli.destination import Destination, runner
from da_component.cli.options import (
    force_option,
    gather_read_options,
    job_options,
    read_options,
    tagging_options,
)
from da_component.contracts.files import ForTerminals, WriteRequest, WritesSummaries
from da_component.contracts.registry import installed
from da_component.errors import InputError
from da_component.jobs.work import Work
from da_component.tagging.model import load_model


@dataclass
class _SummaryWriter:
    """Makes a job write the summary of its dialogs in their place."""

    writer: WritesSummaries
    by: tuple[str, ...]

    def __post_init__(self) -> None:
        self.suffixes = self.writer.suffixes
        self.for_terminals = isinstance(self.writer, ForTerminals) and self.writer.for_terminals

    def write(self, request: WriteRequest) -> None:
        self.writer.write_summary(replace(request, by=self.by))


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "-o", "--output", metavar="FILE", help="A workbook (.xlsx), a page (.html), .csv or .jsonl."
)
@click.option(
    "-f", "--format", "writer", metavar="FORMAT", help="table, xlsx, html, csv, jsonl or parquet."
)
@force_option
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Group by role, speaker, dialog or a column of your own. Repeatable.",
)
@click.option("--retag", is_flag=True, help="Replace the cuts and acts that the input has.")
@tagging_options
@job_options
@read_options
def summarise(paths: tuple[str, ...], by: tuple[str, ...], retag: bool, **options: Any) -> None:
    """Say who talked, what went unanswered and what was promised.

    A PATH is a transcript, a recording, or a folder of them. Acts that it has already are kept.

    \b
      da-component summarise calls/ -o calls.xlsx
      da-component summarise calls.csv --by role --by team
    """
    reading = gather_read_options(options)
    destination = Destination(options["output"], options["writer"], "people", options["force"])
    if destination.is_folder:
        raise InputError(f"{destination.path}: a summary is one file; name it, as in calls.xlsx.")
    if not isinstance(destination.writer, WritesSummaries):
        able = (n for n, each in installed().working("writer") if isinstance(each, WritesSummaries))
        raise InputError(f"that format holds no summary; choose one of {', '.join(able)}.")
    destination.writer = _SummaryWriter(destination.writer, by)
    inputs = destination.list_inputs(paths, reading)
    model = load_model(**gather_settings(options["config"], options))
    work = Work(model, destination.writer, reading, keep_acts=not retag)
    destination.write(work, runner(options["jobs"], options["ray"]), inputs)
