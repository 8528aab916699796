"""What a store of histories must do. It keeps records as bytes, and never looks inside them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol, runtime_checkable

from da_component.errors import SettingsError
from da_component.settings import Settings


@dataclass(frozen=True, slots=True)
class StoreRequest:
    settings: Settings = field(repr=False)
    """`store` is the address, which may hold a password: keep it out of messages.

    `max_conversations`, `max_turns` and `expire_after` are bounds.
    """
    minimum_turns: int = 0
    """The turns of a conversation that the tracker needs, whatever `max_turns` says."""

    @property
    def max_turns(self) -> int | None:
        """The turns to retain of each conversation, if the user set a bound."""
        return self.settings.max_turns and max(self.settings.max_turns, self.minimum_turns)

    def refuse_max_conversations(self) -> None:
        """For a store that cannot keep to this bound."""
        if self.settings.max_conversations:
            raise SettingsError("this store has no max_conversations; bound it with expire_after.")


@dataclass(slots=True)
class HistoryQuery:
    conversation: str
    last: int | None = None
    """How many of the newest records to give, or None for all that are retained."""
    turn_ids: Sequence[str] = ()
    """Turns that may have been stored already."""


@dataclass(slots=True)
class Snapshot:
    """A conversation at one moment."""

    conversation: str
    records: list[bytes]
    """Oldest first."""
    next_index: int
    """How many turns were ever appended, retained or not."""
    found: dict[str, bytes]
    """The records of those `turn_ids` that are stored."""
    epoch: str | None = None
    """Changes when the conversation is rewritten or begun again. None if it has no turns."""


@dataclass(slots=True)
class Append:
    after: Snapshot
    records: Sequence[bytes]
    turn_ids: Sequence[str | None]
    """One for each record."""


@dataclass(slots=True)
class Rewrite:
    after: Snapshot
    records: Sequence[bytes]
    """They take the places, and keep the turn ids, of as many of the newest records."""


class Store(Protocol):
    """Its plugin's name is the scheme of the address. It is thread-safe, forks and pickles."""

    def __init__(self, request: StoreRequest) -> None: ...

    def read(self, query: HistoryQuery) -> Snapshot: ...

    def append(self, request: Append) -> bool:
        """Add all the records, or none and return False if the snapshot is out of date."""

    def forget(self, conversation: str) -> None: ...

    def close(self) -> None: ...


@runtime_checkable
class Rewrites(Protocol):
    """Optional for stores, so that the tracker can `amend`."""

    def rewrite(self, request: Rewrite) -> bool:
        """Replace all the records, or none and return False if the snapshot is out of date.

        No copy of the old records remains, and every earlier snapshot is then out of date.
        """
