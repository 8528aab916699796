"""Measure a model on labelled dialogs."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from da_component.contracts.reports import Mistake
from da_component.contracts.training_job import Progress, no_progress
from da_component.errors import InputError
from da_component.evaluation.intervals import Shares, interval, kappa_interval
from da_component.evaluation.measures import (
    ActCounts,
    SegmentCounts,
    act_of,
    heard_as,
    no_act_as_no_code,
    recalls,
    share,
)
from da_component.files.reading import read_dialogs
from da_component.records.dialog import NO_CODE, Dialog
from da_component.records.labels import is_guess, spelt_as, units_of
from da_component.records.reference import labelled_units
from da_component.records.turn_input import checked_dialog
from da_component.settings import DEFAULT_MODEL
from da_component.tagging.model import Model, as_model

log = logging.getLogger("da_component")

_MOST_MISTAKES = 2000
_FEWEST_OF_A_CONFUSION = 5


@dataclass
class Evaluation:
    model: str
    acts: ActCounts = field(default_factory=ActCounts)
    segments: SegmentCounts = field(default_factory=SegmentCounts)
    sweep: dict[float, SegmentCounts] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    """The first wrong acts on reference units, and after those the first few of each confusion."""
    by_dialog: dict[str, list[Shares]] = field(default_factory=dict)
    """For some measures, what each dialog adds to them."""
    confusions_by_dialog: list[Counter[tuple[str, str]]] = field(default_factory=list)

    def __getitem__(self, key: str) -> Any:
        measures = self.measures()
        return measures[key] if key in measures else self.to_dict()[key]

    def measures(self) -> dict[str, Any]:
        """The headline figures, as fractions."""
        return {**self.acts.measures(), **self.segments.measures()}

    def intervals(self) -> dict[str, list[float]]:
        """95% intervals, by resampling whole dialogs."""
        found = {key: interval(dialogs) for key, dialogs in self.by_dialog.items()}
        found["kappa"] = kappa_interval(self.confusions_by_dialog)
        return {key: bounds for key, bounds in found.items() if bounds}

    def to_dict(self) -> dict[str, Any]:
        """Everything as JSON values."""
        acts = self.acts.per_act()
        end_to_end = recalls(self.segments.confusions)
        for act, scores in acts.items():
            scores["end_to_end_recall"] = share(*end_to_end.get(act, (0, 0)))
        report = {
            "model": self.model,
            "turns": self.segments.turns,
            "units": self.segments.units,
            "labelled_units": self.acts.units,
            "units_with_several_acts": self.acts.with_several_acts,
            **self.measures(),
            "intervals": self.intervals(),
            "boundaries": self.segments.boundary_table(),
            "acts": acts,
            "confusions": [
                {"reference": wanted, "predicted": got, "count": count}
                for (wanted, got), count in self.acts.confusions.most_common()
                if wanted != got
            ],
        }
        if self.acts.tags:
            report["dimensions"] = self.acts.dimension_measures()
        if self.sweep:
            report["sweep"] = [{"threshold": t, **c.measures()} for t, c in self.sweep.items()]
        return report


def evaluate(
    corpus: Iterable[Dialog] | str | os.PathLike[str],
    model: Model | str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    thresholds: Sequence[float] = (),
    progress: Progress = no_progress,
    **settings: Any,
) -> Evaluation:
    """Measure on labelled dialogs.

    Args:
        corpus: The dialogs or their path. A published corpus gives its test split.
        model: A shipped model's name, a model's folder, or a loaded model.
        thresholds: Each adds a row to the sweep.
        progress: Called with the task, the steps done and the steps in all.
        **settings: Keys of docs/reference/settings.md that change the tagging, such as `threshold`.
    """
    model = as_model(model, settings)
    if isinstance(corpus, str | os.PathLike):
        corpus = read_dialogs(corpus, default_split="test")
    dialogs = spelt_as(list(map(checked_dialog, corpus)), [NO_CODE, *model.labels])
    if any(guesses := list(map(is_guess, units_of(dialogs)))):
        log.warning(
            "%s of the %s labels have a confidence, so they are a model's guesses, and the scores "
            "may be far too high. Delete the confidence of any that you have checked.",
            f"{sum(guesses):,}",
            f"{len(guesses):,}",
        )
    evaluation, passes = Evaluation(model.id), 2 + len(thresholds)

    def watched(done_passes: int) -> Iterator[Dialog]:
        for done, dialog in enumerate(dialogs, done_passes * len(dialogs) + 1):
            yield dialog
            progress("Measuring", done, passes * len(dialogs))

    def add(key: str, shares: Shares) -> None:
        evaluation.by_dialog.setdefault(key, []).append(shares)

    for segments in count_segments(model, watched(0)):
        evaluation.segments += segments
        wrong_gaps = segments.missed + segments.spurious
        add("end_to_end_mean_recall", recalls(segments.confusions))
        for key, pair in {
            "end_to_end_accuracy": (segments.acts_right, segments.labelled_units),
            "boundary_accuracy": (segments.gaps - wrong_gaps, segments.gaps),
            "boundary_f1": (2 * segments.found, 2 * segments.found + wrong_gaps),
            "dser": (segments.units - segments.matched, segments.units),
            "der": (segments.units - segments.matched_with_act, segments.units),
        }.items():
            add(key, {"all": pair})
    if not evaluation.segments.turns:
        raise InputError(
            "no turn of the corpus has `units` or an `act`, so there is nothing to measure."
        )
    for acts in count_acts(model, watched(1), evaluation.mistakes):
        evaluation.acts += acts
        evaluation.confusions_by_dialog.append(no_act_as_no_code(acts.confusions))
        add("accuracy", {"all": (acts.right, acts.units)})
        add("mean_recall", recalls(acts.confusions))
    for number, threshold in enumerate(thresholds, 2):
        evaluation.sweep[threshold] = SegmentCounts()
        variant = model.with_settings(threshold=threshold, decoding="threshold")
        for segments in count_segments(variant, watched(number)):
            evaluation.sweep[threshold] += segments
    return evaluation


def count_segments(model: Model, dialogs: Iterable[Dialog]) -> Iterator[SegmentCounts]:
    """For each dialog, how the model's own units compare with the reference."""
    for dialog, steps in model.tag_steps(map(as_test, dialogs)):
        counts = SegmentCounts()
        for turn, step in zip(dialog.turns, steps):
            if turn.reference_units and turn.units:
                hidden = step.layout.hidden_words if step.layout else 0
                counts.add(step.reference, turn.units, len(step.view.words) + hidden)
        yield counts


