"""The hooks. Each only registers things; the work goes through the protocols."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pluggy

hookspec = pluggy.HookspecMarker("da_component")
hookimpl = pluggy.HookimplMarker("da_component")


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
