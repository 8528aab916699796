"""The figures of docs/reference/own-codes.md.

python -m recipes.own_codes examples|descriptions|corrections|picking|setfit [--split dev]

`setfit` needs the package of that name.
"""

from importlib import import_module

import click


@click.command(help=__doc__)
@click.argument(
    "figures", type=click.Choice(["examples", "descriptions", "corrections", "picking", "setfit"])
)
@click.option("--split", type=click.Choice(["dev", "test"]), default="test")
@click.option("--draws", type=click.IntRange(1), default=5)
@click.option("--encoder", help="The option few-shot.encoder.")
@click.option("--base", default="en-general")
def main(figures: str, split: str, draws: int, encoder: str | None, base: str) -> None:
    settings = {"base": base} | ({"options": {"few-shot": {"encoder": encoder}}} if encoder else {})
    module = "against_setfit" if figures == "setfit" else figures
    import_module(f"recipes.own_codes.{module}").report(split, draws, settings)


main()
