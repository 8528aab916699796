"""Choose a trained model's tagging settings on development data, and record its scores there."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from da_component.contracts.deferred_file import Contents
from da_component.contracts.training_job import Progress
from da_component.evaluation.evaluate import as_test, count_acts, count_segments, evaluate
from da_component.records.dialog import Dialog
from da_component.records.view import Floats
from da_component.settings import Settings
from da_component.tagging.manifest import Manifest, tagging_choices
from da_component.tagging.model import Model

_MOST_TRIAL_TURNS = 4000
# F1 is flat around its peak, so on a small set a few boundaries could move the peak far.
_LUCKY_BOUNDARIES, _MOST_F1_LUCK = 5, 0.015
# The share of units that each must put right to be worth its time.
_RESCORING_GAIN = 0.002
_JOINT_GAIN = 0.01


def tune(
    manifest: Manifest,
    contents: Contents,
    dev: Sequence[Dialog],
    settings: Settings,
    progress: Progress,
) -> Manifest:
    """What the user set stands; development data decides the rest."""
    progress("Tuning", 0, 3)
    chosen = tagging_choices(settings)
    if "threshold" not in chosen:
        chosen["threshold"] = best_threshold(Model(manifest, contents), dev)
    manifest = replace(manifest, settings=replace(manifest.settings, **chosen))
    progress("Tuning", 1, 3)
    if manifest.plugins.sequence_model:
        trial = dev[:: sum(len(dialog.turns) for dialog in dev) // _MOST_TRIAL_TURNS + 1]
        for key, value, share, margin in (
            ("rescore", True, _acts_right, _RESCORING_GAIN),
            ("decoding", "joint", _units_right, _JOINT_GAIN),
        ):
            if key not in chosen:
                candidate = replace(manifest, settings=replace(manifest.settings, **{key: value}))
                gain = share(Model(candidate, contents), trial) - share(
                    Model(manifest, contents), trial
                )
                manifest = candidate if gain >= margin else manifest
    progress("Tuning", 2, 3)
    scores = evaluate(dev, Model(manifest, contents)).measures()
    progress("Tuning", 3, 3)
    return replace(manifest, scores={"dev": scores})


def best_threshold(model: Model, dev: Sequence[Dialog]) -> float:
    """The threshold with the best boundary F1."""
    probabilities: list[Floats] = [np.empty(0)]
    truths = [np.empty(0, bool)]
    for _, steps in model.tag_steps(map(as_test, dev), keep_units=True):
        for step in steps:
            if step.reference and step.boundaries is not None:
                truth = np.zeros(len(step.boundaries), bool)
                truth[[stop - 1 for _, stop in step.view.spans]] = True
                probabilities.append(step.boundaries[:-1])
                truths.append(truth[:-1])
    probability, truth = np.concatenate(probabilities), np.concatenate(truths)
    if not truth.any():
        return 0.5

    def f1(threshold: float) -> float:
        cut = probability > threshold
        return float(2 * (cut & truth).sum() / (cut.sum() + truth.sum()))

    # Of equally good thresholds, the one nearest a half makes the fewest errors, and wins.
    scores = {step / 100: f1(step / 100) for step in range(1, 100)}
    good = max(scores.values()) - min(_MOST_F1_LUCK, _LUCKY_BOUNDARIES / truth.sum())
    return min((t for t, score in scores.items() if score >= good), key=lambda t: abs(t - 0.5))


def _acts_right(model: Model, dev: Sequence[Dialog]) -> float:
    counts = list(count_acts(model, dev))
    return sum(c.right for c in counts) / max(1, sum(c.units for c in counts))


def _units_right(model: Model, dev: Sequence[Dialog]) -> float:
    """At both ends, and in their act."""
    counts = list(count_segments(model, dev))
    return sum(c.matched_with_act for c in counts) / max(1, sum(c.units for c in counts))
