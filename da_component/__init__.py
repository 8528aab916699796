"""Cut each turn of a conversation into dialog acts, label them, and keep their history."""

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
from da_component.evaluation import evaluate
from da_component.hookspecs import Plugin, hookimpl
from da_component.model import Model, load_model
from da_component.reading import read_dialogs
from da_component.tracker import DialogActTracker, Message
from da_component.training import train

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
