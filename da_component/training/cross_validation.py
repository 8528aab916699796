"""Score a classifier on all of a small corpus, each part of it by a model of the other parts."""

from collections.abc import Sequence
from dataclasses import replace

from da_component.contracts.parts import Classifier
from da_component.contracts.training_job import TrainingJob
from da_component.evaluation.measures import ActCounts
from da_component.records.view import TurnView
from da_component.tagging.results import scored_units

FOLDS = 10
_FEWEST_DIALOGS = 5

Group = list[TurnView]
"""Turns that stay together, since each would give the others away."""


def into_folds(by_dialog: Sequence[Group]) -> list[list[Group]]:
    """Whole dialogs, or with few of them turns. The order of the corpus makes no difference."""
    if len(by_dialog) < _FEWEST_DIALOGS:
        by_dialog = [[view] for views in by_dialog for view in views]
    copies: dict[tuple[str, ...], Group] = {}
    for views in by_dialog:
        copies.setdefault(tuple(view.turn.text.casefold() for view in views), []).extend(views)

    def first_label(group: Group) -> str:
        return min(act for view in group for unit in view.reference for act in unit.acts)

    # Dealt out label by label, each fold gets its share of each.
    groups = sorted((copies[texts] for texts in sorted(copies)), key=first_label)
    return [groups[fold::FOLDS] for fold in range(min(FOLDS, len(groups)))]


def views_of(folds: Sequence[list[Group]]) -> list[TurnView]:
    return [view for fold in folds for group in fold for view in group]


def with_tuning_fold(job: TrainingJob, folds: Sequence[list[Group]], tunes: bool) -> TrainingJob:
    """A classifier that tunes itself on development data gets one of the folds for that."""
    train = views_of(folds[1:] if tunes else folds)
    return replace(job, train=train or views_of(folds), dev=views_of(folds[:1]))


def cross_validate(
    job: TrainingJob, name: str, folds: list[list[Group]], tunes: bool
) -> list[ActCounts]:
    """The counts of each group. The job's own files are left as they are."""
    counts = []
    for number, held_out in enumerate(folds):
        job.progress(f"Trying {name}", number, len(folds))
        trial = with_tuning_fold(job, folds[number + 1 :] + folds[:number], tunes)
        trial = replace(trial, files=replace(job.files, contents=dict(job.files.contents)))
        classifier = trial.train_part("classifier", name, "classifier")
        counts += [count_right(classifier, group) for group in held_out]
    job.progress(f"Trying {name}", len(folds), len(folds))
    return counts


def count_right(classifier: Classifier, views: Group) -> ActCounts:
    counts = ActCounts()
    for view, scores in zip(views, classifier.classify(views)):
        for reference, unit in zip(
            view.reference, scored_units(view, scores, classifier.labels, 0)
        ):
            counts.add(reference, unit)
    return counts
