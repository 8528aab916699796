"""The pauses of recorded calls, each with who spoke next and what the model made of it."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf
from pathlib import Path
from typing import NamedTuple

from da_component import DialogActTracker, Turn, Word
from recipes import corpora

ASKED_AFTER = 0.2
"""The silence after which a voice activity detector reports a pause, as Pipecat's does."""


class Stretch(NamedTuple):
    """One speaker's words between two pauses."""

    speaker: str
    words: list[Word]
    backchannel: bool = False
    recording: Path | None = None
    clock_offset: float = 0.0
    """What to add to the words' times to find them in the recording."""

    @property
    def start(self) -> float:
        return self.words[0].start

    @property
    def end(self) -> float:
        return self.words[-1].end


class Pause(NamedTuple):
    turn: Turn
    """What `peek` gave."""
    stretches: list[Stretch]
    """The turn so far."""
    seconds: float
    """Until anybody speaks."""
    shift: bool
    """The other side speaks next."""
    backchannel: bool
    """The words before the pause or those after it are only a backchannel."""


def swda_calls(dev: bool) -> Iterator[list[Stretch]]:
    for dialog in corpora.load("swda-timed", "dev" if dev else "test", "default", as_spoken=True):
        sides: dict[str, list[tuple[Word, bool]]] = {}
        for turn in dialog.turns:
            acts = [unit.acts == ["acknowledge"] for unit in turn.units for _ in unit.text.split()]
            sides.setdefault(turn.speaker, []).extend(zip(turn.words, acts, strict=True))
        stretches = []
        for speaker, words in sides.items():
            listening = {word for word, acknowledges in words if acknowledges}
            for run in _runs(sorted((word for word, _ in words), key=lambda word: word.start)):
                stretches.append(Stretch(speaker, run, listening.issuperset(run)))
        yield stretches


def harper_valley_calls() -> Iterator[list[Stretch]]:
    """With the recogniser's words, mistakes and all."""
    folder = corpora.data_folder() / "harper-valley"
    for path in sorted(folder.glob("transcript/*.json")):
        stretches = []
        for segment in json.loads(path.read_bytes()):
            role, start = segment["speaker_role"], segment["offset_ms"]
            timed = zip(
                segment["transcript"].split(),
                segment["word_offsets_ms"],
                segment["word_durations_ms"],
            )
            words = [
                Word(text, (start + offset) / 1000, (start + offset + length) / 1000)
                for text, offset, length in timed
                if text[0] not in "[<"
            ]
            recording = folder / "audio" / role / f"{path.stem}.wav"
            offset = (segment["start_ms"] - start) / 1000
            stretches += [Stretch(role, run, False, recording, offset) for run in _runs(words)]
        yield stretches


def pauses(
    tracker: DialogActTracker, call: Sequence[Stretch], timed: bool, silence: float = ASKED_AFTER
) -> Iterator[Pause]:
    """Words that lie wholly within the other side's are left out: an agent talks through them."""
    heard, latest = [], -inf
    for stretch in sorted(call, key=lambda stretch: stretch.start):
        if stretch.end > latest:
            heard.append(stretch)
            latest = stretch.end
    tracker.forget("call")
    so_far: list[Stretch] = []
    for stretch, following in pairwise(heard):
        so_far = [*so_far, stretch]
        words = [word for each in so_far for word in each.words]
        said = " ".join(word.text for word in words), "call", stretch.speaker
        shift, seconds = following.speaker != stretch.speaker, following.start - stretch.end
        if shift or seconds >= ASKED_AFTER:
            turn = tracker.peek(*said, words=words if timed else None, silence=silence)
            backchannel = all(each.backchannel for each in so_far) or (
                shift and following.backchannel
            )
            yield Pause(turn, so_far, seconds, shift, backchannel)
        if shift:
            tracker.track(*said, words=words if timed else None)
            so_far = []


def _runs(words: Sequence[Word]) -> list[list[Word]]:
    runs: list[list[Word]] = []
    for word in words:
        if not runs or word.start - runs[-1][-1].end >= ASKED_AFTER:
            runs.append([])
        runs[-1].append(word)
    return runs
