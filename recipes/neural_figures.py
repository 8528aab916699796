"""Train `neural` or `transformer` on a corpus, and measure it on the test split.

python -m recipes.neural_figures swda|swda-spoken|mrda neural|plain|transformer

`plain` is `neural` with its default options: no pretrained vectors and no teacher.
"""

import json
from pathlib import Path
from typing import Any

import click

from da_component import Dialog, Model, evaluate, load_model, train
from recipes import corpora
from recipes.conditions import conditions
from recipes.training_options import neural_options

TEACHER = {"epochs": 4, "batch_words": 2048, "learning_rate": 4e-5}
STUDENT = {"epochs": 24, "batch_words": 4096, "dropout": 0.15, "learning_rate": 8e-3}
STYLES = ["given", "bare"]


def split(corpus: str, name: str) -> list[Dialog]:
    return corpora.load(corpus.removesuffix("-spoken"), name, as_spoken=corpus.endswith("-spoken"))


def trained(corpus: str, kind: str) -> Model:
    folder = Path("build", f"{corpus}-{kind}")
    if folder.is_dir():
        return load_model(folder)
    plugin = "transformer" if kind == "transformer" else "neural"
    return train(
        split(corpus, "train"),
        split(corpus, "dev"),
        output=folder,
        segmenter=plugin,
        classifier=plugin,
        decoding="threshold",
        rescore=False,
        options={} if kind == "plain" else neural_options(TEACHER, STUDENT, STYLES),
    )


def figures(model: Model, dialogs: list[Dialog]) -> dict[str, Any]:
    report = {}
    for form, shown in conditions(dialogs).items():
        result = evaluate(shown, model)
        measures, intervals = result.measures(), result.intervals()
        report[form] = {key: [measures[key], *intervals[key]] for key in ("accuracy", "dser")}
        report[form] |= {key: measures[key] for key in ("majority_baseline", "never_split_dser")}
    return report


@click.command(help=__doc__)
@click.argument("corpus", type=click.Choice(["swda", "swda-spoken", "mrda"]))
@click.argument("kind", type=click.Choice(["neural", "plain", "transformer"]))
def main(corpus: str, kind: str) -> None:
    for form, measures in figures(trained(corpus, kind), split(corpus, "test")).items():
        print(corpus, kind, form, json.dumps(measures))


if __name__ == "__main__":
    main()
