"""A trained model: load it, tag dialogs with it, save it."""

import hashlib
import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from da_component import limits
from da_component.contracts.deferred_file import Contents
from da_component.contracts.part_files import PartFiles
from da_component.contracts.parts import Describes, Explanation, Fuses, Marks, SequenceModel
from da_component.contracts.registry import installed
from da_component.contracts.settings_check import check_settings, named_parts
from da_component.contracts.training_job import load_part
from da_component.errors import DialogActError, ModelError, SettingsError, suggest
from da_component.paths import user_path
from da_component.records.dialog import Dialog, Turn
from da_component.records.language import own_language
from da_component.records.turn_input import checked_dialog
from da_component.settings import DEFAULT_MODEL, Settings
from da_component.tagging.base_model import BASE, joined_to_base
from da_component.tagging.bundle import StoredModel, bundled, unbundled
from da_component.tagging.explaining import explain
from da_component.tagging.languages import Languages
from da_component.tagging.manifest import Manifest, read_folder, tagging_choices, write_folder
from da_component.tagging.pipeline import Conversation, NewTurn, Pipeline, Step

log = logging.getLogger("da_component")

# Enough for the parts to work in large batches, and few enough to keep memory flat.
_BATCH_CHARACTERS = 100_000
_CHARACTERS_OF_A_TURN = 5


