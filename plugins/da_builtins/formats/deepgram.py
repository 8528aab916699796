"""Deepgram's response for a recording."""

from collections.abc import Mapping
from typing import Any

from da_builtins.formats.records import JsonFormat, Shape, label, opening
from da_builtins.formats.turns import Run, dialogs_of, runs_of, timed_words
from da_component.plugin import Dialog, Word, parse_json


class _Word(Shape):
    word: str
    punctuated_word: str | None = None
    start: float | None = None
    end: float | None = None
    speaker: int | str | None = None


class _Alternative(Shape):
    transcript: str | None = None
    words: list[_Word] = []


class _Channel(Shape):
    alternatives: list[_Alternative]


class _Results(Shape):
    channels: list[_Channel]  # Its utterances and paragraphs only repeat these words.


class _Response(Shape):
    results: _Results


class Deepgram(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        results = opening(members.get("results"))
        return results[:1] == b"{" and ("metadata" in members or b'"channels"' in results)

    def dialogs(self, record: bytes) -> list[Dialog]:
        channels = parse_json(record, _Response).results.channels
        return dialogs_of(
            run
            for number, channel in enumerate(channels)
            for best in channel.alternatives[:1]
            for run in _runs(best, number if len(channels) > 1 else None)
        )


def _runs(best: _Alternative, channel: int | None) -> list[Run]:
    words = [Word(word.punctuated_word or word.word, word.start, word.end) for word in best.words]
    speakers = [word.speaker for word in best.words]
    found = set(speakers)
    names = {speaker: _name(speaker, channel, len(found) > 1) for speaker in {*found, None}}
    if not words:
        return [Run(timed_words(best.transcript or "", None, None), names[None], channel)]
    return runs_of(words, map(names.get, speakers), channel)


def _name(speaker: int | str | None, channel: int | None, shares_channel: bool) -> str | None:
    """Each channel numbers its speakers from 0, so the number alone would mix people up."""
    if channel is None:
        return label(speaker) or None
    return f"{channel}-{speaker}" if shares_channel and speaker is not None else str(channel)
