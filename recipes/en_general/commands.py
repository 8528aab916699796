"""How many single commands a model leaves whole: python -m recipes.en_general.commands [MODEL]"""

from statistics import fmean

import click

from da_component import Model, load_model
from recipes.en_general.language_sets import sentence_sets


def commands_left_whole(model: Model) -> dict[str, float]:
    """For each of xSID's languages, the share of its 300 commands that stay one unit."""
    return {
        name.removeprefix("xsid-"): fmean(len(d.turns[0].units) == 1 for d in model.tag(read()))
        for name, read in sentence_sets().items()
        if name.startswith("xsid-")
    }


def report_commands(model: Model) -> None:
    shares = commands_left_whole(model)
    print("xSID commands left whole:", ", ".join(f"{k} {v:.1%}" for k, v in shares.items()))


@click.command(help=__doc__)
@click.argument("model", default="en-general")
def main(model: str) -> None:
    report_commands(load_model(model))


if __name__ == "__main__":
    main()
