"""What the parts of a model must do.

A part is a class. `train` writes its files, and the constructor reads them. A part keeps no
conversation state, may be called from several threads, and gives a turn the same result whatever
else is in the batch. Only an annotator is ever shown a turn without words.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from msgspec import Struct

from da_component.contracts.part_files import PartFiles
from da_component.records.dialog import Turn
from da_component.records.view import Floats, TurnView

if TYPE_CHECKING:
    from da_component.contracts.training_job import TrainingJob


class UnitScores(Struct, gc=False):
    """A classifier's result for one turn."""

    acts: Floats
    """A row for each span and a column for each label. Each row sums to one."""
    dimensions: list[dict[str, str]] | None = None
    """For each span, the tag chosen in each dimension."""
    cues: list[dict[str, float]] | None = None
    """For each span, the probabilities of further things about it, such as "promise"."""
    unfit: list[bool] | None = None
    """For each span, whether no label fits it. Such a unit gets no act."""


@dataclass(slots=True)
class Explanation:
    """Why a unit got its act."""

    lines: list[str]
    """For people to read."""
    details: dict[str, Any] = field(default_factory=dict)
    """The same as JSON values."""

    def __str__(self) -> str:
        return "\n".join(self.lines)


class Part(Protocol):
    context_turns: int
    """How many earlier turns it is shown. With 0, all turns of a dialog can share a batch."""

    def __init__(self, files: PartFiles) -> None: ...

    @classmethod
    def train(cls, job: "TrainingJob") -> None: ...


class Segmenter(Part, Protocol):
    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        """For each turn, the probability that a unit ends after each word.

        The last word's counts only in a turn in progress, where it becomes `complete` unless the
        classifier has a cue of that name.
        """


class Classifier(Part, Protocol):
    labels: list[str]

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        """Score the `spans` of each turn."""


class LanguageIdentifier(Part, Protocol):
    """It runs first, on each turn whose language nobody told. The view has no `context` yet."""

    def identify(self, turn: TurnView, expected: str | None) -> str | None:
        """The turn's ISO 639 code, or None if it is in no language, as with a name or a number.

        `expected` is the latest language in `context_turns` earlier turns, or else the pipeline's.
        Units get no act under a code that the model does not list, such as "und".
        """


class Normaliser(Part, Protocol):
    def normalise(self, turn: TurnView) -> list[str]:
        """One string for each of the turn's words: the word, or a placeholder for it."""


class SequenceModel(Part, Protocol):
    """A model of which act follows which. Its columns are `TrainingJob.labels`."""

    def rescore(self, turn: TurnView, scores: Floats) -> tuple[Floats, float]:
        """Weigh a classifier's scores for the turn's spans by the acts around them.

        Also return how well the acts fit together, by which candidate segmentations compete: a log
        ratio that is near 0 for acts that tell nothing, however many units there are.
        """

    def predict_next(self, context: Sequence[Turn], speaker: str | None) -> Floats:
        """The probability of each act for the next unit. `speaker` None is whoever speaks."""


class Annotator(Part, Protocol):
    """Adds to turns that have their acts. What later turns need of it goes into `notes`."""

    def annotate(self, turns: Sequence[TurnView]) -> list[Turn]:
        """For each view, its `turn` or a changed copy, with the same text and the same cuts.

        Here `turn` is tagged: it has its `index`, and a unit with an act and scores for each span.
        """


@runtime_checkable
class Marks(Protocol):
    """Optional for annotators. By it a summary tells "none was found" from "none is looked for"."""

    marks: Sequence[str]
    """The fields of a unit that it fills, such as `awaits`, `promise` and `repair`."""


@runtime_checkable
class Explains(Protocol):
    """Optional for classifiers."""

    def explain(self, turn: TurnView) -> list[Explanation]:
        """The reasons for each of the turn's `spans`."""


@runtime_checkable
class BuildsOnBase(Protocol):
    """Optional for a classifier that calls `base_model`, and passes on the base's cues."""

    builds_on_base: bool


@runtime_checkable
class Describes(Protocol):
    """Optional for any part."""

    def describe(self) -> list[str]:
        """Lines that `da-component info` prints, such as a tree's rules."""


@runtime_checkable
class ReadsTimes(Protocol):
    """Optional for segmenters: True if it uses word times, so that fusion counts them once."""

    reads_times: bool


@runtime_checkable
class NeverCuts(Protocol):
    """Optional for a segmenter whose turns stay whole, even where they have paragraphs."""

    never_cuts: bool


@runtime_checkable
class SkipsContext(Protocol):
    """Optional for a segmenter with `context_turns`, so that such turns can share one batch."""

    def skips_context(self, turn: TurnView) -> bool:
        """True if it cuts this turn without a look at the earlier ones."""


@runtime_checkable
class Prescreens(Protocol):
    """Optional for language identifiers, so that an event loop leaves slower turns to a thread."""

    def is_plain(self, text: str) -> bool:
        """True if a glance shows that it is in the model's first language, or in none."""


@runtime_checkable
class Fuses(Protocol):
    """Optional for segmenters, so that the `fuse_with` setting can name their model."""

    def fuse(self, other: Segmenter) -> Segmenter:
        """A segmenter that joins this one's evidence to the other's."""
