"""What a plugin is given to train on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from msgspec import Struct

from da_component.contracts.part_files import PartFiles
from da_component.contracts.registry import installed
from da_component.records.view import TurnView
from da_component.settings import Settings, parse_settings

S = TypeVar("S", bound=Struct)
Progress = Callable[[str, int, int], None]
"""Takes what is being done, the steps done, and the steps in all."""


def no_progress(task: str, done: int, total: int) -> None:
    """Report nothing."""


@dataclass(frozen=True)
class TrainingJob:
    """Later releases may add fields."""

    train: list[TurnView]
    """Turns in dialog order, with `spans`, `reference` and a `context` of labelled turns.

    A unit of `reference` may have one act, several, or none.
    """
    dev: list[TurnView]
    """The same, held out: for weights, thresholds, calibration and early stopping. Never empty."""
    labels: list[str]
    dimensions: dict[str, list[str]]
    """Each dimension's tags, in the order in which the corpus gives the dimensions."""
    settings: Settings
    files: PartFiles = field(default_factory=PartFiles)
    """Where the plugin writes what it has learnt."""
    name: str = ""
    """The plugin's name."""
    progress: Progress = no_progress
    parts: dict[str, Any] = field(default_factory=dict)
    """The parts trained so far, by kind. A sequence model finds the "classifier" here."""
    minor_acts: Sequence[str] = ()
    """The courtesies and fillers, which a turn's main act passes over."""
    codes: Mapping[str, str] = field(default_factory=dict)
    """The user's codes, each with its description or "". A unit may then be labelled `none`."""
    unlabelled: Sequence[TurnView] = ()
    """For a classifier that builds on a base: some turns without any label, with their spans."""

    def options(self, schema: type[S]) -> S:
        """The user's `options` for this plugin, checked against its schema."""
        values = self.settings.options.get(self.name, {})
        return parse_settings(values, schema, f"option of {self.name}")

    def train_part(self, kind: str, name: str, folder: str) -> Any:
        """Train another plugin into a folder inside `files`, and return it loaded."""
        part = installed().load(kind, name)
        job = replace(self, name=name, files=self.files.folder(folder))
        part.train(job)
        return part(job.files)


def load_part(kind: str, name: str, files: PartFiles) -> Any:
    """Load what `TrainingJob.train_part` trained."""
    return installed().load(kind, name)(files)
