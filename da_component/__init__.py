"""Cut each turn of a conversation into dialog acts, label them, and keep their history."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from da_component.contracts.hookspecs import Plugin, hookimpl
from da_component.errors import (
    DialogActError,
    InputError,
    MissingExtraError,
    ModelError,
    PluginError,
    SettingsError,
    StoreError,
)
from da_component.records.dialog import Dialog, Entity, Link, Syllable, Turn, Unit, Word
from da_component.records.state import Item, State, dialog_state

if TYPE_CHECKING:
    from da_component.evaluation.agreement import agreement
    from da_component.evaluation.evaluate import evaluate
    from da_component.files.reading import read_dialogs
    from da_component.jobs.summarise import summarise, summarize
    from da_component.summary.summary import Summary
    from da_component.tagging.async_tracker import AsyncDialogActTracker
    from da_component.tagging.attempt import Message
    from da_component.tagging.model import Model, load_model
    from da_component.tagging.tracker import DialogActTracker
    from da_component.training.picking import pick
    from da_component.training.train import train

# These wait for their first use, so that the command line already heeds Ctrl-C while they load.
_MODULE_OF = {
    "AsyncDialogActTracker": "tagging.async_tracker",
    "DialogActTracker": "tagging.tracker",
    "Message": "tagging.attempt",
    "Model": "tagging.model",
    "Summary": "summary.summary",
    "evaluate": "evaluation.evaluate",
    "load_model": "tagging.model",
    "read_dialogs": "files.reading",
    "summarise": "jobs.summarise",
    "summarize": "jobs.summarise",
    "pick": "training.picking",
    "agreement": "evaluation.agreement",
    "train": "training.train",
}

__all__ = [
    "AsyncDialogActTracker",
    "Dialog",
    "DialogActError",
    "DialogActTracker",
    "Entity",
    "InputError",
    "Item",
    "Link",
    "Message",
    "MissingExtraError",
    "Model",
    "ModelError",
    "Plugin",
    "PluginError",
    "SettingsError",
    "State",
    "StoreError",
    "Summary",
    "Syllable",
    "Turn",
    "Unit",
    "Word",
    "agreement",
    "dialog_state",
    "evaluate",
    "hookimpl",
    "load_model",
    "pick",
    "read_dialogs",
    "summarise",
    "summarize",
    "train",
]


if not TYPE_CHECKING:  # A type checker should still find a misspelt name.

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
