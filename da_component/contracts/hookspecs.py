"""The hooks. They only say what there is; the work goes through the protocols."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import pluggy

hookspec = pluggy.HookspecMarker("da_component")
hookimpl = pluggy.HookimplMarker("da_component")

PartKind = Literal["normaliser", "segmenter", "classifier", "sequence model", "annotator"]
PART_KINDS: tuple[PartKind, ...] = get_args(PartKind)
"""What a model is made of, in the order of training: each may use those before it."""
HOOKS = {
    kind: "register_corpora" if kind == "corpus" else f"register_{kind.replace(' ', '_')}s"
    for kind in (*PART_KINDS, "format", "corpus", "writer", "store", "model")
}


@dataclass(frozen=True)
class Plugin:
    name: str
    target: type | str | Path
    """The class, or "module:Class" to import it only when it is used. For a model, its folder."""
    summary: str = ""


@hookspec
def register_segmenters() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Segmenter`."""


@hookspec
def register_classifiers() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Classifier`."""


@hookspec
def register_normalisers() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Normaliser`."""


@hookspec
def register_sequence_models() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `SequenceModel`."""


@hookspec
def register_annotators() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Annotator`."""


@hookspec
def register_formats() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Format`."""


@hookspec
def register_corpora() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Corpus`."""


@hookspec
def register_writers() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Writer`."""


@hookspec
def register_stores() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Classes that follow `Store`."""


@hookspec
def register_models() -> Iterable[Plugin]:  # type: ignore[empty-body]
    """Model folders that can be loaded by name."""


@hookspec
def reads_audio() -> bool:  # type: ignore[empty-body]
    """True if a plugin can use recordings, so that a transcript gets the one beside it."""
