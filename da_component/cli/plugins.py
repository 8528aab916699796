"""`da-component plugins`"""

from collections import Counter

import click

from da_component.cli.console import report_error
from da_component.cli.options import json_option
from da_component.cli.tables import print_json, print_table
from da_component.contracts.hookspecs import HOOKS
from da_component.contracts.registry import installed
from da_component.errors import PluginError


@click.command()
@json_option
def plugins(as_json: bool) -> None:
    """List the installed plugins, and name any that is broken."""
    registry = installed()
    header = ("kind", "name", "summary", "origin")
    rows = [
        (kind, each.plugin.name, each.plugin.summary, each.origin)
        for kind in HOOKS
        for each in registry.registrations
        if each.kind == kind
    ]
    if as_json:
        print_json([dict(zip(header, row)) for row in rows])
    else:
        packages = [(*row[:3], row[3].partition(".")[0]) for row in rows]
        print_table("Plugins", ("Kind", "Name", "What it is", "From"), packages)
    # The registry has already named each plugin that failed to load.
    broken = bool(registry.failures)
    for (kind, name), count in Counter(row[:2] for row in rows).items():
        try:
            if count > 1:
                registry.load(kind, name)
        except PluginError as conflict:
            report_error(conflict)
            broken = True
    if broken:
        raise click.exceptions.Exit(1)
