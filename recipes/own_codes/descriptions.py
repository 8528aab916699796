"""Codes from their descriptions alone, with and without unlabelled dialogs."""

from typing import Any

from da_component import train
from recipes.own_codes.baselines import nearest_description
from recipes.own_codes.schemes import NAMES, labelled_at, sample, scheme, unlabelled

_SMALL_TALK = ["greeting", "thank", "closing", "off-task", "acknowledgement"]


def report(split: str, draws: int, settings: dict[str, Any]) -> None:
    for name in NAMES:
        chosen = scheme(name, split)
        models = {
            "alone": train(codes=chosen.codes, **settings),
            "with dialogs": train(
                unlabelled(chosen.some_dialogs(0)), codes=chosen.codes, **settings
            ),
            "with 60 examples": train(chosen.draw(60, 0), codes=chosen.codes, **settings),
        }
        print(f"{name}: MiniLM's nearest description {nearest_description(chosen):.1%}")
        others = labelled_at(chosen.held_out, sample(chosen.held_out, _SMALL_TALK, 30, 0))
        for what, model in models.items():
            line = f"  {what}: {chosen.mean_recall(model):.1%}"
            acts = [
                unit.act
                for dialog in model.tag(others, keep_units=True)
                for turn in dialog.turns
                for given, unit in zip(turn.reference_units or (), turn.units)
                if given.act
            ]
            print(
                line
                + (
                    f"; no code for {acts.count(None) / len(acts):.0%} of small talk"
                    if acts
                    else ""
                ),
                flush=True,
            )
