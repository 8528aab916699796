"""`da-component evaluate`"""

from pathlib import Path
from typing import Any

import click
import msgspec

from da_component.cli.config import gather_settings
from da_component.cli.console import progress_bars, say
from da_component.cli.options import (
    PROBABILITY,
    force_option,
    gather_read_options,
    json_option,
    read_options,
    tagging_options,
)
from da_component.cli.scores import print_agreement, print_report
from da_component.cli.tables import print_json
from da_component.contracts.registry import installed
from da_component.contracts.reports import ReportRequest, WritesReports
from da_component.errors import InputError, located
from da_component.evaluation import evaluate as evaluation
from da_component.evaluation.agreement import agreement
from da_component.evaluation.score_tables import score_summary, score_tables
from da_component.files.inputs import list_inputs
from da_component.files.output import check_not_input, check_replaceable, result_file
from da_component.files.reading import read_dialogs
from da_component.tagging.model import load_model

_SWEEP = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def _thresholds(context: click.Context, option: click.Parameter, text: str | None) -> list[float]:
    return [PROBABILITY(each, option, context) for each in text.split(",")] if text else []


def _page_writer(output: Path) -> WritesReports:
    suffixes: list[str] = []
    for _, writer in installed().working("writer"):
        if isinstance(writer, WritesReports):
            if output.suffix.lower() in writer.suffixes:
                return writer
            suffixes += writer.suffixes[:1]
    endings = " or ".join([*suffixes, ".json"])
    raise InputError(f"{output}: the name gives no format; end it in {endings}.")


def _compare_coders(
    corpus: tuple[str, ...],
    other: str | None,
    column: str | None,
    reading: dict[str, Any],
    as_json: bool,
) -> None:
    columns = reading.get("columns", {})
    theirs = reading | {"columns": columns | {"act": column}} if column else reading
    found = agreement(
        read_dialogs(corpus, default_split="test", **reading),
        read_dialogs(other or corpus, default_split="test", **theirs),
    )
    if as_json:
        print_json(found)
    else:
        own = columns.get("act", "act") if column else ", ".join(corpus)
        print_agreement(found, own, column or other or "")


@click.command()
@click.argument("corpus", nargs=-1, required=True)
@json_option
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a page (.html), with a sweep and the errors in context, or .json.",
)
@force_option
@click.option("--sweep", is_flag=True, help="Also measure at the thresholds 0.1, 0.2, ... 0.9.")
@click.option("--thresholds", metavar="T,T,...", callback=_thresholds, help="Sweep these instead.")
@click.option("--against", metavar="FILE", help="Compare with a second coder's file, not a model.")
@click.option("--against-column", metavar="HEADER", help="The column of a second coder's labels.")
@tagging_options
@read_options
def evaluate(
    corpus: tuple[str, ...], output: Path | None, force: bool, as_json: bool, **options: Any
) -> None:
    """Measure a model on labelled dialogs, beside the baselines; or two coders' agreement.

    CORPUS is a file, a folder, or a published corpus, of which the test split is taken.
    """
    reading = gather_read_options(options)
    if options["against"] or options["against_column"]:
        if output or options["model"] or options["sweep"] or options["thresholds"]:
            raise click.UsageError("two coders are compared without a model, a sweep or -o.")
        _compare_coders(corpus, options["against"], options["against_column"], reading, as_json)
        return
    page = _page_writer(output) if output and output.suffix.lower() != ".json" else None
    if output:
        check_not_input([output], list_inputs(corpus, **reading))
        if not force:
            check_replaceable(output)
    model = load_model(**gather_settings(options["config"], options))
    thresholds = options["thresholds"] or (_SWEEP if options["sweep"] or page else ())
    with progress_bars() as progress:
        dialogs = list(read_dialogs(corpus, default_split="test", **reading))
        with located(", ".join(corpus)):
            result = evaluation.evaluate(dialogs, model, thresholds=thresholds, progress=progress)
    settings = model.pipeline.settings
    report = {**result.to_dict(), "threshold": settings.threshold, "decoding": settings.decoding}
    if report["acts"] and report["acts"].keys().isdisjoint(model.labels):
        say(f"No act of the corpus is one that {model.id} knows; choose --model or --tagset.")
    if output:
        with result_file(output, force) as stream:
            if page:
                shown = score_summary(report), score_tables(report), result.mistakes
                page.write_report(ReportRequest(stream, report, *shown))
            else:
                stream.write(msgspec.json.format(msgspec.json.encode(report)) + b"\n")
        say(f"Wrote {output}.")
    if as_json:
        print_json(report)
    else:
        print_report(report)
