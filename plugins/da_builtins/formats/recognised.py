"""Read a speech recogniser's segments and words, wherever its layout says that they are."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, compress, count, pairwise
from typing import Any

from da_builtins.formats.accounting import SAMPLE, Reading, check, vendors_error
from da_builtins.formats.alignment import sources_of
from da_builtins.formats.cells import with_described_speakers
from da_builtins.formats.conversations import by_conversation, spelt_alike
from da_builtins.formats.json_layout import RECORDS, JsonLayout
from da_builtins.formats.notation import tidy_name
from da_builtins.formats.paths import holding, holding_any, holds_all, value_at, values_at
from da_builtins.formats.records import is_dialog_jsonl
from da_builtins.formats.times import are_milliseconds, cell_seconds, cells_seconds
from da_builtins.formats.turns import UNNAMED, Run, interleave, runs_of, timed_words, unnamed
from da_builtins.formats.voice_marks import without_voice_marks
from da_component.plugin import Dialog, InputError, ReadOptions, Source, Word, check_nesting

_OPENING_MARKS = ("¿", "¡")
_LONGEST_WORD = 200
_NONE = type(None)


class Recogniser:
    """A format that is all described by its layouts, of which the first that fits is used."""

    layouts: Sequence[JsonLayout] = ()

    def recognises(self, source: Source) -> bool:
        if not source.is_json or is_dialog_jsonl(source) or "messages" in source.options.columns:
            return False
        return any(map(self.layout_of, source.json_sample))

    def layout_of(self, record: Any) -> JsonLayout | None:
        return next((each for each in self.layouts if holds_all(record, each.marks)), None)

    def read(self, source: Source) -> Iterator[Dialog]:
        usual = next(filter(None, map(self.layout_of, source.json_sample)), self.layouts[-1])
        stream = []
        for place, record in source.json_values():
            try:
                layout = self.layout_of(record) or usual
                if error := _failure(record, layout):
                    raise InputError(error)
                if layout.messages == RECORDS:
                    stream.append(record)
                else:
                    yield from read_speech(record, layout, source.options)
            except InputError as error:
                source.report(InputError(f"{place}{error}"))
        if stream:
            yield from read_speech(stream, usual, source.options)


def _failure(record: Any, layout: JsonLayout) -> str | None:
    if error := vendors_error(record):
        return error
    if holding_any([record], layout.failed)[0]:
        return "its maker has not completed it, by its status; fetch the transcript again."
    return None


def read_speech(record: Any, layout: JsonLayout, options: ReadOptions) -> list[Dialog]:
    """One dialog, or none if nothing was said."""
    layout = layout.told(options.columns, keep_own=True)
    listed = record if layout.messages == RECORDS else value_at(record, layout.messages)
    segments = listed if type(listed) is list and listed else [record]
    for number in compress(count(1), holding_any(segments, layout.failed)):
        raise InputError(f"segment {number}: its maker reports a failure; run that job again.")
    segments = list(compress(segments, _negated(holding_any(segments, layout.repeated))))
    lists = [each if type(each) is list else [] for each in values_at(segments, layout.words)]
    said = _Columns(segments, layout.text, layout)
    heard = _Columns(list(chain.from_iterable(lists)), layout.word, layout)
    if layout.per_second is None and are_milliseconds(said.texts, said.starts, said.ends):
        said.scale(1000)
        heard.scale(1000)
    if spans := value_at(record, layout.speaker_spans):
        heard.name_speakers(_Columns(spans if type(spans) is list else [], "", layout))
    if not any(heard.speakers):
        said.take_voice_marks(options)
    if layout.channel == "#":
        said.channels = list(map(str, range(len(segments))))
    if layout.turn_ends and any(holding(segments, layout.turn_ends)):
        voices = accumulate(holding(segments, layout.turn_ends), initial=0)
        said.speakers = [own or f"{UNNAMED}{voice}" for own, voice in zip(said.speakers, voices)]
    bounds = pairwise(accumulate(map(len, lists), initial=0))
    streams = [
        stream
        for segment, (first, stop) in enumerate(bounds)
        for stream in _streams(said, segment, heard, range(first, stop), layout)
    ]
    runs = list(_named_by_channel(streams, layout))
    for run, speaker in zip(runs, spelt_alike([run.speaker for run in runs])):
        run.speaker = speaker
    turns = unnamed(interleave(runs))
    wordless = [*said.wordless("segment", lists), *heard.wordless("word", ())]
    spoken = [*said.spoken(), *heard.spoken()] if wordless else []
    whole = segments if layout.messages == RECORDS else record
    reading = Reading(turns=turns, wordless=wordless, spoken=spoken, fields=[whole])
    if any(said.speakers) and not any(heard.speakers):
        reading.fields, reading.speakers = segments, said.speakers
    if not any(turn.speaker for turn in turns):
        reading.cells = [(f"segment {n}: ", t) for n, t in enumerate(said.texts[:SAMPLE], 1) if t]
        if not options.patterns and options.columns.get("speaker") != "":
            reading.lines = reading.cells
    check(reading, options)
    extra = {"unspoken_messages": aside} if (aside := said.unspoken + heard.unspoken) else {}
    check_nesting(extra)
    dialog = Dialog(turns=turns, extra=extra or None)
    return with_described_speakers(dialog, options) if turns else []


def _negated(flags: list[bool]) -> list[bool]:
    return [not flag for flag in flags]


class _Columns:
    """The text, times, speaker and channel of each segment or of each word."""

    def __init__(self, nodes: list[Any], text: str, layout: JsonLayout) -> None:
        self._nodes = nodes
        texts = values_at(nodes, text)
        if not set(map(type, texts)) <= {str, _NONE}:
            raise InputError(f"a `{text.partition('|')[0]}` is not text; put it in quotes.")
        self.texts: list[str | None] = [each and each.strip() for each in texts]
        self.unspoken = []
        for place in compress(range(len(nodes)), holding_any(nodes, layout.unspoken)):
            self.unspoken.append(nodes[place])
            self.texts[place] = ""
        self.marks = holding(nodes, layout.punctuation) if layout.punctuation else []
        self.starts, self.ends = _times(nodes, layout.start), _times(nodes, layout.end)
        if layout.duration:
            self.ends = [
                end if start is None or length is None else start + length
                for start, end, length in zip(
                    self.starts, self.ends, _times(nodes, layout.duration)
                )
            ]
        if layout.per_second not in (None, 1):
            self.scale(layout.per_second or 1)
        self.speakers = _labels(nodes, layout.speaker, layout.nobody)
        self.channels = _labels(nodes, layout.channel, None)

    def scale(self, per_second: float) -> None:
        self.starts = [time and time / per_second for time in self.starts]
        self.ends = [time and time / per_second for time in self.ends]

    def name_speakers(self, spans: "_Columns") -> None:
        pairs = sorted(
            (at, who) for at, who in zip(spans.starts, spans.speakers) if who and at is not None
        )
        starts = [start for start, _ in pairs[1:]]
        for place, start in enumerate(self.starts if pairs else ()):
            if self.speakers[place] is None and start is not None:
                self.speakers[place] = pairs[bisect_right(starts, start)][1]

    def take_voice_marks(self, options: ReadOptions) -> None:
        described = ReadOptions() if any(self.speakers) else options
        for place, (speaker, text) in enumerate(without_voice_marks(self.texts, described)):
            self.speakers[place], self.texts[place] = self.speakers[place] or speaker, text

    def wordless(self, kind: str, lists: Sequence[list[Any]]) -> list[tuple[str, Any]]:
        if None not in self.texts:
            return []
        return [
            (f"{kind} {place + 1}: ", self._nodes[place])
            for place, text in enumerate(self.texts)
            if text is None and not (lists and lists[place])
        ]

    def spoken(self) -> list[Any]:
        return list(compress(self._nodes[:100], self.texts))


def _times(nodes: list[Any], path: str) -> list[float | None]:
    values = values_at(nodes, path)
    if (kinds := set(map(type, values))) <= {float, _NONE}:
        return values
    try:
        if kinds == {int}:
            return list(map(float, values))
        if kinds <= {str, _NONE}:
            return cells_seconds(values)
        return [v if v is None else cell_seconds(v) if type(v) is str else float(v) for v in values]
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"a `{path.partition('|')[0]}` is not a time; mend it.") from None


def _labels(nodes: list[Any], path: str, nobody: str | None) -> list[str | None]:
    if not path:
        return [None] * len(nodes)
    values = values_at(nodes, path)
    try:
        names = {v: None if v == nobody else tidy_name(v) for v in set(values)}
    except TypeError:
        raise InputError(
            "a speaker or a channel is neither a name nor a number; mend it."
        ) from None
    return list(map(names.__getitem__, values))


_Stream = tuple[str | None, list[Run]]
"""Runs with their channel's name."""


