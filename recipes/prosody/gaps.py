"""Score decisions at the gaps between the words of a turn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from da_builtins.prosody.times import word_times
from da_builtins.prosody.timing_features import pauses_after
from da_component import Dialog, Model
from da_component.plugin import Floats
from da_component.records.reference import place_units

_RESAMPLES = 2000


@dataclass
class Gaps:
    dialog: NDArray[np.intp]
    truth: NDArray[np.bool_]
    probability: Floats
    pause: Floats
    """NaN where it is not known."""

    def errors(self, cut: NDArray[np.bool_]) -> NDArray[np.intp]:
        """For each dialog."""
        return np.bincount(self.dialog, cut != self.truth).astype(np.intp)

    def row(self, name: str, cut: NDArray[np.bool_]) -> str:
        errors = self.errors(cut).sum()
        f1 = 2 * (cut & self.truth).sum() / (cut.sum() + self.truth.sum())
        return f"{name:32} errors {errors:6,}  accuracy {1 - errors / len(cut):.2%}  F1 {f1:.3f}"


def gaps_of(model: Model, dialogs: Iterable[Dialog]) -> Gaps:
    rows = []
    for number, (dialog, steps) in enumerate(model.tag_steps(dialogs)):
        for turn, step in zip(dialog.turns, steps):
            if not turn.reference_units or step.boundaries is None:
                continue
            table = np.full((4, len(step.boundaries)), np.nan)
            table[0], table[1], table[2] = number, 0, step.boundaries
            table[1, [stop - 1 for _, stop in place_units(step.view, turn.reference_units)[0]]] = 1
            if (times := word_times(step.view)) is not None:
                table[3] = pauses_after(times)
            rows.append(table[:, :-1])
    numbers, truth, probability, pause = np.hstack(rows)
    return Gaps(numbers.astype(np.intp), truth > 0, probability, pause)


def gain(gaps: Gaps, cut: NDArray[np.bool_], baseline: NDArray[np.bool_]) -> str:
    """The share of the baseline's errors saved and the F1 won, with 95% intervals over dialogs."""
    counts = np.array(
        [[gaps.errors(c), np.bincount(gaps.dialog, c & gaps.truth)] for c in (cut, baseline)]
    )
    dialogs = counts.shape[-1]
    draws = np.random.default_rng(0).integers(dialogs, size=(_RESAMPLES, dialogs))
    # The first draw is the corpus as it is.
    draws[0] = np.arange(dialogs)
    errors, found = counts[..., draws].sum(-1).transpose(1, 0, 2)
    f1 = 2 * found / (2 * found + errors)

    def shown(values: Floats, form: str) -> str:
        low, high = np.percentile(values, [2.5, 97.5])
        return f"{values[0]:{form}}" + (f" ({low:{form}} to {high:{form}})" if dialogs > 1 else "")

    return (
        f"{shown(1 - errors[0] / errors[1], '.1%')} fewer errors, F1 {shown(f1[0] - f1[1], '+.3f')}"
    )


def compare(forms: Sequence[tuple[str, Model, list[Dialog]]]) -> None:
    """Print each form of the same dialogs at its model's threshold, against the first."""
    baseline = None
    for name, model, dialogs in forms:
        gaps = gaps_of(model, dialogs)
        cut = gaps.probability > model.pipeline.settings.threshold
        if baseline is None:
            print(f"{len(cut):,} gaps, {gaps.truth.sum():,} boundaries")
            print(gaps.row("never split", np.zeros_like(cut)))
            print(gaps.row(name, cut))
            baseline = cut
        else:
            print(gaps.row(name, cut), "", gain(gaps, cut, baseline), flush=True)
