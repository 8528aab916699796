"""Run the experiments of both papers and rebuild docs/methods/papers.md: python -m recipes.papers

Finished experiments are kept in build/papers. Delete that folder to run them afresh.
"""

import gc
from pathlib import Path

import jinja2

from recipes.papers import mast, rosset
from recipes.papers.data import MAIN_CORPORA, Result

_SOURCES = ["Oasis", "French"]
_TRANSFERS = ["4", "4+2", "2+2", "default"]


def run_experiments() -> Result:
    # Corpus by corpus, so that each is read once.
    each = {name: mast.results(name) | rosset.results(name) for name in reversed(MAIN_CORPORA)}
    return {
        "corpora": {name: each[name] for name in MAIN_CORPORA},
        "punctuated": {c: mast.as_users_train(c) for c in ("polygram", "sct")},
        "eight": {c: rosset.eight_dimensions(c, rosset.TRAINING_UNITS) for c in rosset.CONDITIONS},
        "grammar": rosset.grammar(),
        "eight_full": rosset.eight_dimensions("default", None),
        "transfer": {
            s: {c: rosset.transfer(s, c, "entities") for c in _TRANSFERS} for s in _SOURCES
        },
        "found": rosset.found_by_act("Oasis"),
        "unnormalised": {source: rosset.transfer(source, "2+2", None) for source in _SOURCES},
    }


def main() -> None:
    # Millions of long-lived records would be walked again and again.
    gc.set_threshold(100_000, 50, 100)
    results = run_experiments()
    environment = jinja2.Environment(
        undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["pc"] = lambda share: f"{100 * share:.1f}"
    environment.filters["count"] = lambda number: f"{number:,.0f}"
    template = environment.from_string(Path(__file__).with_name("page.md.jinja").read_text("utf-8"))
    Path("docs/methods/papers.md").write_text(template.render(results), "utf-8")


if __name__ == "__main__":
    main()
