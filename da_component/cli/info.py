"""`da-component info`"""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click
from msgspec import to_builtins

from da_component.cli.config import gather_settings
from da_component.cli.options import config_option, json_option, model_option
from da_component.cli.tables import print_json, print_section, print_table
from da_component.tagging.model import load_model


@click.command()
@model_option
@config_option
@json_option
def info(config: Path | None, as_json: bool, **options: Any) -> None:
    """Show a model's parts, settings, acts, data and scores."""
    model = load_model(**gather_settings(config, options))
    manifest = model.manifest
    size = sum(map(len, model.contents.values()))
    facts = {"id": model.id, "bytes": size, "context_turns": model.context_turns}
    settings = to_builtins(model.pipeline.settings)
    if as_json:
        print_json(
            {**facts, **to_builtins(manifest), "settings": settings, "parts": model.describe()}
        )
        return
    sections = {
        "Model": {
            **facts,
            **to_builtins(manifest.plugins),
            "languages": manifest.languages,
            "acts": manifest.labels,
        },
        "Dimensions": manifest.dimensions,
        "Settings": {**settings, "options": manifest.options},
        "Data": manifest.data,
        "Scores": manifest.scores,
    }
    for title, values in sections.items():
        if rows := list(_flat(values)):
            print_table(title, ("", ""), rows)
    for kind, lines in model.describe().items():
        print_section(f"The {kind.replace('_', ' ')}", [*lines, ""])


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        elif value is not None and value not in ((), []):
            yield prefix + key, _shown(value)


def _shown(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_shown, value))
    if isinstance(value, Mapping):
        return "(" + "; ".join(f"{key}: {shown}" for key, shown in _flat(value)) + ")"
    if isinstance(value, float):
        return f"{value:.4g}"
    return f"{value:,}" if type(value) is int else str(value)
