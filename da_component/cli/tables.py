"""Reports on standard output. Every cell is plain text, whatever it holds."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any

import click
import msgspec
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from da_component.records.terminal import printable

_PIPE_WIDTH = 200


def print_table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[object]], numbers: Sequence[int] = ()
) -> None:
    """`numbers` are the columns to align on the right."""
    columns = (
        Column(Text(name), justify="right" if place in numbers else "left", overflow="fold")
        for place, name in enumerate(header)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, show_header=any(header))
    for row in rows:
        table.add_row(*(Text(printable(str(cell))) for cell in row))
    console = Console()
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    with console.capture() as drawn:
        console.print(table)
    print_section(title, [])
    click.echo("".join(line.rstrip() + "\n" for line in drawn.get().splitlines()))


def print_section(title: str, lines: Iterable[str]) -> None:
    click.secho(printable(title), bold=True)
    for line in lines:
        click.echo(printable(f" {line}"))


def print_json(value: Any) -> None:
    encoded = msgspec.json.format(msgspec.json.encode(value))
    click.echo(printable(encoded.decode()) if sys.stdout.isatty() else encoded)
