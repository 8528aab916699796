"""Learning curves from descriptions on, with units that `pick` chose and with random ones."""

import random
from statistics import mean
from typing import Any

from msgspec.structs import replace

from da_component import Dialog, pick, train
from da_component.plugin import NO_CODE
from da_component.training.picking import Doubt, excerpt_of
from recipes.own_codes.schemes import NAMES, Scheme, places, scheme, unlabelled

_ROUNDS, _A_ROUND = 3, 40


def report(split: str, draws: int, settings: dict[str, Any]) -> None:
    for name in NAMES:
        for way in ("chosen", "random"):
            curves = [_curve(scheme(name, split), way, seed, settings) for seed in range(draws)]
            print(name, way, *(f"{mean(scores):.1%}" for scores in zip(*curves)), flush=True)


def _curve(chosen: Scheme, way: str, seed: int, settings: dict[str, Any]) -> list[float]:
    """The corpus's own labels stand in for the coder, who writes `none` outside the scheme."""
    pool = chosen.some_dialogs(seed)
    answers = {}
    for (dialog, turn, place), unit in places(pool).items():
        excerpt = excerpt_of(Doubt(pool[dialog], turn, place, 0))
        answers[excerpt.id] = _filled(excerpt, unit.act if unit.act in chosen.codes else NO_CODE)
    shuffled = random.Random(seed).sample(list(answers.values()), len(answers))
    raw, done, scores = unlabelled(pool), [], []
    model = train(raw, codes=chosen.codes, **settings)
    for _ in range(_ROUNDS):
        if way == "chosen":
            done += [
                answers[each.id] for each in pick(raw, model, _A_ROUND, labelled=done, seed=seed)
            ]
        else:
            done = shuffled[: len(done) + _A_ROUND]
        model = train([*raw, *done], codes=chosen.codes, **settings)
        scores.append(chosen.mean_recall(model))
    return scores


def _filled(excerpt: Dialog, code: Any) -> Dialog:
    *earlier, turn = excerpt.turns
    units = [*turn.units[:-1], replace(turn.units[-1], act=code)]
    return replace(excerpt, turns=[*earlier, replace(turn, units=units)])
