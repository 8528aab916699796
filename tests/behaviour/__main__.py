"""Print a model's pass rate on each kind of behaviour."""

import click

from da_component import load_model
from tests.behaviour.run import LANGUAGES, run


@click.command(help=__doc__)
@click.argument("model", default="en-general")
@click.option("-l", "--language", "languages", multiple=True, type=click.Choice(LANGUAGES))
@click.option("-k", "--kind", default="", help="Only the kinds whose name holds this.")
@click.option("-n", "--failures", default=3, help="How many to show of a kind below its floor.")
def main(model, languages, kind, failures):
    loaded, results = load_model(model), []
    for language in languages or LANGUAGES:
        for result in run(loaded, language):
            if kind in result.kind:
                results.append(result)
                print(language, result.report(failures if kind or not result.holds else 0))
    cases, held = sum(len(r.outcomes) for r in results), sum(r.holds for r in results)
    print(f"{held} of {len(results)} kinds reach their floor, on {cases:,} cases.")


if __name__ == "__main__":
    main()
