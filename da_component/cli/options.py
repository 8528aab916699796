"""Options that several commands share."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from da_component.files.metadata import Metadata
from da_component.files.source import ReadOptions
from da_component.paths import user_path

Decorator = Callable[[Any], Any]
PROBABILITY = click.FloatRange(0, 1)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def pairs(_context: click.Context, option: click.Parameter, values: list[str]) -> dict[str, str]:
    """Parse a repeated option of the form NAME=VALUE."""
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"write {value!r} as {option.metavar}.")
    return dict(value.split("=", 1) for value in values)


def _known_encoding(_context: click.Context, _option: click.Parameter, name: str | None) -> Any:
    try:
        return name and "x".encode(name) and name
    except LookupError:
        raise click.BadParameter(f"{name!r} is unknown; try utf-8, utf-16 or cp1252.") from None


def _from_anywhere(_context: click.Context, _option: click.Parameter, name: str | None) -> Any:
    """A worker on Ray has a working directory of its own."""
    return str(user_path(name).absolute()) if name and user_path(name).is_dir() else name


def gather_read_options(options: Mapping[str, Any]) -> dict[str, Any]:
    return {f.name: options[f.name] for f in fields(ReadOptions) if options.get(f.name)}


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
force_option = click.option(
    "--force", is_flag=True, help="Replace an output that is not an untouched result of ours."
)
config_option = click.option(
    "--config", type=EXISTING_FILE, help="A YAML or JSON file of settings. Options override it."
)
model_option = click.option(
    "-m", "--model", metavar="M", help="A model's name or folder.  [default: en-general]"
)
decision_options = _together(
    click.option(
        "--threshold", type=PROBABILITY, metavar="T", help="Cut where a boundary is likelier."
    ),
    click.option(
        "--decoding",
        type=click.Choice(["threshold", "joint"]),
        help="Cut and then classify, or choose both together.",
    ),
    click.option(
        "--reject-below",
        type=PROBABILITY,
        metavar="P",
        help="Give no act to a unit of less confidence.",
    ),
)
tagging_options = _together(
    model_option,
    config_option,
    decision_options,
    click.option(
        "--language",
        metavar="CODE",
        help="The language, such as de, of turns that name none.  [default: found]",
    ),
    click.option(
        "--fuse-with", metavar="M", help="Add a model of prosody, such as acoustic, to the cuts."
    ),
)
job_options = _together(
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="Worker processes for a large job.  [default: one a core]",
    ),
    click.option(
        "--ray",
        metavar="ADDRESS",
        help="Run on this Ray cluster: its address, or auto for the one running here.",
    ),
)
read_options = _together(
    click.option("--from", "format", metavar="FORMAT", help="The input's format, if not detected."),
    click.option(
        "--encoding", metavar="NAME", callback=_known_encoding, help="The input's text encoding."
    ),
    click.option(
        "--tier",
        "tiers",
        multiple=True,
        metavar="NAME",
        help="A tier that holds the speech, or a pattern such as '*-utts'. Repeatable.",
    ),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=HEADER",
        callback=pairs,
        help="A table's column or a path in JSON, such as speaker=author.name. Repeatable.",
    ),
    click.option(
        "--speaker",
        "speakers",
        multiple=True,
        metavar="NAME",
        help="A name that begins a turn in plain text. Give it for every speaker.",
    ),
    click.option(
        "--pattern",
        "patterns",
        multiple=True,
        metavar="PATTERN",
        help="How a turn begins in plain text, such as '<{speaker}> {text}'. Repeatable.",
    ),
    click.option(
        "--metadata",
        metavar="FILE",
        callback=lambda _context, _option, path: path and Metadata(path),
        help="A CSV of roles and other columns, by dialog or speaker.",
    ),
    click.option("--split", metavar="NAME", help="Of a published corpus: train, dev or test."),
    click.option("--tagset", metavar="NAME", help="Of a published corpus: which labels to read."),
    click.option(
        "--as-spoken", is_flag=True, help="Of a published corpus: leave interrupted units apart."
    ),
    click.option("--bare", is_flag=True, help="Lower the case and drop the punctuation."),
    click.option(
        "--recogniser",
        "--recognizer",
        metavar="NAME",
        help="The plugin that transcribes recordings.",
    ),
    click.option(
        "--recogniser-model",
        "--recognizer-model",
        metavar="NAME_OR_FOLDER",
        callback=_from_anywhere,
        help="Its model, such as base, small or turbo.",
    ),
    click.option(
        "--speakers",
        "speaker_count",
        type=click.IntRange(1),
        metavar="N",
        help="How many people speak in each recording, if not counted.",
    ),
    click.option(
        "--spoken-language", metavar="CODE", help="The recordings' language, if not detected."
    ),
)
output_options = _together(
    click.option(
        "-o",
        "--output",
        metavar="FILE|DIR/",
        help="A file, whose ending gives the format; or a folder, with a file for each input.",
    ),
    click.option(
        "-f",
        "--format",
        "writer",
        metavar="FORMAT",
        help="table, jsonl, csv, xlsx, html, textgrid, elan, parquet, or a plugin's.",
    ),
    force_option,
)
