"""`da-component train`"""

from pathlib import Path
from typing import Any

import click

from da_component.cli.config import gather_settings, parse_value
from da_component.cli.console import progress_bars, say
from da_component.cli.options import (
    config_option,
    decision_options,
    gather_read_options,
    pairs,
    read_options,
)
from da_component.cli.training_report import print_training_report
from da_component.errors import located
from da_component.files.reading import read_dialogs, read_for_training
from da_component.tagging.manifest import check_replaceable
from da_component.training import train as training


@click.command()
@click.argument("corpora", nargs=-1, metavar="[CORPUS]...")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The model's folder: a new one, or an earlier model's.",
)
@click.option("--codes", metavar="FILE", help="Your codes' names and descriptions, in YAML or CSV.")
@click.option("--dev", metavar="CORPUS", help="Development data.  [default: a part of CORPUS]")
@click.option("--base", metavar="M", help="The model to build on.  [default: en-general]")
@click.option("--segmenter", metavar="S", help="[default: chosen; beside a named part, lm]")
@click.option("--classifier", metavar="C", help="[default: chosen; beside a named part, polygram]")
@click.option("--sequence-model", metavar="NAME", help="[default: polygram]")
@click.option("--normaliser", metavar="NAME", help="Such as entities.")
@click.option(
    "--annotator",
    "annotators",
    multiple=True,
    metavar="NAME",
    callback=lambda context, option, names: list(names) or None,
    help="Such as linker. Repeatable.",
)
@click.option(
    "--languages",
    metavar="CODES",
    callback=lambda _context, _option, codes: codes and codes.replace(",", " ").split(),
    help="Give acts in these alone, such as de,en.  [default: in any]",
)
@click.option(
    "--option",
    "plugin_options",
    multiple=True,
    metavar="PLUGIN.KEY=VALUE",
    callback=pairs,
    help="A plugin's option, such as lm.order=4. Repeatable.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="[default: 0]")
@config_option
@decision_options
@read_options
def train(
    corpora: tuple[str, ...], output: Path, plugin_options: dict[str, str], **options: Any
) -> None:
    """Train a model on labelled dialogs, on descriptions of codes, or on corrected output.

    A CORPUS is a file, a folder, or a published corpus, which brings its own development split.
    Unless you name a method, the best for the data is chosen.
    `da-component plugins` lists the segmenters and classifiers.
    """
    settings = gather_settings(options["config"], options)
    for name, value in plugin_options.items():
        plugin, _, key = name.partition(".")
        if not key:
            raise click.UsageError(f"write --option {name} as PLUGIN.KEY=VALUE.")
        settings.setdefault("options", {}).setdefault(plugin, {})[key] = parse_value(value)
    configured, dev = settings.pop("corpus", None), settings.pop("dev", None)
    corpora = corpora or ((configured,) if configured else ())
    if not (corpora or settings.get("codes")):
        raise click.UsageError("name a CORPUS, here or as `corpus` in --config, or --codes.")
    check_replaceable(output)
    reading = gather_read_options(options)
    with progress_bars() as progress:
        progress("Reading", 0, 1)
        dialogs, held_out = (
            read_for_training(corpora[0], **reading)
            if len(corpora) == 1
            else (read_dialogs(corpora, default_split="train", **reading) if corpora else (), None)
        )
        if dev is not None:
            held_out = read_dialogs(dev, **{**reading, "split": None}, default_split="dev")
        read = list(dialogs), None if held_out is None else list(held_out)
        progress("Reading", 1, 1)
        with located(" or ".join(filter(None, [*corpora, dev])) or "training"):
            model = training.train(*read, output=output, progress=progress, **settings)
    print_training_report(model.manifest)
    say(f"Saved the model in {output}. Use it with --model {output}.")
