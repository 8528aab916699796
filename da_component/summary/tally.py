"""Count what is said in one dialog, in a form that can be added up over many."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from da_component.records.dialog import Dialog, Unit
from da_component.records.state import State
from da_component.records.view import TurnView
from da_component.summary import floor
from da_component.summary.acts import is_backchannel, is_question
from da_component.summary.intervals import Interval, talk_intervals
from da_component.summary.messages import reply_times

Key = TypeVar("Key", bound=Hashable)

_FEWEST_TIMED = 0.9
"""With times for a smaller share of a speaker's words, the dialog gets no figure of time."""


@dataclass(slots=True)
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    acts: Counter[str] = field(default_factory=Counter)
    talk_seconds: float = 0.0
    responses: list[float] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.acts.update(other.acts)
        self.talk_seconds += other.talk_seconds
        self.responses += other.responses


@dataclass(slots=True, eq=False)
class DialogTally(Generic[Key]):
    parts: dict[Key, Tally]
    has_speakers: bool
    has_acts: bool
    """Not so in a language that the model does not know."""
    seconds: float | None = None
    """From the first word to the last, if the dialog is timed."""
    talk_seconds: float = 0.0
    silence: float | None = None
    longest_silence: float | None = None
    shows_overlap: bool = False


def tally_dialog(
    dialog: Dialog, units: Sequence[list[Unit]], state: State, keys: Sequence[Key], has_acts: bool
) -> DialogTally[Key]:
    """`units` and `keys` are those of each turn. Turns with the same key are counted together."""
    parts = {key: Tally() for key in keys}
    tallies = [parts[key] for key in keys]
    has_speakers = any(turn.speaker is not None for turn in dialog.turns)
    result = DialogTally(parts, has_speakers, has_acts)
    views = [TurnView.of(turn) for turn in dialog.turns]
    intervals = [talk_intervals(view) if view.words else [] for view in views]
    untimed: dict[str | None, float] = {}
    for tally, view, own, timed in zip(tallies, views, units, intervals):
        words = _count_words(view.words)
        timed_words = sum(_count_words(view.words[first:stop]) for _, _, first, stop in timed)
        speaker = view.turn.speaker
        untimed[speaker] = untimed.get(speaker, 0) + _FEWEST_TIMED * words - timed_words
        tally.counts.update(
            turns=1 if own else 0,
            units=len(own),
            words=words,
            timed_words=timed_words,
            questions=sum(map(is_question, own)),
        )
        tally.acts.update(unit.acts[0] for unit in own if unit.acts)
    for item in state.open:
        asks = is_question(units[item.turn][item.unit])
        tallies[item.turn].counts["unanswered_questions" if asks else "unanswered_requests"] += 1
    for name, items in ("promises", state.promises), ("repairs", state.repairs):
        for item in items:
            tallies[item.turn].counts[name] += 1
    if any(intervals) and max(untimed.values()) <= 0:
        _add_times(result, tallies, views, units, intervals)
    else:
        intervals = [[] for _ in views]
    if result.seconds is None:
        for turn, seconds in reply_times(dialog.turns):
            tallies[turn].responses.append(seconds)
    for tally, own, timed in zip(tallies, units, intervals):
        if own and not timed and all(map(is_backchannel, own)):
            tally.counts["backchannels"] += 1
    return result


def _add_times(
    result: DialogTally[Key],
    tallies: list[Tally],
    views: list[TurnView],
    units: Sequence[list[Unit]],
    intervals: list[list[Interval]],
) -> None:
    ordered = sorted((each, turn) for turn, own in enumerate(intervals) for each in own)
    reached: dict[str | None, float] = {}
    for (start, end, *_), turn in ordered:
        # Where a speaker's own captions overlap, the time counts once.
        speaker = views[turn].turn.speaker
        start = max(start, reached.get(speaker, start))
        reached[speaker] = max(start, end)
        tallies[turn].talk_seconds += reached[speaker] - start
    result.talk_seconds = sum(part.talk_seconds for part in result.parts.values())
    if not result.talk_seconds:  # Messages stamped with one moment each.
        return
    result.seconds = max(reached.values()) - ordered[0][0].start
    followed = floor.follow_floor(
        stretch
        for number, turn in enumerate(zip(views, units, intervals))
        for stretch in floor.stretches_of(number, *turn)
    )
    for name in "interruptions", "backchannels":
        for turn in getattr(followed, name):
            tallies[turn].counts[name] += 1
    channels = {view.turn.channel for view in views} - {None}
    result.shows_overlap = result.has_speakers and (followed.has_overlap or len(channels) > 1)
    gaps = floor.gaps_between([interval for interval, _ in ordered])
    if not floor.pauses_are_hidden(gaps):
        result.silence = sum(gap for gap in gaps if gap > 0)
        result.longest_silence = max([0.0, *gaps])
        for turn, seconds in followed.responses:
            tallies[turn].responses.append(seconds)


def _count_words(words: list[str]) -> int:
    return sum(word.isalnum() or any(map(str.isalnum, word)) for word in words)
