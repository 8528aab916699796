"""The earlier units that may still be replied to. Each turn hands them on in its notes."""

import msgspec
from msgspec import Struct

from da_component.plugin import Turn

NOTE = "link_candidates"
_MOST = 8
_REPEATED_WITHIN = 4


class Candidate(Struct, array_like=True, gc=False):
    turn: int
    unit: int
    speaker: str | None
    previous_speaker: str | None
    """Who spoke before it, and so is likely to be addressed."""
    text: str
    """Its end, in lower case."""
    act: str | None
    traits: tuple[float, float, float, float, float]
    open: bool
    last_turn: int
    """After this turn it is no longer tried."""
    repliers: list[str | None] = []
    done: list[str | None] = []
    """Those of the repliers who surely have replied."""
    unsettled: float = 1.0
    """The probability that no unit so far was its reply."""


_decode = msgspec.json.Decoder(list[Candidate]).decode
_encode = msgspec.json.Encoder().encode


def read(note: str, index: int) -> list[Candidate]:
    """Those that are within reach of the turn with this index."""
    try:
        stored = _decode(note)
    except (msgspec.DecodeError, TypeError):
        return []  # Unlike the state, they are only a help, and the next turns bring new ones.
    return [c for c in stored if index <= c.last_turn]


def write(candidates: list[Candidate]) -> str:
    if len(candidates) > _MOST:
        kept = sorted(candidates, key=lambda candidate: candidate.open)[-_MOST:]
        candidates = sorted(kept, key=lambda candidate: (candidate.turn, candidate.unit))
    return _encode(candidates).decode()


def to_try(candidates: list[Candidate], speaker: str | None) -> list[Candidate]:
    """Nobody replies to themselves, or twice. Where speakers have no names, all are others."""
    return [
        c for c in candidates if (speaker is None or c.speaker != speaker) and speaker not in c.done
    ]


def forget(candidates: list[Candidate], candidate: Candidate) -> None:
    """It is sought from the end, where it nearly always is."""
    del candidates[next(n for n in range(len(candidates))[::-1] if candidates[n] is candidate)]


def asked_before(candidates: list[Candidate], turn: Turn, text: str) -> Candidate | None:
    """The open one that this text would repeat, as the state has it: the same, or the latest."""
    found = None
    for candidate in candidates:
        if not (distance := (turn.index or 0) - candidate.turn):
            break  # The rest are this turn's own, and may be thousands.
        # Speakers without names are taken to alternate.
        own = candidate.speaker == turn.speaker and not (turn.speaker is None and distance % 2)
        if own and candidate.open and distance <= _REPEATED_WITHIN:
            if text.lower().endswith(candidate.text):
                return candidate
            found = candidate
    return found
