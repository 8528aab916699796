"""Train en-general: python -m recipes.en_general FOLDER

Each stage leaves a model in build/, and is skipped if that is there. The first learns from a
teacher too, which takes a GPU minutes and a CPU days. With --no-teacher it takes about two hours on
one core, and gives a somewhat weaker model. The later stages take about two hours on one core.
"""

import subprocess
import sys
from pathlib import Path

import click

from recipes.en_general.networks import train_english, train_multilingual, train_wide

WIDE, ENGLISH, MULTILINGUAL = (f"build/{name}" for name in ("wide", "english", "multilingual"))


@click.command(help=__doc__)
@click.argument("folder")
@click.option("--teacher/--no-teacher", default=True, help="Learn from a fine-tuned encoder too.")
def main(folder: str, teacher: bool) -> None:
    if not Path(WIDE).exists():
        train_wide(WIDE, teacher)
    for stage, train in ((ENGLISH, train_english), (MULTILINGUAL, train_multilingual)):
        if not Path(stage).exists():
            train(stage, WIDE)
    stages = ("assemble", ENGLISH, MULTILINGUAL), ("links",), ("end_of_turn",)
    for recipe, *arguments in stages:
        subprocess.check_call([sys.executable, "-m", f"{__package__}.{recipe}", *arguments, folder])


if __name__ == "__main__":
    main()
