"""Train every part from the data alone, and then the settings that development data decides."""

from msgspec.structs import replace

from da_component.contracts.deferred_file import Contents
from da_component.contracts.parts import NeverCuts
from da_component.contracts.registry import installed
from da_component.contracts.training_job import Progress, TrainingJob
from da_component.errors import InputError, SettingsError
from da_component.evaluation.evaluate import count_acts
from da_component.settings import DEFAULT_IDENTIFIER, DEFAULT_PARTS, Settings
from da_component.tagging.manifest import (
    Manifest,
    Plugins,
    TaggingDefaults,
    tagging_choices,
)
from da_component.tagging.model import Model
from da_component.tagging.structure.layout import lay_out
from da_component.training.corpus import Corpus
from da_component.training.examples import labelled_views, name_acts_by_dimensions, tagset
from da_component.training.labels import label_warnings
from da_component.training.report import Report
from da_component.training.structure import agrees_with_structure
from da_component.training.tuning import tune


def train_afresh(
    corpus: Corpus, settings: Settings, progress: Progress, report: Report
) -> tuple[Manifest, Contents]:
    parts = {kind: getattr(settings, kind) or usual for kind, usual in DEFAULT_PARTS.items()}
    settings, segmenter_name = replace(_with_languages(settings), **parts), parts["segmenter"]
    train_dialogs, dev_dialogs = corpus.train, corpus.dev
    tagging = TaggingDefaults(**tagging_choices(settings))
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
    structure = settings.structure
    if structure is None:
        segmenter = installed().load("segmenter", segmenter_name)
        whole = isinstance(segmenter, NeverCuts) and segmenter.never_cuts
        structure = not whole and agrees_with_structure(train_views + dev_views, labels)
    for view in train_views + dev_views if structure else ():
        lay_out(view)
    job = TrainingJob(
        train_views,
        dev_views,
        labels,
        dimensions,
        settings,
        progress=progress,
        minor_acts=[*tagging.courtesy_acts, *tagging.filler_acts],
    )
    plugins = Plugins(
        segmenter_name,
        settings.classifier if labels else None,
        settings.sequence_model if labels else None,
        settings.normaliser,
        settings.annotators,
        settings.language_identifier,
    )
    train_parts(job, plugins)
    manifest = Manifest(
        name="model",
        plugins=plugins,
        settings=TaggingDefaults(structure=structure),
        word_breaks="marks",
        languages=settings.languages,
        labels=labels,
        dimensions=dimensions,
        data={
            "train": {"dialogs": len(train_dialogs), "turns": len(train_views)},
            "dev": {"dialogs": len(dev_dialogs), "turns": len(dev_views)},
        },
    )
    manifest = tune(manifest, job.files.contents, dev_dialogs, settings, progress)
    report.warnings += label_warnings(corpus.labels, ())
    if labels and dev_dialogs is not train_dialogs and (corpus.has_dev or not corpus.guesses):
        counts = count_acts(Model(manifest, job.files.contents), dev_dialogs)
        report.measure(list(counts), "development data")
    return manifest, job.files.contents


def _with_languages(settings: Settings) -> Settings:
    """A model that lists its languages needs a part that tells them from the others."""
    if not settings.languages:
        if settings.language_identifier:
            raise SettingsError("language_identifier: also list the model's `languages`.")
        return settings
    return replace(settings, language_identifier=settings.language_identifier or DEFAULT_IDENTIFIER)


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
