"""The Rasa component: `- name: da_component.rasa.DialogActTagger`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Dict, List, Optional  # noqa: UP035

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from da_component.contracts.settings_check import check_settings, expecting
from da_component.errors import DialogActError, SettingsError
from da_component.rasa.history import is_payload, tag_message
from da_component.rasa.training import bot_language, fingerprint, labelled_examples
from da_component.records.dialog import Entity, Turn
from da_component.settings import Settings, parse_settings
from da_component.tagging.manifest import read_folder, write_folder
from da_component.tagging.model import Model
from da_component.training.adapter_model import model_for

log = logging.getLogger("da_component")

_STORE_SETTINGS = {"store", "max_conversations", "max_turns", "expire_after"}
# Rasa shows a component the language of config.yml only while it trains.
_LANGUAGE_FILE = "language.txt"


# Rasa wires and checks its graph by these annotations, and knows only the spellings of `typing`.
# ruff: noqa: UP006, UP045
@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR, is_trainable=True)
class DialogActTagger(GraphComponent):
    """Adds `dialog_acts`, `dialog_act`, `dialog_history` and `dialog_state` to each parse."""

    def __init__(
        self,
        config: dict[str, Any],
        storage: ModelStorage,
        resource: Resource,
        language: str | None = None,
    ) -> None:
        self._settings = expecting(_parse(config), language)
        self._model_is_named = "model" in config
        self._storage, self._resource = storage, resource
        self._model: Model

    @classmethod
    def create(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "DialogActTagger":
        return cls(config, model_storage, resource, bot_language(execution_context))

    @classmethod
    def load(
        cls,
        config: Dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "DialogActTagger":
        with _as_config_error(), model_storage.read_from(resource) as folder:
            saved = folder / _LANGUAGE_FILE
            language = saved.read_text("utf-8") if saved.is_file() else None
            tagger = cls(config, model_storage, resource, language)
            tagger._model = Model(*read_folder(folder / "model"), tagger._settings)
        return tagger

    @classmethod
    def fingerprint_addon(cls, config: Dict[str, Any]) -> Optional[str]:
        with _as_config_error():
            return fingerprint(_parse(config))

    def train(self, training_data: TrainingData) -> Resource:
        """Put the model into Rasa's archive, so that the archive is all that a server needs."""
        with _as_config_error():
            examples = list(labelled_examples(training_data))
            if examples and (self._model_is_named or self._settings.corpus):
                log.warning("The acts of NLU examples go unused, since a model or corpus is named.")
                examples = []
            elif examples:
                log.info("Training dialog acts on %d NLU examples.", len(examples))
            self._model = model_for(self._settings, examples)
            with self._storage.write_to(self._resource) as folder:
                write_folder(folder / "model", *self._model.bundle())
                if language := self._settings.expected_language:
                    (folder / _LANGUAGE_FILE).write_text(language, "utf-8")
        return self._resource

    def process(
        self, messages: List[Message], tracker: Optional[DialogueStateTracker] = None
    ) -> List[Message]:
        for message in messages:
            for key in ("dialog_acts", "dialog_history"):
                message.set(key, [], add_to_output=True)
            try:
                self._tag(message, tracker)
            except DialogActError as error:
                log.error("A message goes on without its dialog acts: %s", error)
            except Exception:
                # Rasa would drop the user's message.
                log.exception("A message goes on without its dialog acts.")
        return messages

    def _tag(self, message: Message, tracker: DialogueStateTracker | None) -> None:
        text = message.get("text") or ""
        if is_payload(text):
            return
        entities = message.get("entities", [])
        found = _ranges(entities) if self._model.pipeline.normaliser else None
        events = () if tracker is None else tracker.events
        parse = tag_message(self._model, events, Turn(text, "user", entities=found))
        for key, value in parse.items():
            message.set(key, value, add_to_output=True)
        if self._settings.act_entity and parse["dialog_act"]:
            unit = [u for u in parse["dialog_acts"] if u["act"] == parse["dialog_act"]][-1]
            entity = {
                "entity": self._settings.act_entity,
                "value": unit["act"],
                "start": unit["start_char"],
                "end": unit["end_char"],
                "confidence_entity": unit["confidence"],
                "extractor": type(self).__name__,
            }
            message.set("entities", [*entities, entity], add_to_output=True)


def _ranges(entities: list[dict[str, Any]]) -> list[Entity] | None:
    placed = [e for e in entities if e.get("start") is not None and e.get("end") is not None]
    return [Entity(int(e["start"]), int(e["end"]), str(e["entity"])) for e in placed] or None


def _parse(config: dict[str, Any]) -> Settings:
    with _as_config_error():
        settings = parse_settings(config, Settings)
        for key in _STORE_SETTINGS:
            if getattr(settings, key) != getattr(Settings(), key):
                raise SettingsError(
                    f"in Rasa the history lies in the tracker's events; remove '{key}', and set a "
                    "tracker_store in endpoints.yml."
                )
        return check_settings(config)


@contextmanager
def _as_config_error() -> Iterator[None]:
    """Rasa prints this class of error as one line, and any other with a traceback."""
    try:
        yield
    except DialogActError as error:
        raise InvalidConfigException(f"DialogActTagger: {error}") from None
