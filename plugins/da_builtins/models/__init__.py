"""The shipped models. Each folder here is one, and recipes/ says how it is made."""

from pathlib import Path

from da_component.plugin import Plugin, hookimpl

_SUMMARIES = {
    "en-general": "Chats, calls and meetings in thirteen languages, in the default tagset.",
    "en-general/multilingual": "The slower of en-general's networks, for English too.",
    "en-damsl": "English, in Rosset and Lamel's eight dimensions.",
    "acoustic": "Boundaries from pitch and energy, for the fuse_with setting.",
}


@hookimpl
def register_models() -> list[Plugin]:
    folders = {Path(__file__).parent / path: text for path, text in _SUMMARIES.items()}
    return [Plugin(folder.name, folder, text) for folder, text in folders.items()]
