"""An evaluation as tables on the terminal."""

from collections.abc import Mapping
from typing import Any

import click

from da_component.cli.tables import print_table
from da_component.contracts.reports import ScoreTable
from da_component.evaluation.score_tables import (
    measures_table,
    score_summary,
    score_tables,
)
from da_component.records.terminal import printable


def print_report(report: Mapping[str, Any]) -> None:
    click.echo(printable(score_summary(report)) + "\n")
    for table in score_tables(report).values():
        _print(table.title, table)


def print_measures(title: str, measures: Mapping[str, Any]) -> None:
    _print(title, measures_table(measures))


def _print(title: str, table: ScoreTable) -> None:
    print_table(title, table.header, table.rows, table.numbers)
