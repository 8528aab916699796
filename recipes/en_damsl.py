"""Train en-damsl on MRDA, and measure it on the test split: python -m recipes.en_damsl FOLDER"""

import json
from random import Random

import click

from da_component import Model, evaluate, train
from recipes import corpora
from recipes.conditions import conditions
from recipes.en_general.conventions import tidied
from recipes.training_options import ENCODER, resumable

OPTIONS = {
    "embeddings": ENCODER,
    "width": 80,
    "epochs": 7,
    "styles": ["given", "given", "bare", "careless"],
}


def train_damsl(folder: str) -> Model:
    draw = Random(0)
    meetings = corpora.load("mrda", "train", "damsl")
    return train(
        [tidied(meeting, draw) if draw.random() < 0.5 else meeting for meeting in meetings],
        corpora.load("mrda", "dev", "damsl"),
        output=folder,
        name="en-damsl",
        segmenter="neural",
        classifier="neural",
        decoding="threshold",
        rescore=False,
        options={"neural": resumable() | OPTIONS},
    )


@click.command(help=__doc__)
@click.argument("folder")
def main(folder: str) -> None:
    model = train_damsl(folder)
    for form, dialogs in conditions(corpora.load("mrda", "test", "damsl")).items():
        report = evaluate(dialogs, model).to_dict()
        del report["confusions"]
        print(form, json.dumps(report))


if __name__ == "__main__":
    main()
