"""AssemblyAI's transcript. Its times are milliseconds, and it numbers channels from 1."""

from collections.abc import Mapping
from typing import Any

from da_builtins.formats.records import SENDER_KEYS, JsonFormat, Shape, label
from da_builtins.formats.turns import Run, dialogs_of, runs_of, timed_words
from da_component.plugin import Dialog, InputError, Word, parse_json


class _Word(Shape):
    text: str
    start: float
    end: float
    speaker: str | int | None = None
    channel: int | None = None


class _Utterance(_Word):
    words: list[_Word] | None = None


class _Transcript(Shape):
    status: str = "completed"
    error: str | None = None
    text: str | None = None
    words: list[_Word] | None = None
    utterances: list[_Utterance] | None = None


class AssemblyAI(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        keys = members.keys()
        return len(keys & {"status", "text", "audio_url"}) > 1 and keys.isdisjoint(SENDER_KEYS)

    def dialogs(self, record: bytes) -> list[Dialog]:
        transcript = parse_json(record, _Transcript)
        if transcript.status != "completed":
            why = f" ({transcript.error})" if transcript.error else ""
            raise InputError(
                f"AssemblyAI gives its status as '{transcript.status}'{why}; "
                "fetch the transcript once it is completed."
            )
        if transcript.utterances:  # They hold the same words, and always name the speaker.
            return dialogs_of(run for each in transcript.utterances for run in _utterance(each))
        if not transcript.words:
            return dialogs_of([Run(timed_words(transcript.text or "", None, None))])
        channels: dict[int | None, list[_Word]] = {}
        for word in transcript.words:
            channels.setdefault(word.channel, []).append(word)
        return dialogs_of(
            run
            for channel, words in channels.items()
            for run in _runs(words, [label(word.speaker or channel) for word in words], channel)
        )


def _utterance(said: _Utterance) -> list[Run]:
    speaker = label(said.channel if said.speaker is None else said.speaker)
    if said.words:
        return _runs(said.words, [speaker] * len(said.words), said.channel)
    return [Run(timed_words(said.text, said.start / 1000, said.end / 1000), speaker)]


def _runs(listed: list[_Word], speakers: list[str | None], channel: int | None) -> list[Run]:
    words = [Word(word.text, word.start / 1000, word.end / 1000) for word in listed]
    return runs_of(words, speakers, channel - 1 if channel else None)
