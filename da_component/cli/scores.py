"""An evaluation as tables on the terminal."""

from collections.abc import Mapping
from typing import Any

import click

from da_component.cli.tables import print_table
from da_component.evaluation.score_tables import (
    decimal,
    percent,
    score_summary,
    score_tables,
)
from da_component.records.terminal import printable

_MOST_DISAGREEMENTS = 10


def print_report(report: Mapping[str, Any]) -> None:
    click.echo(printable(score_summary(report)) + "\n")
    for table in score_tables(report).values():
        print_table(table.title, table.header, table.rows, table.numbers)


def print_agreement(found: Mapping[str, Any], one: str, other: str) -> None:
    bounds = " to ".join(map(decimal, found["kappa_interval"] or ()))
    rows = [
        ("Cohen's kappa", decimal(found["kappa"]), bounds),
        ("Same label", percent(found["agreement"]), ""),
    ]
    title = f"On the {found['units']:,} units that both labelled"
    if any(left := found["unpaired_units"]):
        title += f" ({left[0]:,} more only in {one}, {left[1]:,} only in {other})"
    print_table(title, ("Measure", "", "95% interval"), rows, (1, 2))
    labels = [
        (n, e["one"], e["other"], e["both"], decimal(e["kappa"]))
        for n, e in found["labels"].items()
    ]
    print_table("Labels", ("Label", one, other, "Both", "Kappa"), labels, (1, 2, 3, 4))
    if pairs := [list(each.values()) for each in found["disagreements"][:_MOST_DISAGREEMENTS]]:
        print_table("Commonest disagreements", (one, other, "Times"), pairs, (2,))
