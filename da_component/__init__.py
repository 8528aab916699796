"""Cut each turn of a conversation into dialog acts, label them, and keep their history."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from da_component.dialog import Dialog, Entity, Syllable, Turn, Unit, Word
from da_component.errors import (
    DialogActError,
    InputError,
    MissingExtraError,
    ModelError,
    PluginError,
    SettingsError,
    StoreError,
)
from da_component.hookspecs import Plugin, hookimpl

if TYPE_CHECKING:
    from da_component.evaluation import evaluate
    from da_component.model import Model, load_model
    from da_component.reading import read_dialogs
    from da_component.tracker import DialogActTracker, Message
    from da_component.training import train

# These wait for their first use, so that the command line already heeds Ctrl-C while they load.
_MODULE_OF = {
    "DialogActTracker": "tracker",
    "Message": "tracker",
    "Model": "model",
    "evaluate": "evaluation",
    "load_model": "model",
    "read_dialogs": "reading",
    "train": "training",
}

__all__ = [
    "Dialog",
    "DialogActError",
    "DialogActTracker",
    "Entity",
    "InputError",
    "Message",
    "MissingExtraError",
    "Model",
    "ModelError",
    "Plugin",
    "PluginError",
    "SettingsError",
    "StoreError",
    "Syllable",
    "Turn",
    "Unit",
    "Word",
    "evaluate",
    "hookimpl",
    "load_model",
    "read_dialogs",
    "train",
]


if not TYPE_CHECKING:  # A type checker should still find a misspelt name.

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
