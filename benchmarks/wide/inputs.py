"""One word, usual turns, monologues and corpora, from AMI's meetings."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle, islice

from msgspec.structs import replace

from da_component import Dialog, Turn, Word

_HOUR_OF_WORDS = 10_000
_DIALOG_TURNS = 30


@dataclass(frozen=True)
class Inputs:
    """Each is a list of dialogs. A large input holds the same words as its ten tenths."""

    words: list[Dialog]
    turns: list[Dialog]
    hours: list[list[Dialog]]
    ten_hours: list[Dialog]
    corpora: list[list[Dialog]]

    @classmethod
    def of(cls, meetings: list[Dialog], corpus_turns: int) -> "Inputs":
        words = [word for m in meetings for turn in m.turns for word in turn.words or ()]
        hours = [words[n * _HOUR_OF_WORDS :][:_HOUR_OF_WORDS] for n in range(10)]
        return cls(
            [Dialog(turns=[Turn("yeah", "A")] * 200)],
            meetings[:1],
            [[_monologue(hour)] for hour in hours],
            [_monologue([word for hour in hours for word in hour])],
            ten_corpora(meetings, corpus_turns),
        )

    def map(self, change: Callable[[list[Dialog]], list[Dialog]]) -> "Inputs":
        return Inputs(
            change(self.words),
            change(self.turns),
            list(map(change, self.hours)),
            change(self.ten_hours),
            list(map(change, self.corpora)),
        )


def ten_corpora(meetings: list[Dialog], turns: int) -> list[list[Dialog]]:
    pieces = [
        meeting.turns[at : at + _DIALOG_TURNS]
        for meeting in meetings
        for at in range(0, len(meeting.turns), _DIALOG_TURNS)
    ]
    chosen = islice(cycle(pieces), 10 * (turns // _DIALOG_TURNS))
    dialogs = [Dialog(id=number, turns=piece) for number, piece in enumerate(chosen)]
    return [dialogs[first::10] for first in range(10)]


def joined(corpora: list[list[Dialog]]) -> list[Dialog]:
    return [dialog for corpus in corpora for dialog in corpus]


def _monologue(words: list[Word]) -> Dialog:
    """The words one after another, on one clock."""
    timed, clock = [], 0.0
    for word in words:
        duration = (word.end or 0) - (word.start or 0)
        timed.append(replace(word, start=clock, end=clock + duration))
        clock += duration + 0.4 * word.text.endswith(".")
    return Dialog(turns=[Turn(" ".join(word.text for word in timed), "A", words=timed)])
