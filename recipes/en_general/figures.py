"""Measure en-general on the test splits: python -m recipes.en_general.figures [MODEL]"""

import click
from msgspec.structs import replace

from da_component import Dialog, Model, evaluate, load_model
from da_component.evaluation.evaluate import Evaluation
from recipes import corpora
from recipes.conditions import conditions
from recipes.en_general.commands import report_commands
from recipes.en_general.mixture import LEFT_OUT


def report(title: str, result: Evaluation) -> None:
    measures, intervals = result.measures(), result.intervals()
    print(f"{title}: {result.acts.units:,} of {result.segments.units:,} units have an act")
    for key in ("end_to_end_accuracy", "end_to_end_mean_recall", "accuracy", "dser"):
        print(f"  {key} {measures[key]:.3f} ({intervals[key][0]:.3f} to {intervals[key][1]:.3f})")
    keys = ("majority_baseline", "macro_f1", "calibration_error", "never_split_dser", "boundary_f1")
    wrong = result.segments.missed + result.segments.spurious
    print(
        "  " + ", ".join(f"{key} {measures[key] or 0:.3f}" for key in keys), f"wrong gaps {wrong}"
    )
    print(
        "  "
        + ", ".join(f"{a} {s['f1']:.2f} ({s['support']})" for a, s in result.acts.per_act().items())
    )


def on_test_splits(model: Model) -> None:
    for name in ("oasis", "swda", "swda-timed", "mrda", "ami", "multidogo"):
        dialogs = corpora.load(name, "test", "default")
        units = [unit for dialog in dialogs for turn in dialog.turns for unit in turn.units]
        print(f"{name}: {sum(len(unit.acts) > 1 for unit in units):,} units allow several acts")
        forms = {"bare": dialogs} if name in ("oasis", "multidogo") else conditions(dialogs)
        for form, shown in forms.items():
            report(f"{name}, {form}", evaluate(shown, model))


def on_left_out_domain(model: Model) -> None:
    def is_left_out(dialog: Dialog) -> bool:
        return str(dialog.id).startswith(LEFT_OUT)

    others = (d for d in corpora.load("multidogo", "train", "default") if not is_left_out(d))
    seen = {unit.text for dialog in others for turn in dialog.turns for unit in turn.units}
    dialogs = list(filter(is_left_out, corpora.load("multidogo", "test", "default")))
    report("left-out domain", evaluate(dialogs, model))
    report(
        "left-out domain, unseen sentences", evaluate([_unseen(d, seen) for d in dialogs], model)
    )


def _unseen(dialog: Dialog, seen: set[str]) -> Dialog:
    turns = [
        replace(turn, units=[replace(u, act=None) if u.text in seen else u for u in turn.units])
        for turn in dialog.turns
    ]
    return replace(dialog, turns=turns)


@click.command(help=__doc__)
@click.argument("model", default="en-general")
def main(model: str) -> None:
    loaded = load_model(model)
    on_test_splits(loaded)
    on_left_out_domain(loaded)
    report_commands(loaded)


if __name__ == "__main__":
    main()
