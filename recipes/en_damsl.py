"""Train en-damsl on MRDA: python -m recipes.en_damsl FOLDER"""

from random import Random

import click

from da_component import Model, train
from recipes import corpora
from recipes.en_general.conventions import tidied
from recipes.training_options import neural_options

TEACHER = {"epochs": 5, "batch_words": 2048, "learning_rate": 1e-4, "lead_in": 0}
STUDENT = {"epochs": 14, "batch_words": 3072, "width": 128}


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
        options=neural_options(TEACHER, STUDENT, ["given", "given", "bare", "careless"]),
    )


@click.command(help=__doc__)
@click.argument("folder")
def main(folder: str) -> None:
    train_damsl(folder)


if __name__ == "__main__":
    main()
