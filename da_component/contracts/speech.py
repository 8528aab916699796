"""What a speech recogniser must do."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from da_component.contracts.registry import installed
from da_component.records.dialog import Word
from da_component.records.view import Floats


@dataclass(frozen=True, slots=True)
class Clip:
    """At most 30 seconds of one channel's speech, with the long silences cut out."""

    samples: Floats
    """At 16 kHz, as 32-bit floats with 1 for full scale."""
    language: str | None = None
    """The language that the user gave, such as "de"."""
    likely_language: str | None = None
    """That of the recording so far, to fall back on if the clip leaves its own in doubt."""


@dataclass(frozen=True, slots=True)
class Recognition:
    words: Sequence[Word]
    """In order, with their punctuation, and with times from the start of the clip."""
    language: str | None = None


class Recogniser(Protocol):
    """Turns speech into words. Decoding, channels, speakers and caching are done around it."""

    def __init__(self, model: str | None) -> None:
        """Fetch what the model needs, and say so first; but leave loading it until it is used.

        `model` is a name or a folder, or None for the recogniser's default.
        """

    def recognise(self, clip: Clip) -> Recognition: ...


def load_recogniser(name: str, model: str | None = None) -> Recogniser:
    """The installed recogniser of that name."""
    recogniser: Recogniser = installed().load("recogniser", name)(model)
    return recogniser
