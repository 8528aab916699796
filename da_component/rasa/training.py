"""What `rasa train` learns from, and what makes it train again."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

from rasa.engine.graph import ExecutionContext
from rasa.shared.nlu.training_data.training_data import TrainingData

from da_component.errors import located
from da_component.paths import MANIFEST, user_path
from da_component.records.dialog import Dialog
from da_component.records.jsonl import dialog_from_builtins
from da_component.settings import Settings
from da_component.tagging.model import model_folder


def labelled_examples(training_data: TrainingData) -> Iterator[Dialog]:
    """A dialog of one turn for each NLU example whose metadata, or whose intent's, names acts."""
    for message in training_data.training_examples:
        text, metadata = message.get("text"), message.get("metadata") or {}
        for given in (metadata.get("example"), metadata.get("intent")):
            if text and isinstance(given, dict) and given.keys() & {"dialog_act", "dialog_acts"}:
                units = given.get("dialog_acts") or [{"text": text, "act": given.get("dialog_act")}]
                turn = {"text": text, "speaker": "user", "units": units}
                name = f"an example of the intent {message.get('intent')}"
                with located(name):
                    yield dialog_from_builtins({"id": name, "turns": [turn]})
                break


def bot_language(context: ExecutionContext) -> str | None:
    """The `language` of config.yml, which the default recipe gives to its reader of NLU data."""
    reader = context.graph_schema.nodes.get("nlu_training_data_provider")
    return reader.config.get("language") if reader else None


def fingerprint(settings: Settings) -> str:
    """A digest of the files that the settings name."""
    digest = hashlib.sha256()
    for place in _inputs(settings):
        for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
            if path.is_file():
                digest.update(bytes(path.relative_to(place)))
                with path.open("rb") as file:
                    while block := file.read(2**20):
                        digest.update(block)
    return digest.hexdigest()


def _inputs(settings: Settings) -> Iterator[Path]:
    for corpus in (settings.corpus, settings.dev, settings.codes):
        if corpus and isinstance(corpus, str):
            yield user_path(corpus)
    # Options may name files too, such as a list of entities.
    for options in settings.options.values():
        named = (user_path(value) for value in options.values() if isinstance(value, str))
        yield from filter(Path.is_file, named)
    # A manifest holds the digests of its model's files.
    if not settings.corpus:
        yield model_folder(settings.model) / MANIFEST
    yield model_folder(settings.base) / MANIFEST
    if settings.fuse_with:
        yield model_folder(settings.fuse_with) / MANIFEST
