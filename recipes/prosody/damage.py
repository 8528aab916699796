"""Boundaries on a third of MRDA's bare test meetings, with word times spoilt in each way."""

import click
import numpy as np
from msgspec.structs import replace

from da_builtins.prosody.damage import DAMAGES, Damage
from da_builtins.prosody.variants import damaged_words
from da_component import Dialog
from recipes.conditions import untimed
from recipes.prosody.gaps import compare
from recipes.prosody.models import bare_split, chosen_model


def spoilt(dialog: Dialog, damage: Damage, rng: np.random.Generator) -> Dialog:
    turns = [
        replace(t, words=t.words and damaged_words(t.words, rng, damage)) for t in dialog.turns
    ]
    return replace(dialog, turns=turns)


@click.command(help=__doc__)
@click.option("--model", "name", help="A name or a folder. By default `fused`, trained on MRDA.")
def main(name: str | None) -> None:
    model, rng = chosen_model(name), np.random.default_rng(0)
    dialogs = bare_split("mrda", "test")[::3]
    forms = {"text alone": untimed(dialogs), "true times": dialogs}
    forms |= {kind: [spoilt(d, damage, rng) for d in dialogs] for kind, damage in DAMAGES.items()}
    compare([(form, model, shown) for form, shown in forms.items()])


if __name__ == "__main__":
    main()
