"""The spaCy component `dialog_acts`. spaCy finds it by its entry point."""

import inspect
import multiprocessing
import traceback
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from da_component.contracts.deferred_file import Contents
from da_component.contracts.settings_check import check_settings, expecting
from da_component.errors import InputError, needs_extra
from da_component.paths import user_path
from da_component.settings import IN_PROCESS, Settings
from da_component.tagging.attempt import Message
from da_component.tagging.manifest import Manifest, read_folder, write_folder
from da_component.tagging.model import Model
from da_component.tagging.tracker import DialogActTracker
from da_component.training.adapter_model import model_for

with needs_extra("spacy", "The spaCy component"):
    from spacy.language import Language
    from spacy.scorer import Scorer
    from spacy.tokens import Doc
    from spacy.training import Example
    from spacy.util import minibatch

from da_component.spacy.doc import (
    SPANS_KEY,
    read_message,
    register_extensions,
    register_results,
    write_acts,
)

__all__ = ["DialogActComponent", "make_component", "register_extensions"]

_SCORE = f"spans_{SPANS_KEY}"
_DEFAULTS = msgspec.structs.asdict(Settings())


class DialogActComponent:
    """Tags each Doc as one turn. `tracker` holds the histories."""

    def __init__(self, settings: Settings, use_saved_model: bool = True) -> None:
        register_extensions()
        self._store = settings.store
        self._settings = msgspec.structs.replace(settings, store=IN_PROCESS)
        self._use_saved_model = use_saved_model

    @cached_property
    def tracker(self) -> DialogActTracker:
        return DialogActTracker(model_for(self._settings), self._store)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.tracker.model.labels) if "tracker" in vars(self) else ()

    def __call__(self, doc: Doc) -> Doc:
        write_acts(doc, self.tracker.track_one(self._read(doc), self._settings.history_turns))
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        # Examples are no part of a live conversation, though they may carry its id.
        tracker = (
            DialogActTracker(self.tracker.model, IN_PROCESS)
            if _is_given_examples()
            else self.tracker
        )
        for batch in minibatch(docs, batch_size):
            messages = list(map(self._read, batch))
            results = tracker.track_with_history(messages, self._settings.history_turns)
            for doc, tracked in zip(batch, results):
                write_acts(doc, tracked)
            yield from batch

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return Scorer.score_spans(
            examples,
            _SCORE,
            getter=lambda doc, _: doc.spans.get(SPANS_KEY, []),
            has_annotation=lambda doc: SPANS_KEY in doc.spans,
            allow_overlap=True,
        )

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save the model with the one that it is fused with, and no history."""
        write_folder(user_path(path), *self.tracker.model.bundle())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "DialogActComponent":
        return self._adopt(*read_folder(Path(path)))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return msgspec.msgpack.encode(self.tracker.model.bundle(), enc_hook=bytes)

    def from_bytes(self, saved: bytes, *, exclude: Iterable[str] = ()) -> "DialogActComponent":
        manifest, contents = msgspec.msgpack.decode(saved, type=tuple[Manifest, dict[str, bytes]])
        return self._adopt(manifest, {**contents})

    def __setstate__(self, state: dict[str, Any]) -> None:
        register_extensions()
        vars(self).update(state)

    def _adopt(self, manifest: Manifest, contents: Contents) -> "DialogActComponent":
        if self._use_saved_model:
            self.tracker = DialogActTracker(Model(manifest, contents, self._settings), self._store)
        return self

    def _read(self, doc: Doc) -> Message:
        message = read_message(doc, self.tracker.model)
        if message.conversation is not None and _in_pipe_worker():
            raise InputError(
                "with n_process, the turns of a conversation would be tagged out of order; use "
                "n_process=1, or disable dialog_acts there and pass the Docs to its own pipe()."
            )
        return message


def make_component(nlp: Language, name: str, **config: Any) -> DialogActComponent:
    settings = expecting(check_settings(config), nlp.lang)
    # A saved pipeline's meta says where its model came from. That place may be gone, and the model
    # follows in `from_disk`, unless `spacy.load` was told to use another.
    origin, origins = [settings.model, settings.corpus], nlp.meta.setdefault(SPANS_KEY, {})
    saved_origin = origins.get(name)
    component = DialogActComponent(settings, use_saved_model=saved_origin in (None, origin))
    if saved_origin != origin:
        component.tracker  # noqa: B018  A wrong model or store fails here, not at the first Doc.
    origins[name] = origin
    return component


def _is_given_examples() -> bool:
    """Whether `nlp.evaluate` or `nlp.update` draws the Docs. Only the stack tells."""
    callers = (Language.evaluate.__code__, Language.update.__code__)
    return any(frame.f_code in callers for frame, _ in traceback.walk_stack(inspect.currentframe()))


def _in_pipe_worker() -> bool:
    """Whether `nlp.pipe` started this process. A web server's own workers are welcome."""
    target = getattr(multiprocessing.current_process(), "_target", None)
    return getattr(target, "__module__", None) == Language.__module__


# spaCy admits the keys that a factory's signature names.
make_component.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [
        inspect.Parameter(key, inspect.Parameter.POSITIONAL_OR_KEYWORD)
        for key in ("nlp", "name", *_DEFAULTS)
    ]
)
Language.factory(
    "dialog_acts",
    func=make_component,
    default_config=_DEFAULTS,
    assigns=[
        "doc.spans",
        "doc._.dialog_history",
        "doc._.dialog_turn",
        "doc._.dialog_act",
        "doc._.dialog_state",
    ],
    default_score_weights={f"{_SCORE}_f": 1.0, f"{_SCORE}_p": 0.0, f"{_SCORE}_r": 0.0},
)
# Every spaCy program loads this module, so names that others may want wait for the component.
register_results()
