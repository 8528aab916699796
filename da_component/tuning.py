"""Choose a trained model's tagging settings on development data, and record its scores there."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import asdict, replace

from da_component.dialog import Dialog
from da_component.evaluation import as_test, count_acts, evaluate
from da_component.manifest import Manifest
from da_component.model import Model
from da_component.reference import place_units
from da_component.settings import Settings
from da_component.training_job import Progress
from da_component.view import Floats


def tune(
    manifest: Manifest,
    contents: dict[str, bytes],
    dev: Sequence[Dialog],
    settings: Settings,
    progress: Progress,
) -> Manifest:
    """What the user set stands; development data decides the rest."""
    progress("Tuning", 0, 3)
    chosen = {k: v for k in asdict(manifest.settings) if (v := getattr(settings, k)) is not None}
    if "threshold" not in chosen:
        chosen["threshold"] = best_threshold(Model(manifest, contents), dev)
    manifest = replace(manifest, settings=replace(manifest.settings, **chosen))
    progress("Tuning", 1, 3)
    if manifest.plugins.sequence_model:
        variants = (manifest, replace(manifest, rescore=True))
        manifest = max(variants, key=lambda variant: _acts_right(Model(variant, contents), dev))
    progress("Tuning", 2, 3)
    scores = evaluate(dev, Model(manifest, contents)).measures()
    progress("Tuning", 3, 3)
    return replace(manifest, scores={"dev": scores})


def best_threshold(model: Model, dev: Sequence[Dialog]) -> float:
    """The threshold with the best boundary F1."""
    probabilities: list[Floats] = [np.empty(0)]
    truths = [np.empty(0, bool)]
    for dialog, steps in model.tag_steps(map(as_test, dev), keep_units=True):
        for turn, step in zip(dialog.turns, steps):
            if turn.reference_units and step.boundaries is not None:
                spans, _ = place_units(step.view, turn.reference_units)
                truth = np.zeros(len(step.boundaries), bool)
                truth[[stop - 1 for _, stop in spans]] = True
                probabilities.append(step.boundaries[:-1])
                truths.append(truth[:-1])
    probability, truth = np.concatenate(probabilities), np.concatenate(truths)
    if not truth.any():
        return 0.5

    def f1(threshold: float) -> float:
        cut = probability > threshold
        return float(2 * (cut & truth).sum() / (cut.sum() + truth.sum()))

    # Of equally good thresholds, the one nearest a half comes first and wins.
    return max(sorted((step / 100 for step in range(1, 100)), key=lambda t: abs(t - 0.5)), key=f1)


def _acts_right(model: Model, dev: Sequence[Dialog]) -> int:
    return sum(counts.right for counts in count_acts(model, dev))
