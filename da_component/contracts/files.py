"""What readers and writers of files must do."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, Protocol, runtime_checkable

from da_component.records.dialog import Dialog

if TYPE_CHECKING:
    from da_component.files.source import ReadOptions, Source


class Format(Protocol):
    """Reads one kind of transcript file. The constructor takes no arguments.

    It may also follow any of the protocols below.
    """

    def recognises(self, source: "Source") -> bool: ...

    def read(self, source: "Source") -> Iterator[Dialog]:
        """Raise InputError with the place in the file; the file's name is added for you."""


@runtime_checkable
class ClaimsSuffixes(Protocol):
    """A format with endings that a folder's listing would otherwise pass over."""

    suffixes: Sequence[str]


@runtime_checkable
class Loose(Protocol):
    """A format that is asked only after the stricter ones."""

    loose: bool


@runtime_checkable
class JoinsFiles(Protocol):
    """A format in which one dialog may lie in several files, such as one a speaker."""

    suffixes: Sequence[str]
    """In lower case and with the dot."""

    def belong_together(self, sources: Sequence["Source"]) -> bool:
        """Asked of files in one folder whose names differ only in their last part."""

    def read_together(self, sources: Sequence["Source"]) -> Iterator[Dialog]: ...


@runtime_checkable
class Splittable(Protocol):
    """A format whose large files are shared out among workers, in runs of lines.

    It reads through `Source.json_records` alone, and each record is one dialog or one fault.
    """

    splittable: bool


@runtime_checkable
class ReadsAnyText(Protocol):
    """A format of last resort: that it recognises a file does not show the file to be its own."""

    any_text: bool


@runtime_checkable
class Transcribes(Protocol):
    """A format of recordings. They are slow to read, so each is a task of its own."""

    def prepare(self, recordings: Sequence[Path], options: "ReadOptions") -> None:
        """Called once before the workers start: fetch what they would all need."""

    def seconds(self, recording: Path) -> float:
        """Its length, or 0 if that is unknown."""

    def share_done(self, recording: Path, options: "ReadOptions") -> float:
        """How much of it any process has transcribed, from 0 to 1."""


@dataclass(frozen=True, slots=True)
class CorpusRequest:
    folder: Path
    split: str | None = None
    """One of the corpus's `splits`, or None for all of it."""
    tagset: str | None = None
    """One of the corpus's `tagsets`, or None for the first."""
    as_spoken: bool = False
    """Leave a unit that another speaker interrupted in its two places."""


class Corpus(Protocol):
    """Reads a corpus in its publisher's layout. The constructor takes no arguments."""

    splits: Sequence[str]
    """Those of train, dev and test that it has."""
    tagsets: Sequence[str]

    def recognises(self, folder: Path) -> bool: ...

    def read(self, request: CorpusRequest) -> Iterator[Dialog]: ...


@dataclass(slots=True)
class WriteRequest:
    dialogs: Iterable[Dialog]
    """Lazy, and to be gone through once."""
    stream: BinaryIO
    labels: list[str] = field(default_factory=list)
    """The model's acts."""
    marks: Collection[str] = ()
    """The fields of a unit that the model's annotators fill, such as `awaits`."""
    by: Sequence[str] = ()
    """For a summary: the columns to group by."""
    languages: Sequence[str] = ()
    """Those in which the model gives acts, if not in all."""


class Writer(Protocol):
    """Writes dialogs, tagged or not. The constructor takes no arguments.

    It may also follow any of the protocols below.
    """

    suffixes: Sequence[str]
    """The endings of file names that choose it, with the dot. New files get the first."""

    def write(self, request: WriteRequest) -> None: ...


@runtime_checkable
class WritesSummaries(Protocol):
    """A writer that `da-component summarise` can use. It counts with `da_component.Summary`."""

    suffixes: Sequence[str]

    def write_summary(self, request: WriteRequest) -> None: ...


@runtime_checkable
class Concatenates(Protocol):
    """A writer whose outputs can be joined end to end, so that workers share the writing."""

    concatenates: bool


@runtime_checkable
class OneDialog(Protocol):
    """A writer whose file holds only one dialog, so that a folder gets a file for each."""

    one_dialog: bool


@runtime_checkable
class ForTerminals(Protocol):
    """A writer that makes text harmless itself, so that its own colour codes are let through."""

    for_terminals: bool


@runtime_checkable
class DefaultWriter(Protocol):
    """The writer that is used where nothing names a format."""

    default_for: Literal["people", "programs"]
