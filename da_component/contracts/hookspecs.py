"""The hooks. They only say what there is; the work goes through the protocols."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import pluggy

hookspec = pluggy.HookspecMarker("da_component")
hookimpl = pluggy.HookimplMarker("da_component")

PartKind = Literal[
    "language identifier", "normaliser", "segmenter", "classifier", "sequence model", "annotator"
]
PART_KINDS: tuple[PartKind, ...] = get_args(PartKind)
"""What a model is made of, in the order of training: each may use those before it."""
HOOKS = {
    kind: "register_corpora" if kind == "corpus" else f"register_{kind.replace(' ', '_')}s"
    for kind in (*PART_KINDS, "format", "recogniser", "corpus", "writer", "store", "model")
}


@dataclass(frozen=True)
class Plugin:
    name: str
    target: type | str | Path
    """The class, or "module:Class" to import it only when it is used. For a model, its folder."""
    summary: str = ""


def _registering_hook() -> Callable[[], Iterable[Plugin]]:
    def register() -> Iterable[Plugin]:  # type: ignore[empty-body]
        """Classes that follow the kind's protocol, or for "model" folders to load by name."""

    return hookspec(register)


globals().update({name: _registering_hook() for name in HOOKS.values()})


@hookspec
def reads_audio() -> bool:  # type: ignore[empty-body]
    """True if a plugin can use recordings, so that a transcript gets the one beside it."""
