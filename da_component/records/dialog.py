"""Dialogs, turns, units and words: the records that every part of the product exchanges."""

from typing import Any, Literal

from msgspec import Struct, field

# Keys that we don't know travel under a name that no user's key will have.
EXTRA_KEY = "\u2063extra"

NO_CODE = "none"
"""Under a list of codes, the label of a unit that fits none of them."""

Answer = Literal["yes", "no", "unsure"]
Repair = Literal["repeat", "not_understood"]
Correction = Literal["act", "cut", "marks"]


class Record(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """Records are immutable. Derive one from another with `msgspec.structs.replace`.

    Those that come in great numbers hold no cycles, and are spared the garbage collector's rounds.
    """


class Syllable(Record, frozen=True, gc=False):
    """Measures of one syllable: times in seconds, pitch in hertz, intensity in decibels."""

    start: float
    end: float
    pitch: float | None = None
    intensity: float | None = None
    peak_intensity: float | None = None
    # The semitones by which the pitch rises from the syllable's start to its end.
    glide: float | None = None
    extra: dict[str, Any] | None = field(default=None, name=EXTRA_KEY)


class Word(Record, frozen=True, gc=False):
    """A word with its times in seconds, on the clock of the audio."""

    text: str
    start: float | None = None
    end: float | None = None
    syllables: list[Syllable] | None = None
    extra: dict[str, Any] | None = field(default=None, name=EXTRA_KEY)


class Entity(Record, frozen=True):
    """A range of a turn's text that an earlier component recognised."""

    start_char: int
    end_char: int
    label: str
    extra: dict[str, Any] | None = field(default=None, name=EXTRA_KEY)


class Link(Record, frozen=True, gc=False):
    """An earlier unit: the index of its turn, and its place there. Both count from 0."""

    turn: int
    unit: int


class Unit(Record, frozen=True, gc=False):
    """A run of a turn's words that does one thing.

    A tagged unit has offsets, and one act or None if it was rejected. A labelled unit may lack
    offsets, and may list several acts of which any counts as right.
    """

    text: str
    start_char: int | None = None
    end_char: int | None = None
    act: str | list[str] | None = None
    confidence: float | None = None
    start: float | None = None
    end: float | None = None
    dimensions: dict[str, str] = {}
    scores: dict[str, float] = {}
    # The question, request, offer or suggestion that it settles, and what it amounts to.
    replies_to: Link | None = None
    answer: Answer | None = None
    # It awaits a reply. It keeps this mark when the reply has come.
    awaits: bool = False
    promise: bool = False
    repair: Repair | None = None
    # What a person has set or confirmed. An act that has a confidence is still a model's guess.
    corrected: tuple[Correction, ...] = ()
    extra: dict[str, Any] | None = field(default=None, name=EXTRA_KEY)

    @property
    def acts(self) -> list[str]:
        """The acts that this unit may be: none, one or several."""
        if self.act is None:
            return []
        return [self.act] if isinstance(self.act, str) else self.act


class Turn(Record, frozen=True, gc=False):
    """What one speaker says before another speaks."""

    text: str
    speaker: str | None = None
    id: str | int | None = None
    start: float | None = None
    end: float | None = None
    channel: int | None = None
    role: str | None = None
    words: list[Word] | None = None
    entities: list[Entity] | None = None
    known_act: str | None = field(default=None, name="act")
    units: list[Unit] = []
    reference_units: list[Unit] | None = None
    main_act: str | None = None
    index: int | None = None
    model: str | None = None
    # Only a turn in progress has these: two probabilities, and the seconds to wait with a reply.
    complete: float | None = None
    interrupts: float | None = None
    wait: float | None = None
    # What plugins want to find again when this turn is context, such as a speaker's mean pitch.
    notes: dict[str, Any] = {}
    extra: dict[str, Any] | None = field(default=None, name=EXTRA_KEY)
    # As it was told, such as "pt-BR", or as an ISO 639 code if it was found.
    language: str | None = None

    @property
    def act(self) -> str | None:
        """The main act: the last unit's, passing over courtesies and fillers."""
        return self.known_act or self.main_act


class Dialog(Record, frozen=True, kw_only=True):
    """A conversation. `audio` is the path of its recording."""

    id: str | int | None = None
    audio: str | None = None
    turns: list[Turn]
    extra: dict[str, Any] | None = field(default=None, name=EXTRA_KEY)

    def _repr_html_(self) -> str | None:
        """Draw the dialog in a notebook."""
        from da_component.contracts.registry import installed
        from da_component.contracts.reports import DrawsDialogs

        writers = (writer for _, writer in installed().working("writer"))
        return next((w.fragment(self) for w in writers if isinstance(w, DrawsDialogs)), None)
