"""What a writer must do to draw an evaluation, or a dialog in a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Protocol, runtime_checkable

from da_component.records.dialog import Dialog, Turn, Unit


@dataclass(frozen=True)
class ScoreTable:
    title: str
    header: Sequence[str]
    rows: list[list[str]]
    numbers: Sequence[int]
    """The columns that hold numbers."""


@dataclass(frozen=True)
class Mistake:
    dialog: str | int | None
    context: list[Turn]
    """The turns before it, and last its own."""
    reference: Unit
    tagged: Unit
    got: str
    """The tagged act, as the report's confusions name it."""


@dataclass(frozen=True)
class ReportRequest:
    stream: BinaryIO
    report: Mapping[str, Any]
    """What `da-component evaluate --json` prints."""
    summary: str
    tables: Mapping[str, ScoreTable]
    mistakes: Sequence[Mistake]


@runtime_checkable
class WritesReports(Protocol):
    """A writer that `da-component evaluate -o` can use."""

    suffixes: Sequence[str]

    def write_report(self, request: ReportRequest) -> None: ...


@runtime_checkable
class DrawsDialogs(Protocol):
    """A writer that notebooks show a dialog with."""

    def fragment(self, dialog: Dialog) -> str:
        """HTML without scripts or style sheets."""
