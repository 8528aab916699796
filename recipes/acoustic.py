"""Train the shipped `acoustic` model on Rhapsodie and Naija. It takes about a CPU minute."""

from pathlib import Path

import click
from msgspec.structs import replace

from da_component import Dialog, evaluate, train
from recipes import corpora

CORPORA = ("rhapsodie", "naija")
FOLDER = Path("plugins/da_builtins/models/acoustic")


def boundaries_only(split: str) -> list[Dialog]:
    return [
        replace(
            dialog,
            turns=[
                replace(turn, units=[replace(unit, act=None) for unit in turn.units])
                for turn in dialog.turns
            ],
        )
        for corpus in CORPORA
        for dialog in corpora.load(corpus, split)
    ]


@click.command(help=__doc__)
@click.option("-o", "--output", type=Path, default=FOLDER)
def main(output: Path) -> None:
    model = train(
        boundaries_only("train"),
        boundaries_only("dev"),
        output=output,
        name="acoustic",
        segmenter="prosody",
        # It is to serve any language, so it may know no word.
        options={"prosody": {"word_habits": False}},
    )
    for corpus in CORPORA:
        result = evaluate(corpora.load(corpus, "test"), model).measures()
        keys = ("boundary_f1", "boundary_accuracy", "never_split_baseline")
        print(corpus, *(f"{key} {result[key]:.3f}" for key in keys))


if __name__ == "__main__":
    main()
