"""Train en-general: python -m recipes.en_general FOLDER [--leave-out DOMAIN]"""

import click

from da_component import Model, train
from recipes.en_general.mixture import mixture
from recipes.training_options import neural_options

TEACHER = {"epochs": 3, "batch_words": 4096, "learning_rate": 1.5e-4, "lead_in": 0}
STUDENT = {"epochs": 8, "batch_words": 4096, "width": 192, "dropout": 0.15}
STYLES = ["given", "bare", "careless"]


def train_general(folder: str, left_out_domain: str | None = None) -> Model:
    return train(
        *mixture(left_out_domain),
        output=folder,
        name="en-general",
        segmenter="neural",
        classifier="neural",
        decoding="threshold",
        rescore=False,
        options=neural_options(TEACHER, STUDENT, STYLES),
    )


@click.command(help=__doc__)
@click.argument("folder")
@click.option("--leave-out", help="A MultiDoGO domain to keep unseen, for a trial.")
def main(folder: str, leave_out: str | None) -> None:
    train_general(folder, leave_out)


if __name__ == "__main__":
    main()
