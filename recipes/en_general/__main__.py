"""Train en-general: python -m recipes.en_general FOLDER

Each stage leaves a model in build/, and is skipped if that is there. The first learns from a
teacher too, which takes a GPU minutes and a CPU days. With --no-teacher it takes about two hours on
one core, and gives a somewhat weaker model. The later stages take about three hours on one core.
"""

import subprocess
import sys
from functools import partial
from pathlib import Path

import click

from recipes.en_general import networks

WIDE, ENGLISH = "build/wide", "build/english"
WIDE_MULTILINGUAL, MULTILINGUAL = "build/wide-multilingual", "build/multilingual"


@click.command(help=__doc__)
@click.argument("folder")
@click.option("--teacher/--no-teacher", default=True, help="Learn from a fine-tuned encoder too.")
def main(folder: str, teacher: bool) -> None:
    stages = {
        WIDE: partial(networks.train_wide, teacher=teacher),
        ENGLISH: partial(networks.train_english, wide=WIDE),
        WIDE_MULTILINGUAL: partial(networks.train_wide_multilingual, english=ENGLISH),
        MULTILINGUAL: partial(networks.train_multilingual, english=ENGLISH, wide=WIDE_MULTILINGUAL),
    }
    for stage, train in stages.items():
        if not Path(stage).exists():
            train(stage)
    steps = ("assemble", ENGLISH, MULTILINGUAL), ("links",), ("end_of_turn",)
    for recipe, *arguments in steps:
        subprocess.check_call([sys.executable, "-m", f"{__package__}.{recipe}", *arguments, folder])


if __name__ == "__main__":
    main()
