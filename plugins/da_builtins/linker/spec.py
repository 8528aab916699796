"""What a trained linker stores besides its weights, and the names of its networks' outputs."""

from msgspec import Struct

from da_component.plugin import Answer

MARKS = ("replied_to", "awaits", "promise", "repeat")
"""The outputs of the network for units."""
ANSWERS: tuple[Answer, ...] = ("yes", "no", "unsure")
"""The outputs of the network for pairs, after that for the link."""


class Spec(Struct, frozen=True):
    labels: list[str]
    cues: list[str]
    not_understood_acts: list[str]
    plain_acts: list[str]
    """Those that seldom ask or promise."""
    link_threshold: float = 0.5
    reply_acts: list[str] = []
    """Those that often reply."""
    idle_acts: list[str] = []
    """The plain ones that hardly ever reply, where the classifier is sure of them."""
    answer_threshold: float = 1.0
    direct_answer_threshold: float = 1.0
    """For a plain yes or no, which is seldom misread."""
    answer_languages: list[str | None] = []
    """Those in which it has a lexical model of answers."""
    finds_restatements: bool = False
