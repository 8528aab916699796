"""Train a model: read and look over the data, choose a way, and report on the result."""

import logging
import os
from collections.abc import Iterable
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from da_component.contracts.registry import installed
from da_component.contracts.settings_check import check_settings, named_parts
from da_component.contracts.training_job import Progress, no_progress
from da_component.files.reading import read_dialogs, read_for_training
from da_component.paths import user_path
from da_component.records.dialog import Dialog
from da_component.records.language import checked_language
from da_component.records.turn_input import checked_dialog
from da_component.tagging.manifest import check_replaceable, digests
from da_component.tagging.model import Model
from da_component.training.afresh import train_afresh
from da_component.training.choice import choose_plan
from da_component.training.codes import read_codes
from da_component.training.corpus import Corpus
from da_component.training.labels import as_examples, in_codes
from da_component.training.on_base import train_on_base
from da_component.training.report import Report

log = logging.getLogger("da_component")

Dialogs = Iterable[Dialog] | str | os.PathLike[str]


def train(
    corpus: Dialogs = (),
    dev: Dialogs | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    name: str | None = None,
    progress: Progress = no_progress,
    **settings: Any,
) -> Model:
    """Train on labelled dialogs, on descriptions of codes, or on both.

    Unless a method is named, the best for the data is chosen. The model's `manifest.report` says
    which and why, and how well it does.

    Args:
        corpus: The dialogs, or the path of their file, their folder or a published corpus.
        dev: Held-out dialogs for tuning. By default a published corpus gives its own development
            split, any other spares a tenth, and a small one is cross-validated.
        output: The folder to save the model in. It may hold an earlier model and nothing else.
        name: The model's name. By default it is the folder's.
        progress: Called with the task, the steps done and the steps in all.
        **settings: Keys of docs/reference/settings.md, such as `codes`, `classifier` and `options`.
    """
    checked = check_settings(settings)
    languages = list(dict.fromkeys(map(checked_language, checked.languages)))
    checked = replace(checked, languages=languages)
    for kind, plugin in named_parts(checked):
        installed().load(kind, plugin)  # A broken one must not fail after an hour of training.
    folder = None if output is None else user_path(output)
    if folder:
        check_replaceable(folder)
    codes, report = read_codes(checked.codes), Report()
    dialogs, dev_dialogs = _read(corpus, dev)
    if any(turn.model and turn.reference_units for dialog in dialogs for turn in dialog.turns):
        report.warnings.append(
            "Tagged turns that have `reference_units` are learnt from those. Any correction that "
            "you made to their `units` goes unused."
        )
    if codes.descriptions:
        dialogs, warnings = in_codes([*dialogs, *codes.examples], codes.descriptions)
        report.warnings += warnings
        dev_dialogs = dev_dialogs and in_codes(dev_dialogs, codes.descriptions)[0]
    if plan := choose_plan(checked, [*dialogs, *(dev_dialogs or ())], report):
        dialogs = [example for dialog in dialogs for example in as_examples(dialog)]
    data = Corpus(dialogs, dev_dialogs, checked.seed)
    report.count(data.labels, codes.descriptions)
    if plan:
        draft = train_on_base(plan, data, codes.descriptions, checked, progress, report)
        manifest, contents = draft.manifest, draft.files.contents
    else:
        manifest, contents = train_afresh(data, checked, progress, report)
    _say_why_unscored(report, data)
    name = name or (folder.resolve().name if folder else "model")
    manifest = replace(
        manifest,
        name=name.encode(errors="backslashreplace").decode(),  # A folder's need not be Unicode.
        options=checked.options,
        report=to_builtins(report),
        files=digests(contents),
    )
    model = Model(manifest, contents, replace(checked, corpus=None, dev=None, codes=None))
    if folder:
        model.save(folder)
    for warning in report.warnings:
        log.warning("%s", warning)
    for reason in report.reasons:
        log.info("%s", reason)
    return model


def _read(corpus: Dialogs, dev: Dialogs | None) -> tuple[list[Dialog], list[Dialog] | None]:
    if isinstance(corpus, str | os.PathLike):
        corpus, own_dev = read_for_training(corpus)
        dev = own_dev if dev is None else dev
    if isinstance(dev, str | os.PathLike):
        dev = read_dialogs(dev, default_split="dev")
    dialogs = list(map(checked_dialog, corpus))
    return dialogs, None if dev is None else list(map(checked_dialog, dev))


def _say_why_unscored(report: Report, data: Corpus) -> None:
    if data.guesses and not data.has_dev:
        report.reasons.append(
            f"{data.guesses:,} acts have a confidence, so they count as a model's guesses, which "
            "can give no score. Delete the confidence of any that you have checked."
        )
    elif data.labels and not report.score:
        report.reasons.append("There are too few labels to give a score.")
