"""JSON from Whisper, WhisperX, whisper-timestamped, whisper.cpp, transformers and OpenAI's API."""

from collections.abc import Iterator, Mapping
from typing import Any

from da_builtins.formats.alignment import sources_of
from da_builtins.formats.records import SENDER_KEYS, JsonFormat, Shape, label
from da_builtins.formats.turns import Run, are_milliseconds, dialogs_of, runs_of, timed_words
from da_component.plugin import Dialog, Source, Word, parse_json


class _Word(Shape):
    word: str = ""
    text: str = ""
    start: float | None = None
    end: float | None = None
    speaker: str | int | None = None


class _Segment(Shape):
    text: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: str | int | None = None
    words: list[_Word] | None = None
    offsets: dict[str, float] | None = None  # whisper.cpp, in milliseconds
    timestamp: tuple[float | None, float | None] | None = None  # transformers


class _Result(_Segment):
    segments: list[_Segment] | None = None
    chunks: list[_Segment] | None = None
    transcription: list[_Segment] | None = None


class Whisper(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        return (
            "segments" in members
            or _is_segment(members)
            or members.keys() >= {"transcription", "result"}
            or (members.keys() - {"language"} > {"text"} and members.keys() <= _WITHOUT_SEGMENTS)
        )

    def read(self, source: Source) -> Iterator[Dialog]:
        if not _is_segment(source.json_keys):
            yield from super().read(source)
            return
        yield from _dialogs([parse_json(each, _Segment, at) for at, each in source.json_records()])

    def dialogs(self, record: bytes) -> list[Dialog]:
        result = parse_json(record, _Result)
        segments = result.segments or result.chunks or result.transcription
        # OpenAI's API lists the words beside the segments, and without their punctuation.
        if not segments or (result.words and not any(s.words or s.speaker for s in segments)):
            if segments:
                result.text = " ".join(segment.text or "" for segment in segments)
                result.start, result.end = segments[0].start, segments[-1].end
            segments = [result]
        return _dialogs(segments)


_WITHOUT_SEGMENTS = {"text", "words", "chunks", "task", "language", "duration", "usage", "logprobs"}


def _is_segment(members: Mapping[str, Any]) -> bool:
    keys = members.keys() - {"speaker"}
    return keys >= {"text", "start", "end"} and keys.isdisjoint(["segments", *SENDER_KEYS])


def _dialogs(segments: list[_Segment]) -> list[Dialog]:
    # Other programs write the same keys in another unit, as in AssemblyAI's list of utterances.
    if are_milliseconds((each.text or "", each.start, each.end) for each in segments):
        for segment in segments:
            timed: list[_Segment | _Word] = [segment, *(segment.words or ())]
            for each in timed:
                each.start, each.end = (
                    each.start and each.start / 1000,
                    each.end and each.end / 1000,
                )
    return dialogs_of(run for segment in segments for run in _runs(segment))


def _runs(segment: _Segment) -> list[Run]:
    listed = segment.words or []
    texts = [(word.word or word.text).strip() for word in listed]
    words = [Word(text, word.start, word.end) for text, word in zip(texts, listed)]
    # WhisperX gives no speaker to a word that it could not time, such as a number.
    speaker = label(segment.speaker)
    speakers = [speaker := speaker if w.speaker is None else str(w.speaker) for w in listed]
    pieces = segment.text.split() if segment.text else texts
    if pieces == texts:
        return runs_of(words, speakers)
    if found := words and sources_of(pieces, words):
        return runs_of([word for word, _ in found], [speakers[place] for _, place in found])
    # Without a word list, or where the text was corrected after it was made, the text counts.
    start, end = segment.timestamp or (segment.start, segment.end)
    if offsets := segment.offsets:
        start, end = offsets.get("from", 0) / 1000, offsets.get("to", 0) / 1000
    return [Run(timed_words(segment.text or "", start, end), label(segment.speaker))]
