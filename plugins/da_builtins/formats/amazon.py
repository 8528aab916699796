"""Amazon Transcribe's result, and that of its Call Analytics."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Any

from da_builtins.formats.records import JsonFormat, Shape, opening
from da_builtins.formats.turns import Run, dialogs_of, runs_of, timed_words
from da_component.plugin import Dialog, Word, parse_json

_OPENING_MARKS = ("¿", "¡")
_LONGEST_WORD = 200


class _Alternative(Shape):
    content: str


class _Item(Shape):
    alternatives: list[_Alternative]
    type: str = "pronunciation"
    start_time: float | None = None
    end_time: float | None = None
    speaker_label: str | None = None


class _Channel(Shape):
    channel_label: str
    items: list[_Item] = []


class _Channels(Shape):
    channels: list[_Channel] = []


class _Segment(Shape):
    start_time: float
    speaker_label: str


class _Speakers(Shape):
    segments: list[_Segment] = []


class _Transcript(Shape):
    transcript: str


class _Results(Shape):
    transcripts: list[_Transcript] = []
    items: list[_Item] = []
    channel_labels: _Channels | None = None
    speaker_labels: _Speakers | list[_Speakers] | None = None  # A list has one for each channel.


class _CallItem(Shape, rename="pascal"):
    content: str = ""
    type: str = "pronunciation"
    begin_offset_millis: float | None = None
    end_offset_millis: float | None = None


class _CallTurn(_CallItem, rename="pascal"):
    participant_role: str | None = None
    participant_id: str | None = None
    items: list[_CallItem] = []


class _Job(Shape, rename={"call": "Transcript"}):
    results: _Results | None = None
    call: list[_CallTurn] = []


class Amazon(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        return opening(members.get("Transcript"), 1) == b"[" or (
            "results" in members
            and ("jobName" in members or b'"transcripts"' in opening(members["results"]))
        )

    def dialogs(self, record: bytes) -> list[Dialog]:
        job = parse_json(record, _Job)
        if (results := job.results) is None:
            return dialogs_of(run for turn in job.call for run in _call_runs(turn))
        if results.channel_labels and results.channel_labels.channels:
            runs = [run for each in results.channel_labels.channels for run in _channel_runs(each)]
        elif results.items:
            _name_speakers(results)
            runs = runs_of(*_words(results.items))
        else:
            runs = [Run(timed_words(each.transcript, None, None)) for each in results.transcripts]
        return dialogs_of(runs)


def _words(items: list[_Item]) -> tuple[list[Word], list[str | None]]:
    """Punctuation comes as items without times, and goes onto the word that it belongs to."""
    words: list[Word] = []
    speakers = []
    waiting = ""
    for item in items:
        if not item.alternatives:
            continue
        text = item.alternatives[0].content
        if item.type != "punctuation" or (words and len(words[-1].text) > _LONGEST_WORD):
            words.append(Word(waiting + text, item.start_time, item.end_time))
            speakers.append(item.speaker_label)
            waiting = ""
        elif text in _OPENING_MARKS or not words:
            waiting += text[:8]
        else:
            words[-1] = Word(words[-1].text + text, words[-1].start, words[-1].end)
    return words, speakers


def _name_speakers(results: _Results) -> None:
    """Older results name the speakers only in segments of their own."""
    labels = results.speaker_labels or []
    segments = sorted(
        (segment.start_time, segment.speaker_label)
        for each in (labels if isinstance(labels, list) else [labels])
        for segment in each.segments
    )
    starts = [start for start, _ in segments]
    for item in results.items if segments else ():
        if item.speaker_label is None and item.start_time is not None:
            item.speaker_label = segments[max(0, bisect_right(starts, item.start_time) - 1)][1]


def _channel_runs(channel: _Channel) -> list[Run]:
    name = channel.channel_label
    words, speakers = _words(channel.items)
    number = {"ch_0": 0, "ch_1": 1}.get(name)
    if len(set(speakers)) > 1:
        return runs_of(words, [f"{name}-{speaker}" for speaker in speakers], number)
    return runs_of(words, [name] * len(words), number)


def _call_runs(turn: _CallTurn) -> list[Run]:
    speaker = turn.participant_role or turn.participant_id
    if not turn.items:
        return [Run(timed_words(turn.content, *_times(turn)), speaker)]
    items = [_Item([_Alternative(i.content)], i.type, *_times(i), speaker) for i in turn.items]
    return runs_of(*_words(items))


def _times(item: _CallItem) -> tuple[float | None, float | None]:
    start, end = item.begin_offset_millis, item.end_offset_millis
    return start and start / 1000, end and end / 1000
