"""Train en-general: python -m recipes.en_general FOLDER

The first stage learns from a teacher too, which takes a GPU minutes and a CPU days. With
--no-teacher the recipe takes about two hours on one core, and gives a somewhat weaker model.
"""

from pathlib import Path
from typing import Any

import click

from da_component import Dialog, train
from recipes.en_general.mixture import mixture, second_mixture
from recipes.training_options import neural_options, resumable

FIRST_STAGE = "build/en-general-first"
TEACHER = {"epochs": 2, "batch_words": 4096, "learning_rate": 5e-5, "lead_in": 0}
STUDENT = {"epochs": 14, "batch_words": 6144, "learning_rate": 6e-3, "width": 128, "dropout": 0.15}
# The teacher reads words well and context poorly: to it "uh-huh" never answers a question.
LABELS_ALONE = {"epochs": 1, "batch_words": 1536, "learning_rate": 7e-4, "dropout": 0.15}
STYLES = ["given", "bare", "careless"]


def stage(folder: str, data: tuple[list[Dialog], list[Dialog]], options: dict[str, Any]) -> None:
    train(
        *data,
        output=folder,
        name="en-general",
        segmenter="neural",
        classifier="neural",
        decoding="threshold",
        rescore=False,
        # Calls and chats that it has not seen are cut better below its own data's best threshold.
        threshold=0.45,
        options=options,
    )


@click.command(help=__doc__)
@click.argument("folder")
@click.option("--teacher/--no-teacher", default=True, help="Learn from a fine-tuned encoder too.")
def main(folder: str, teacher: bool) -> None:
    if not Path(FIRST_STAGE).exists():
        student = STUDENT | {"distil": teacher}
        stage(FIRST_STAGE, mixture(), neural_options(TEACHER, student, STYLES))
    continued = {"start_from": FIRST_STAGE, "styles": STYLES}
    stage(folder, second_mixture(), {"neural": resumable() | LABELS_ALONE | continued})


if __name__ == "__main__":
    main()
