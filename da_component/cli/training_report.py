"""What training chose, and how well it does, on the terminal."""

import textwrap

import click
from msgspec import convert

from da_component.cli.console import counted
from da_component.cli.tables import print_section, print_table
from da_component.evaluation.measures import NO_ACT
from da_component.evaluation.score_tables import percent
from da_component.tagging.manifest import Manifest
from da_component.training.report import Report, Score

_WIDTH = 96


def print_training_report(manifest: Manifest) -> None:
    report, plugins = convert(manifest.report, Report), manifest.plugins
    title = (
        f"Trained {plugins.classifier} on top of {manifest.base.partition('@')[0]}"
        if manifest.base
        else f"Trained {' and '.join(filter(None, [plugins.segmenter, plugins.classifier]))}"
    )
    print_section(title, [line for why in report.reasons for line in textwrap.wrap(why, _WIDTH)])
    click.echo()
    if report.compared:
        rows = [
            (name, percent(s.mean_recall), percent(s.accuracy))
            for name, s in report.compared.items()
        ]
        print_table("Compared", ("Classifier", "Mean recall", "Accuracy"), rows, (1, 2))
    if score := report.score:
        title = f"On {counted(score.units, 'unit')} that it had not seen ({report.measured_by})"
        header = ("Measure", "Score", "95% interval", "Always the commonest", "")
        print_table(title, header, _score_rows(score), (1, 2, 3))
    if report.labels:
        columns = 4 if score else 2
        labels = [
            (name, f"{each.examples:,}", percent(each.recall), percent(each.precision))[:columns]
            for name, each in report.labels.items()
        ]
        header = ("Label", "Examples", "Found", "Right when given", "")
        print_table("Labels", header[:columns], labels, (1, 2, 3))
    if confusions := [(a, "no code" if b == NO_ACT else b, n) for a, b, n in report.confusions]:
        print_table("Most often confused", ("Label", "Taken for", "Times"), confusions, (2,))


def _score_rows(score: Score) -> list[tuple[str, ...]]:
    def row(name: str, value: float, bounds: list[float], *rest: str) -> tuple[str, ...]:
        return name, percent(value), " to ".join(f"{bound:.0%}" for bound in bounds), *rest

    return [
        row(
            "Mean recall",
            score.mean_recall,
            score.mean_recall_interval,
            percent(score.mean_recall_baseline),
            "each label counts the same",
        ),
        row(
            "Act accuracy",
            score.accuracy,
            score.accuracy_interval,
            percent(score.accuracy_baseline),
            "each unit counts the same",
        ),
    ]
