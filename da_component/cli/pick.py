"""`da-component pick`"""

from pathlib import Path
from typing import Any

import click

from da_component.cli.config import gather_settings
from da_component.cli.console import counted, progress_bars, say
from da_component.cli.options import (
    force_option,
    gather_read_options,
    read_options,
    tagging_options,
)
from da_component.contracts.files import WriteRequest
from da_component.contracts.reports import WritesReports
from da_component.errors import InputError
from da_component.files.inputs import list_inputs
from da_component.files.output import check_not_input, check_replaceable, result_file, writer_for
from da_component.files.reading import read_dialogs
from da_component.tagging.model import load_model
from da_component.training import picking


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A sheet (.csv or .xlsx) or a page (.html) to fill in.",
)
@click.option("-n", "--count", type=click.IntRange(1), default=50, help="[default: 50]")
@click.option(
    "--labelled", multiple=True, metavar="FILE", help="Pass over what is labelled here. Repeatable."
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="[default: 0]")
@force_option
@tagging_options
@read_options
def pick(
    paths: tuple[str, ...], output: Path, count: int, labelled: tuple[str, ...], **options: Any
) -> None:
    """Choose the units whose labels would teach a model most.

    Fill in their acts, and give the file to `train` beside those that you have.
    """
    reading, writer = gather_read_options(options), writer_for(output)
    check_not_input([output], list_inputs([*paths, *labelled], **reading))
    if not options["force"]:
        check_replaceable(output)
    model = load_model(**gather_settings(options["config"], options))
    done = list(read_dialogs(labelled, default_split="train")) if labelled else []
    with progress_bars() as progress:
        dialogs = read_dialogs(paths, default_split="train", **reading)
        chosen = picking.pick(dialogs, model, count, labelled=done, progress=progress)
    if not chosen:
        raise InputError(f"{', '.join(paths)}: no unit is left to label; name more dialogs.")
    is_page = isinstance(writer, WritesReports)
    shown = chosen if is_page else list(map(picking.as_sheet, chosen))
    with result_file(output, options["force"]) as stream:
        writer.write(WriteRequest(shown, stream, model.labels))
    task = (
        "Correct or confirm each act, and save"
        if is_page
        else "Fill in `act` beside each suggestion"
    )
    say(f"Wrote {counted(len(chosen), 'unit')} to {output}. {task}; then add the file to `train`.")