def _streams(
    said: _Columns, segment: int, heard: _Columns, places: range, layout: JsonLayout
) -> Iterator[_Stream]:
    text, speaker, channel = said.texts[segment], said.speakers[segment], said.channels[segment]
    if places:
        channels = heard.channels[places.start : places.stop]
        if len(set(channels)) > 1:
            for name, own in by_conversation(channels, places).items():
                yield name, runs_of(*_words(heard, own, speaker))
            return
        channel = channels[0] or channel
        words, speakers = _words(heard, places, speaker)
        pieces = text.split() if text and layout.text_counts else None
        if not pieces or pieces == [word.text for word in words]:
            yield channel, runs_of(words, speakers)
            return
        if found := sources_of(pieces, words):
            yield channel, runs_of([word for word, _ in found], [speakers[p] for _, p in found])
            return
        speaker = speaker or next(iter(speakers), None)
    # Without a word list, or where the text was corrected after it was made, the text counts.
    yield channel, [Run(timed_words(text or "", said.starts[segment], said.ends[segment]), speaker)]


def _words(
    heard: _Columns, places: Sequence[int], speaker: str | None
) -> tuple[list[Word], list[str | None]]:
    """A word without a speaker, such as one that WhisperX could not time, has the one before."""
    texts, starts, ends, marks, named = (
        heard.texts, heard.starts, heard.ends, heard.marks, heard.speakers
    )  # fmt: skip
    if type(places) is range and not marks and all(texts[own := slice(places.start, places.stop)]):
        speakers = [speaker := name or speaker for name in named[own]]
        return list(map(Word, texts[own], starts[own], ends[own])), speakers  # type: ignore[arg-type]
    words: list[Word] = []
    speakers = []
    waiting = ""
    for place in places:
        if not (text := texts[place]):
            continue
        if not (marks and marks[place]) or (words and len(words[-1].text) > _LONGEST_WORD):
            words.append(Word(waiting + text, starts[place], ends[place]))
            speakers.append(speaker := named[place] or speaker)
            waiting = ""
        elif text in _OPENING_MARKS or not words:
            waiting += text[:8]
        else:
            words[-1] = Word(words[-1].text + text, words[-1].start, words[-1].end)
    return words, speakers


def _named_by_channel(streams: list[_Stream], layout: JsonLayout) -> Iterator[Run]:
    """Where each channel numbers its speakers anew, the number alone would mix people up."""
    voices: dict[str | None, set[str | None]] = {}
    for channel, runs in streams:
        voices.setdefault(channel, set()).update(run.speaker for run in runs)
    everyone = [speaker for name, speakers in voices.items() if name for speaker in speakers]
    distinct = len(set(everyone)) == len(everyone)
    apart = len(voices.keys() - {None}) > 1 or layout.first_channel
    order = {channel: number for number, channel in enumerate(voices)}
    for channel, runs in streams:
        if channel is not None and apart:
            digits = channel.removeprefix("ch_")
            numbered = digits.isdecimal() and len(digits) < 4
            number = max(0, int(digits) - layout.first_channel) if numbered else order[channel]
            for run in runs:
                run.channel = number
                if run.speaker is None or not distinct:
                    shared = run.speaker is not None and len(voices[channel]) > 1
                    run.speaker = f"{channel}-{run.speaker}" if shared else channel
        yield from runs
