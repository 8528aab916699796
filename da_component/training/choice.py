"""Decide from the settings and the data whether to build on a base model, and with what."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from da_component.contracts.parts import BuildsOnBase
from da_component.contracts.registry import installed
from da_component.contracts.settings_check import named_parts
from da_component.errors import InputError, SettingsError
from da_component.records.dialog import Dialog
from da_component.records.labels import count_labels
from da_component.records.language import language_code, language_name
from da_component.records.reference import labelled_units
from da_component.settings import ADAPTED, FEW_SHOT, Settings
from da_component.tagging.model import Model, load_model
from da_component.training.base_views import languages_of
from da_component.training.report import Report

_LEAST_SHARE_IN_BASE_ACTS = 0.8
_MOST_SHARE_UNREAD = 0.3


@dataclass
class Plan:
    base: Model
    classifier: str
    has_rivals: bool
    """Whether other classifiers may take its place by doing better."""
    languages: list[str]
    """Those of the data that the base reads, the commonest first."""


def builds_on_base(classifier: str) -> bool:
    return isinstance(installed().load("classifier", classifier), BuildsOnBase)


def choose_plan(settings: Settings, dialogs: Sequence[Dialog], report: Report) -> Plan | None:
    """None if every part is to be trained from the data alone."""
    named = settings.classifier
    if not named and (settings.codes or FEW_SHOT in settings.options):
        named = FEW_SHOT
    if named and builds_on_base(named):
        if settings.normaliser or settings.language_identifier:
            raise SettingsError(f"'{named}' takes no normaliser and no language_identifier.")
    elif settings.codes:
        raise SettingsError(f"'{named}' cannot use codes; leave the classifier to be chosen.")
    elif named_parts(settings) or settings.options:
        report.reasons.append("A method was named, so no other was tried.")
        return None
    counts = count_labels(dialogs)
    units = (unit for dialog in dialogs for turn in dialog.turns for unit in labelled_units(turn))
    if not named and (not counts or any(unit.dimensions for unit in units)):
        has = "dimensions" if counts else "no acts"
        report.reasons.append(f"The data has {has}, so every part is trained from it alone.")
        return None
    base = _load_base(settings)
    found = languages_of(base, dialogs)
    if unread := _unread_language(base, found, settings):
        cause = f"{base.manifest.name} does not read {language_name(unread)}"
        if named:
            raise InputError(f"{cause}, and '{named}' builds on it; train on examples alone.")
        report.reasons.append(f"{cause}, so every part is trained from the data alone.")
        return None
    languages = [code for code, _ in found.most_common() if code in base.languages]
    if named:
        report.reasons += [f"Only {named} reads a list of codes."] if settings.codes else []
        return Plan(base, named, False, languages)
    if sum(counts[act] for act in base.labels) >= _LEAST_SHARE_IN_BASE_ACTS * counts.total():
        report.reasons.append(
            f"The labels are acts of {base.manifest.name}, so that model is adapted to them and "
            f"keeps all of its acts. For your labels alone, name the classifier {FEW_SHOT}."
        )
        return Plan(base, ADAPTED, False, languages)
    return Plan(base, FEW_SHOT, True, languages)


def _load_base(settings: Settings) -> Model:
    told = {key: getattr(settings, key) for key in ("language", "expected_language", "threads")}
    base = load_model(settings.base, **told)
    manifest = base.manifest
    if manifest.base or manifest.plugins.normaliser or not manifest.labels:
        raise SettingsError(
            f"base: '{settings.base}' cannot be built on, as it has no acts, a normaliser or a "
            "base of its own; train on all of your labelled files at once."
        )
    # Labelled units may end where a model of release 1.0.0 saw no break between words.
    return Model(replace(manifest, word_breaks="marks"), base.contents, base.settings)


def _unread_language(base: Model, found: Counter[str], settings: Settings) -> str | None:
    for name in settings.languages:
        if (code := language_code(name)) not in base.languages:
            return code
    unread = Counter({code: n for code, n in found.items() if code not in base.languages})
    if base.languages and unread.total() > _MOST_SHARE_UNREAD * found.total():
        return unread.most_common(1)[0][0]
    return None
