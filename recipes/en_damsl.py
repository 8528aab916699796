"""Train en-damsl, and measure it on MRDA's test split: python -m recipes.en_damsl FOLDER"""

import json
from random import Random

import click
from msgspec.structs import replace

from da_component import Dialog, Model, Unit, evaluate, train
from recipes import corpora
from recipes.conditions import conditions
from recipes.en_general.composed import Composer
from recipes.en_general.conventions import tidied, with_units
from recipes.en_general.written_text import written_dialogs, written_phrases
from recipes.training_options import resumable

OPTIONS = {
    "start_from": "en-general",
    "epochs": 3,
    "learning_rate": 0.002,
    "dropout": 0.15,
    "styles": ["given", "given", "bare", "careless"],
}
# MRDA leaves greetings and farewells unlabelled, so they come from the model-written text.
_COURTESY = {"information_level": "Communication-mgt", "statement": "Expression"}
_CONVENTIONAL = {
    "greeting": _COURTESY | {"conventional": "Opening"},
    "goodbye": _COURTESY | {"conventional": "Closing"},
}


def everyday_dialogs() -> list[Dialog]:
    """They keep the acts that meetings lack. Their other dimensions stay unlabelled."""
    composer = Composer(written_phrases(), list(written_phrases()), seed=2)
    dialogs = [*written_dialogs(), *(composer.dialog() for _ in range(3000))]
    return [with_units(dialog, _with_dimensions) for dialog in dialogs]


def _with_dimensions(unit: Unit) -> Unit:
    return replace(unit, dimensions=_CONVENTIONAL.get(unit.acts[0], {"conventional": "NA"}))


def train_damsl(folder: str) -> Model:
    draw = Random(0)
    meetings = corpora.load("mrda", "train", "damsl")
    meetings = [tidied(meeting, draw) if draw.random() < 0.5 else meeting for meeting in meetings]
    return train(
        meetings + everyday_dialogs(),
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
