"""The figures of docs/methods/polygrams.md.

python -m recipes.polygram_figures
"""

from collections import Counter

from da_component import Dialog, Model, evaluate, train
from da_component.records.bare import bare_dialog
from recipes.corpora import load

CORPORA = ("swda", "oasis", "miam/loria", "miam/dihana")


def show(title: str, scores: dict[str, float], *keys: str) -> None:
    print(f"  {title}:", ", ".join(f"{key} {scores[key]:.3f}" for key in keys or scores))


def variant(model: Model, *, rescore: bool, decoding: str = "threshold") -> Model:
    return model.with_settings(rescore=rescore, decoding=decoding)


def next_acts(model: Model, test: list[Dialog]) -> dict[str, float]:
    """How often the likeliest act opens the next turn, given the model's own earlier acts."""
    right, openers = 0, Counter[str]()
    for dialog in model.tag(test):
        for index, turn in enumerate(dialog.turns):
            if turn.reference_units and (acts := turn.reference_units[0].acts):
                guess = next(iter(model.predict_next(dialog.turns[:index], turn.speaker)))
                right += guess in acts
                openers[acts[0]] += 1
    return {"right": right / openers.total(), "commonest": max(openers.values()) / openers.total()}


def rejection(model: Model, test: list[Dialog]) -> None:
    for floor in (0.0, 0.5, 0.7, 0.9):
        kept = [
            None if unit.act is None else unit.act in wanted.acts
            for dialog in model.with_settings(reject_below=floor).tag(test, keep_units=True)
            for turn in dialog.turns
            for unit, wanted in zip(turn.units, turn.reference_units or ())
        ]
        count = len(kept) - kept.count(None)
        show(
            f"reject_below {floor}", {"kept": count / len(kept), "right": kept.count(True) / count}
        )


def acts(corpus: str) -> None:
    model, test = (
        train(load(corpus, "train"), load(corpus, "dev"), classifier="polygram"),
        load(corpus, "test"),
    )
    print(corpus, len(model.labels), "acts,", model.manifest.settings)
    for style, dialogs in (("as published", test), ("bare", list(map(bare_dialog, test)))):
        alone = evaluate(dialogs, variant(model, rescore=False)).measures()
        show(f"{style}, alone", alone, "accuracy", "majority_baseline", "calibration_error")
        for decoding in ("threshold", "joint"):
            scores = evaluate(dialogs, variant(model, rescore=True, decoding=decoding)).measures()
            keys = ("accuracy", "boundary_f1", "dser", "never_split_dser", "der")
            known = (key for key in keys if scores[key] is not None)
            show(f"{style}, rescored, {decoding}", scores, *known)
    show("predict_next", next_acts(model, test))
    if corpus == "swda":
        rejection(model, test)


def topics(tagset: str) -> None:
    training, dev, test = (load("clinc150", split, tagset) for split in ("train", "dev", "test"))
    model = train(training, dev, segmenter="none")
    print("clinc150", tagset)
    show("test", evaluate(test, model).measures(), "accuracy", "majority_baseline")
    rejection(model, test)


if __name__ == "__main__":
    for name in CORPORA:
        acts(name)
    for name in ("domains", "intents"):
        topics(name)