class Model:
    """Get one from `load_model` or `train`. It is thread-safe, and pickles."""

    def __init__(
        self, manifest: Manifest, contents: Contents, settings: Settings | None = None
    ) -> None:
        self.settings = settings = settings or Settings()
        (manifest, contents), self._fused = unbundled((manifest, contents), settings.fuse_with)
        self.manifest, self.contents = manifest, contents
        digest = hashlib.sha256(msgspec.json.encode(manifest.files)).hexdigest()
        self.id = f"{manifest.name}@{digest[:8]}"
        files = PartFiles(contents, threads=settings.threads)
        self._parts = parts = _load_parts(manifest, files)
        classifier, annotators = joined_to_base(manifest, files, parts)
        if settings.fuse_with:
            self._fused = self._fused or read_folder(model_folder(settings.fuse_with))
            fusing = Model(*self._fused).pipeline.segmenter
            if not isinstance(fusing, Fuses):
                raise SettingsError(
                    f"fuse_with: the segmenter of '{settings.fuse_with}' cannot be fused with "
                    "another."
                )
            parts["segmenter"] = fusing.fuse(parts["segmenter"])
        self.context_turns: int = max(p.context_turns for p in (*parts.values(), classifier) if p)
        """How many earlier turns the model sees."""
        if self.context_turns > limits.CONTEXT_TURNS:
            raise ModelError(f"a model may see at most {limits.CONTEXT_TURNS} earlier turns.")
        self.pipeline: Pipeline = Pipeline(
            self.id,
            replace(manifest.settings, **tagging_choices(settings)),
            parts["segmenter"],
            classifier,
            parts.get("sequence_model"),
            parts.get("normaliser"),
            annotators,
            manifest.word_breaks,
            Languages(manifest.name, manifest.languages, parts.get("language_identifier"), settings)
            if manifest.languages or settings.language
            else None,
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (*self.bundle(), self.settings)

    def __repr__(self) -> str:
        return f"<Model {self.id}>"

    @property
    def labels(self) -> list[str]:
        return self.manifest.labels

    @property
    def marks(self) -> set[str]:
        """The fields of a unit that its annotators fill, such as `awaits`."""
        marking = (part for part in self._parts.values() if isinstance(part, Marks))
        return {mark for part in marking for mark in part.marks}

    @property
    def languages(self) -> list[str]:
        """Those in which it gives acts. A model that lists none takes any."""
        return self.manifest.languages

    def with_settings(self, **settings: Any) -> "Model":
        """The same model with some settings changed."""
        merged = check_settings({**msgspec.to_builtins(self.settings), **settings})
        model = Model(*self.bundle(), merged)
        _warn_of_idle_settings(model, settings)
        return model

    def bundle(self) -> StoredModel:
        """The manifest and files, with those of the model that `fuse_with` names among them."""
        return bundled((self.manifest, self.contents), self.settings.fuse_with, self._fused)

    def tag(self, dialogs: Iterable[Dialog], *, keep_units: bool = False) -> Iterator[Dialog]:
        """Tag dialogs lazily and in order.

        Args:
            dialogs: As `read_dialogs` gives them. Units that they have become `reference_units`.
            keep_units: Classify the units that they have, instead of cutting the turns anew.
        """
        for dialog, _ in self.tag_steps(dialogs, keep_units=keep_units):
            yield dialog

    def tag_steps(
        self, dialogs: Iterable[Dialog], *, keep_units: bool = False
    ) -> Iterator[tuple[Dialog, list[Step]]]:
        """As `tag`, with each turn's words, spans and boundary probabilities."""
        batch: list[tuple[Dialog, Conversation]] = []
        size = 0
        for number, dialog in enumerate(map(checked_dialog, dialogs), 1):
            turns = [NewTurn(turn, dialog.audio, None, keep_units) for turn in dialog.turns]
            name = number if dialog.id is None else dialog.id
            language = own_language(dialog)
            batch.append((dialog, Conversation(turns, name=name, language=language)))
            size += _CHARACTERS_OF_A_TURN * (1 + len(turns))
            size += sum(len(turn.text) for turn in dialog.turns if isinstance(turn.text, str))
            if size >= _BATCH_CHARACTERS:
                yield from self._run(batch)
                batch, size = [], 0
        yield from self._run(batch)

    def predict_next(self, context: Sequence[Turn], speaker: str | None = None) -> dict[str, float]:
        """The probability of each act for the unit after these turns, likeliest first."""
        sequence_model: SequenceModel | None = self._parts.get("sequence_model")
        if sequence_model is None:
            raise ModelError(f"{self.id} has no sequence model, so it cannot predict an act.")
        recent = context[max(0, len(context) - sequence_model.context_turns) :]
        probabilities = sequence_model.predict_next(recent, speaker).tolist()
        return dict(sorted(zip(self.labels, probabilities), key=lambda pair: -pair[1]))

    def explain(self, turn: Turn, context: Sequence[Turn] = ()) -> list[Explanation]:
        """The classifier's reasons for each unit of a tagged turn, given the turns before it."""
        return explain(self.pipeline, turn, context)

    def describe(self) -> dict[str, list[str]]:
        """What each part says of itself."""
        parts = self._parts.items()
        return {kind: part.describe() for kind, part in parts if isinstance(part, Describes)}

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the folder whole or not at all. It replaces nothing but an earlier model."""
        write_folder(user_path(folder), self.manifest, self.contents)

    def _run(self, batch: list[tuple[Dialog, Conversation]]) -> Iterator[tuple[Dialog, list[Step]]]:
        tagged = self.pipeline.tag([conversation for _, conversation in batch])
        for (dialog, _), steps in zip(batch, tagged):
            yield replace(dialog, turns=[step.turn for step in steps]), steps


def load_model(model: str | os.PathLike[str] = DEFAULT_MODEL, **settings: Any) -> Model:
    """Load a trained model.

    Args:
        model: A shipped model's name, or any model's folder.
        **settings: Keys of docs/reference/settings.md, such as `threshold` and `reject_below`.
    """
    checked = check_settings({**settings, "model": model})
    loaded = Model(*read_folder(model_folder(model)), checked)
    _warn_of_idle_settings(loaded, settings)
    return loaded


def as_model(model: Model | str | os.PathLike[str], settings: dict[str, Any]) -> Model:
    """The model that a caller gave or named, with these settings."""
    if not isinstance(model, Model):
        return load_model(model, **settings)
    return model.with_settings(**settings) if settings else model


def model_folder(model: str | os.PathLike[str]) -> Path:
    """A name wins over a folder of that name; "./name" is the folder."""
    names = installed().names("model")
    folder: Path = installed().load("model", str(model)) if model in names else user_path(model)
    if not folder.is_dir():
        raise ModelError(
            f"'{model}' is neither a model's folder nor its name; {suggest(str(model), names)}"
        )
    return folder


def _load_parts(manifest: Manifest, files: PartFiles) -> dict[str, Any]:
    parts = {}
    for kind, name, folder in manifest.plugins.parts():
        try:
            owner = files.nested_model(BASE) if folder in manifest.inherited else files
            parts[folder] = load_part(kind, name, owner.folder(folder))
        except Exception as error:
            if isinstance(error, DialogActError) and not isinstance(error, ModelError):
                raise
            raise ModelError(
                f"the {kind} of the model {manifest.name} cannot be loaded ({error}); "
                "copy or train the model again."
            ) from error
    if "classifier" in parts and list(parts["classifier"].labels) != manifest.labels:
        raise ModelError(f"the labels of the model {manifest.name} are not its classifier's.")
    return parts


def _warn_of_idle_settings(model: Model, given: dict[str, Any]) -> None:
    """Not an error, since one file of settings may serve training and several models."""
    own = named_parts(model.manifest.plugins)
    for kind, name in named_parts(model.settings):
        if (kind, name) not in own and given.keys() & {kind.replace(" ", "_"), f"{kind}s"}:
            log.warning("The %s '%s' goes unused: %s was trained without it.", kind, name, model.id)
