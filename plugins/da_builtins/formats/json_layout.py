"""Where a kind of JSON keeps its words, speakers and times. `--column` changes the same paths."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from da_builtins.formats.columns import check_roles
from da_builtins.formats.times import in_milliseconds

RECORDS = "*"
"""As the path of the messages, it says that the file's records are themselves the messages."""

_USERS_ROLES = ("messages", "dialog", "text", "speaker", "role", "channel", "start", "end")


@dataclass(frozen=True, eq=False)
class JsonLayout:
    """The paths and conditions are those of `paths.py`. An empty path leads to nothing."""

    marks: tuple[str, ...] = ()
    """The conditions by which the layout is known. All must hold."""
    failed: tuple[str, ...] = ()
    """Any of these shows that the vendor did not finish the record."""
    unspoken: tuple[str, ...] = ()
    """Any of these shows that a message or a word is no speech."""
    repeated: tuple[str, ...] = ()
    """Any of these shows that a message holds nothing of its own, as an interim result."""
    messages: str = ""
    """From the record to its messages or segments. The paths below start at one of those."""
    dialog: str = ""
    text: str = ""
    speaker: str = ""
    role: str = ""
    channel: str = ""
    start: str = ""
    end: str = ""
    duration: str = ""
    per_second: float | None = 1
    """How many of its units of time make a second. None if the pace of speech must tell."""

    # Of chats:
    joiner: str | None = None
    """What stands between the parts of a text. None for a line break where words would touch."""
    notice: str = ""
    """An expression for a whole text that the program wrote in a person's name."""
    mend: Callable[[str], str] | None = None
    """Undoes the vendor's escapes in a text or a name."""

    # Of recognisers:
    words: str = ""
    """To a segment's words. The paths of speakers and times hold for each word too."""
    word: str = ""
    punctuation: str = ""
    """The condition of a word that is only a mark on its neighbour."""
    text_counts: bool = False
    """Whether the segment's text is what was said, and its words only give the times."""
    speaker_spans: str = ""
    """From the record to a list that says who speaks from when."""
    turn_ends: str = ""
    """The condition of a segment after which someone else speaks."""
    nobody: str | None = None
    """The name that stands for an unknown speaker."""
    first_channel: int = 0

    def told(self, columns: Mapping[str, str], keep_own: bool = False) -> "JsonLayout":
        """With the user's paths in place of its own, or else ahead of them."""
        check_roles(columns)
        paths: dict[str, Any] = {
            role: f"{path}|{getattr(self, role)}" if keep_own and path else path
            for role, path in columns.items()
            if role in _USERS_ROLES and not (keep_own and role == "messages")
        }
        if in_milliseconds(columns.get("start", "")) and not keep_own:
            paths["per_second"] = 1000
        return replace(self, **paths) if paths else self
