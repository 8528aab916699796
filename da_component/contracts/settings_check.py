"""Check settings where they are given, with the names of plugins in them."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from da_component.contracts.hookspecs import PART_KINDS
from da_component.contracts.registry import installed
from da_component.errors import PluginError, SettingsError, suggest
from da_component.records.language import UNDETERMINED, language_code
from da_component.settings import Settings, parse_settings

_SCHEME = re.compile(r"[\w+-]+(?=:|$)")


class UnknownPluginSetting(SettingsError, PluginError):
    """A setting names a plugin that is not installed."""


def check_settings(values: Mapping[str, Any]) -> Settings:
    """Refuse an unknown key, a bad value or an unknown plugin. No plugin's class is imported."""
    settings, registry = parse_settings(values, Settings), installed()
    named = [("store", store_scheme(settings.store)), *named_parts(settings)]
    try:
        for kind, name in named:
            registry.find(kind, name)
    except PluginError as error:
        raise UnknownPluginSetting(error) from None
    known = {name for kind in PART_KINDS for name in registry.names(kind)}
    for name in settings.options.keys() - known:
        raise SettingsError(f"options: there is no plugin named '{name}'; {suggest(name, known)}")
    for key in ("language", "expected_language"):
        _check_language(key, getattr(settings, key))
    for name in settings.languages:
        _check_language("languages", name, definite=True)
    return settings


def expecting(settings: Settings, language: str | None) -> Settings:
    """Expect the language of a spaCy or Rasa pipeline, unless the settings name another."""
    if settings.expected_language or not language_code(language):
        return settings
    return replace(settings, expected_language=language)


def _check_language(key: str, name: str | None, definite: bool = False) -> None:
    code = language_code(name)
    if name is not None and (code is None or (definite and code == UNDETERMINED)):
        raise SettingsError(f"{key}: {name!r:.50} names no language; give a code such as 'de'.")


def named_parts(choices: Any) -> list[tuple[str, str]]:
    """The kind and name of each part that settings or a manifest's plugins name, in order."""
    parts = [(k, getattr(choices, k.replace(" ", "_"))) for k in PART_KINDS if k != "annotator"]
    annotators = [("annotator", name) for name in choices.annotators]
    return [(kind, name) for kind, name in (*parts, *annotators) if name is not None]


def store_scheme(address: object) -> str:
    """The name of the plugin that opens this address."""
    if not isinstance(address, str) or not (scheme := _SCHEME.match(address)):
        # The address is not shown, because it may hold a password.
        raise SettingsError("store: use 'memory', 'sqlite:///history.db' or 'redis://host:6379/0'.")
    return scheme[0].lower()
