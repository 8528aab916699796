"""A plain `train` on few examples, and how often its interval holds the score on other dialogs."""

from statistics import mean
from typing import Any

from da_component import train
from recipes.own_codes.baselines import logistic_regression
from recipes.own_codes.schemes import NAMES, SIZES, scheme


def report(split: str, draws: int, settings: dict[str, Any]) -> None:
    for name in NAMES:
        chosen = scheme(name, split)
        for size in SIZES:
            ours, theirs, held, widths = [], [], 0, []
            for seed in range(draws):
                model = train(examples := chosen.draw(size, seed), **settings)
                ours.append(chosen.mean_recall(model))
                theirs.append(logistic_regression(examples, chosen.measured()))
                low, high = model.manifest.report["score"]["mean_recall_interval"]
                held += low <= ours[-1] <= high
                widths.append(high - low)
            print(
                f"{name} {size}: train {mean(ours):.1%} (first draw {ours[0]:.1%}), MiniLM "
                f"{mean(theirs):.1%}; {held} of {draws} intervals held, {mean(widths):.0%} wide",
                flush=True,
            )
