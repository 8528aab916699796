"""Train en-general: python -m recipes.en_general FOLDER

It has two stages. The first leaves one MultiDoGO domain out, so that recipes.en_general.figures can
measure it on a domain that it never saw. The second goes on from it, on all the data.
"""

from pathlib import Path
from typing import Any

import click

from da_component import train
from recipes.en_general.mixture import mixture
from recipes.training_options import ENCODER, resumable

TRIAL, LEFT_OUT = "build/en-general-trial", "media"
_BOTH = {"styles": ["given", "bare", "careless"], "dropout": 0.12, "batch_words": 3072}
_FIRST = {"embeddings": ENCODER, "width": 128, "epochs": 4, "learning_rate": 0.005}
_SECOND = {"start_from": TRIAL, "epochs": 3, "learning_rate": 0.002}


def stage(folder: str, left_out: str | None, options: dict[str, Any], **settings: Any) -> None:
    train(
        *mixture(left_out),
        output=folder,
        segmenter="neural",
        classifier="neural",
        decoding="threshold",
        rescore=False,
        options={"neural": resumable() | _BOTH | options},
        **settings,
    )


@click.command(help=__doc__)
@click.argument("folder")
def main(folder: str) -> None:
    if not Path(TRIAL).exists():
        stage(TRIAL, LEFT_OUT, _FIRST)
    # Calls and chats that it has not seen are cut better at a threshold below its own data's best.
    stage(folder, None, _SECOND, name="en-general", seed=1, threshold=0.45)


if __name__ == "__main__":
    main()
