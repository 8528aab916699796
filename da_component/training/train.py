"""Train a model: its parts in order, then the settings that development data decides."""

import os
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from da_component.contracts.parts import NeverCuts
from da_component.contracts.registry import installed
from da_component.contracts.settings_check import check_settings, named_parts
from da_component.contracts.training_job import Progress, TrainingJob, no_progress
from da_component.errors import InputError, SettingsError
from da_component.files.reading import read_dialogs, read_for_training
from da_component.paths import user_path
from da_component.records.dialog import Dialog
from da_component.records.language import checked_language
from da_component.records.turn_input import checked_dialog
from da_component.settings import DEFAULT_IDENTIFIER, Settings
from da_component.tagging.manifest import (
    Manifest,
    Plugins,
    TaggingDefaults,
    check_replaceable,
    digests,
    tagging_choices,
)
from da_component.tagging.model import Model
from da_component.tagging.structure.layout import lay_out
from da_component.training.examples import hold_out, labelled_views, name_acts_by_dimensions, tagset
from da_component.training.structure import agrees_with_structure
from da_component.training.tuning import tune

Dialogs = Iterable[Dialog] | str | os.PathLike[str]


def train(
    corpus: Dialogs,
    dev: Dialogs | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    name: str | None = None,
    progress: Progress = no_progress,
    **settings: Any,
) -> Model:
    """Train on labelled dialogs.

    Args:
        corpus: The dialogs, or the path of their file, their folder or a published corpus.
        dev: Held-out dialogs for tuning. By default a published corpus gives its own development
            split, and any other spares a tenth.
        output: The folder to save the model in. It may hold an earlier model and nothing else.
        name: The model's name. By default it is the folder's.
        progress: Called with the task, the steps done and the steps in all.
        **settings: Keys of docs/settings.md, such as `segmenter`, `classifier` and `options`.
    """
    checked = _with_languages(check_settings(settings))
    for kind, plugin in named_parts(checked):
        installed().load(kind, plugin)  # A broken one must not fail after an hour of training.
    folder = None if output is None else user_path(output)
    if folder:
        check_replaceable(folder)
    train_dialogs, dev_dialogs = _read(corpus, dev, checked.seed)
    tagging = TaggingDefaults(**tagging_choices(checked))
    train_views, dev_views = (
        labelled_views(part, tagging) for part in (train_dialogs, dev_dialogs)
    )
    for views, what in ((train_views, "corpus"), (dev_views, "development data")):
        if not views:
            raise InputError(f"no turn of the {what} has `units` or an `act`.")
    labels, dimensions = tagset(train_views + dev_views)
    if dimensions and not labels:
        name_acts_by_dimensions(train_views + dev_views)
        labels, _ = tagset(train_views + dev_views)
    structure = checked.structure
    if structure is None:
        segmenter = installed().load("segmenter", checked.segmenter)
        whole = isinstance(segmenter, NeverCuts) and segmenter.never_cuts
        structure = not whole and agrees_with_structure(train_views + dev_views, labels)
    for view in train_views + dev_views if structure else ():
        lay_out(view)
    job = TrainingJob(
        train_views,
        dev_views,
        labels,
        dimensions,
        checked,
        progress=progress,
        minor_acts=[*tagging.courtesy_acts, *tagging.filler_acts],
    )
    plugins = Plugins(
        checked.segmenter,
        checked.classifier if labels else None,
        checked.sequence_model if labels else None,
        checked.normaliser,
        checked.annotators,
        checked.language_identifier,
    )
    train_parts(job, plugins)
    name = name or (folder.resolve().name if folder else "model")
    manifest = Manifest(
        name=name.encode(errors="backslashreplace").decode(),  # A folder's need not be Unicode.
        plugins=plugins,
        settings=TaggingDefaults(structure=structure),
        word_breaks="marks",
        languages=checked.languages,
        labels=labels,
        dimensions=dimensions,
        options=checked.options,
        data={
            "train": {"dialogs": len(train_dialogs), "turns": len(train_views)},
            "dev": {"dialogs": len(dev_dialogs), "turns": len(dev_views)},
        },
        files=digests(job.files.contents),
    )
    manifest = tune(manifest, job.files.contents, dev_dialogs, checked, progress)
    model = Model(manifest, job.files.contents, replace(checked, corpus=None, dev=None))
    if folder:
        model.save(folder)
    return model


def _with_languages(settings: Settings) -> Settings:
    """A model that lists its languages needs a part that tells them from the others."""
    if not settings.languages:
        if settings.language_identifier:
            raise SettingsError("language_identifier: also list the model's `languages`.")
        return settings
    return replace(
        settings,
        languages=list(dict.fromkeys(map(checked_language, settings.languages))),
        language_identifier=settings.language_identifier or DEFAULT_IDENTIFIER,
    )


def _read(corpus: Dialogs, dev: Dialogs | None, seed: int) -> tuple[list[Dialog], list[Dialog]]:
    if isinstance(corpus, str | os.PathLike):
        corpus, own_dev = read_for_training(corpus)
        dev = own_dev if dev is None else dev
    if isinstance(dev, str | os.PathLike):
        dev = read_dialogs(dev, default_split="dev")
    dialogs = list(map(checked_dialog, corpus))
    return hold_out(dialogs, seed) if dev is None else (dialogs, list(map(checked_dialog, dev)))


def train_parts(job: TrainingJob, plugins: Plugins) -> None:
    for kind, name, folder in plugins.parts():
        job.progress(f"Training the {kind}", 0, 1)
        job.parts[kind] = part = job.train_part(kind, name, folder)
        job.progress(f"Training the {kind}", 1, 1)
        if kind == "language identifier":
            for view in job.train + job.dev:
                view.language = view.language or part.identify(view, None)
        if kind == "normaliser":
            for view in job.train + job.dev:
                view.words = part.normalise(view)
