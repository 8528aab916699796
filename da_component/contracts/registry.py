"""Find the installed plugins, and load one by its kind and name."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

import pluggy

from da_component.contracts import hookspecs
from da_component.contracts.hookspecs import HOOKS, Plugin
from da_component.errors import MissingExtraError, PluginError, suggest

log = logging.getLogger("da_component")


@dataclass(frozen=True)
class Registration:
    kind: str
    plugin: Plugin
    origin: str
    """The module that registered it."""


class Registry:
    def __init__(self) -> None:
        self._manager = pluggy.PluginManager("da_component")
        self._manager.add_hookspecs(hookspecs)
        self.registrations: list[Registration] = []
        self.failures: dict[str, str] = {}

    def add_installed(self) -> None:
        for entry in sorted(entry_points(group="da_component"), key=lambda entry: entry.value):
            try:
                self.add(entry.load(), entry.value)
            except (Exception, SystemExit) as error:
                self.failures[entry.value] = f"{type(error).__name__}: {error}"
                log.warning("The plugin %s (%s) failed to load: %s", entry.name, entry.value, error)

    def add(self, hooks: object, origin: str) -> None:
        """Take the plugins of a module or object that has `hookimpl` functions."""
        others = self._manager.get_plugins()
        if self._manager.is_registered(hooks):
            return
        self._manager.register(hooks, origin)
        try:
            self._manager.check_pending()  # A misspelt hook would otherwise never be noticed.
        except pluggy.PluginValidationError:
            self._manager.unregister(hooks)
            raise
        self.registrations += [
            Registration(kind, _checked(plugin), origin)
            for kind, hook in HOOKS.items()
            for plugins in self._manager.subset_hook_caller(hook, others)()
            for plugin in plugins
        ]

    def names(self, kind: str) -> list[str]:
        """In the order of registration."""
        return list(dict.fromkeys(r.plugin.name for r in self.registrations if r.kind == kind))

    def find(self, kind: str, name: str) -> Registration:
        found = [r for r in self.registrations if r.kind == kind and r.plugin.name == name]
        if not found:
            broken = f" ({', '.join(self.failures)} failed to load)" if self.failures else ""
            raise PluginError(
                f"there is no {kind} named '{name}'{broken}; {suggest(name, self.names(kind))}"
            )
        if len(found) > 1:
            origins = " and ".join(registration.origin for registration in found)
            raise PluginError(f"{origins} both register a {kind} named '{name}'; uninstall one.")
        return found[0]

    def load(self, kind: str, name: str) -> Any:
        """The plugin's class, or for a model its folder."""
        found = self.find(kind, name)
        target = found.plugin.target
        try:
            return resolve_name(target) if isinstance(target, str) else target
        except MissingExtraError:
            raise
        except Exception as error:
            raise PluginError(
                f"the {kind} '{name}' of {found.origin} failed to load: {error}"
            ) from error

    def reads_audio(self) -> bool:
        return any(self._manager.hook.reads_audio())

    def working(self, kind: str) -> Iterator[tuple[str, Any]]:
        """Lazily, each name with an instance. A broken plugin is named, and takes no other down."""
        for name in self.names(kind):
            try:
                instance = self.load(kind, name)()
            except (PluginError, ImportError) as error:
                log.warning("%s", error)
            else:
                yield name, instance


def _checked(plugin: object) -> Plugin:
    if not isinstance(plugin, Plugin):
        raise TypeError(f"a hook must give da_component.Plugin objects, not {plugin!r}")
    return plugin


@cache
def installed() -> Registry:
    """The process's one registry."""
    registry = Registry()
    registry.add_installed()
    return registry