def count_acts(
    model: Model, dialogs: Iterable[Dialog], mistakes: list[Mistake] | None = None
) -> Iterator[ActCounts]:
    """For each dialog, how the model labels the reference's units."""
    kept: Counter[tuple[str, str]] = Counter()
    for dialog, steps in model.tag_steps(map(as_test, dialogs), keep_units=True):
        counts = ActCounts()
        for index, (turn, step) in enumerate(zip(dialog.turns, steps)):
            for reference, tagged in zip(step.reference, turn.units):
                counts.add(reference, tagged)
                if (
                    mistakes is None
                    or not reference.acts
                    or heard_as(reference, act_of(tagged)) in reference.acts
                ):
                    continue
                confusion = reference.acts[0], act_of(tagged)
                if len(mistakes) < _MOST_MISTAKES or kept[confusion] < _FEWEST_OF_A_CONFUSION:
                    kept[confusion] += 1
                    context = dialog.turns[max(0, index - 2) : index + 1]
                    mistakes.append(Mistake(dialog.id, context, reference, tagged, act_of(tagged)))
        yield counts


def as_test(dialog: Dialog) -> Dialog:
    """A turn's `act` is a label here, so the model is not told it."""
    turns = [
        replace(turn, known_act=None, units=labelled_units(turn)) if turn.known_act else turn
        for turn in dialog.turns
    ]
    return replace(dialog, turns=turns)
