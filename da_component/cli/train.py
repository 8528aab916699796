"""`da-component train`"""

from pathlib import Path
from typing import Any

import click

from da_component.cli.config import gather_settings, parse_value
from da_component.cli.console import counted, progress_bars, say
from da_component.cli.options import (
    config_option,
    decision_options,
    gather_read_options,
    pairs,
    read_options,
)
from da_component.cli.scores import print_measures
from da_component.errors import located
from da_component.files.reading import read_dialogs, read_for_training
from da_component.tagging.manifest import check_replaceable
from da_component.training import train as training


@click.command()
@click.argument("corpus", required=False)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The model's folder: a new one, or an earlier model's.",
)
@click.option("--dev", metavar="CORPUS", help="Development data.  [default: a tenth of CORPUS]")
@click.option("--segmenter", metavar="S", help="[default: lm]")
@click.option("--classifier", metavar="C", help="[default: polygram]")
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
def train(output: Path, plugin_options: dict[str, str], **options: Any) -> None:
    """Train a model on labelled dialogs.

    CORPUS is a file, a folder, or a published corpus, which brings its own development split.
    `da-component plugins` lists the segmenters and classifiers.
    """
    settings = gather_settings(options["config"], options)
    for name, value in plugin_options.items():
        plugin, _, key = name.partition(".")
        if not key:
            raise click.UsageError(f"write --option {name} as PLUGIN.KEY=VALUE.")
        settings.setdefault("options", {}).setdefault(plugin, {})[key] = parse_value(value)
    corpus, dev = settings.pop("corpus", None), settings.pop("dev", None)
    if corpus is None:
        raise click.UsageError("name a CORPUS, here or as `corpus` in --config.")
    check_replaceable(output)
    reading = gather_read_options(options)
    with progress_bars() as progress:
        progress("Reading", 0, 1)
        dialogs, held_out = read_for_training(corpus, **reading)
        if dev is not None:
            held_out = read_dialogs(dev, **{**reading, "split": None}, default_split="dev")
        read = list(dialogs), None if held_out is None else list(held_out)
        progress("Reading", 1, 1)
        with located(corpus if dev is None else f"{corpus} or {dev}"):
            model = training.train(*read, output=output, progress=progress, **settings)
    turns = counted(model.manifest.data["dev"]["turns"], "turn")
    print_measures(f"On the development data ({turns})", model.manifest.scores["dev"])
    say(f"Saved the model in {output}. Use it with --model {output}.")
