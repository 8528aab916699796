"""Google Speech-to-Text, versions 1 and 2, with keys in either of protobuf's two spellings."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from da_builtins.formats.accounting import Reading, check, vendors_error
from da_builtins.formats.records import JsonFormat, Shape, opening
from da_builtins.formats.turns import Run, dialogs_of, runs_of, timed_words
from da_component.plugin import Dialog, InputError, Source, Word, parse_json

_RESULT = re.compile(rb'"(?:alternatives|result_?end|language_?code|channel_?tag)|^\[\s*\]', re.I)


class _Duration(Shape):
    seconds: float = 0.0
    nanos: float = 0.0


_Time = _Duration | str | float | None


class _Word(Shape):
    word: str = ""
    startTime: _Time = None
    endTime: _Time = None
    startOffset: _Time = None
    endOffset: _Time = None
    start_time: _Time = None
    end_time: _Time = None
    start_offset: _Time = None
    end_offset: _Time = None
    speakerTag: int = 0
    speakerLabel: str = ""
    speaker_tag: int = 0
    speaker_label: str = ""


class _Alternative(Shape):
    transcript: str = ""
    words: list[_Word] = []


class _Result(Shape):
    alternatives: list[_Alternative] = []
    channelTag: int = 0
    channel_tag: int = 0
    isFinal: bool | None = None
    is_final: bool | None = None
    stability: float | None = None


class _Response(Shape):
    """The results may be wrapped in an operation, and in a batch's entry for each file."""

    results: "list[_Result] | dict[str, _Response]" = []
    response: "_Response | None" = None
    inlineResult: "_Response | None" = None
    inline_result: "_Response | None" = None
    transcript: "_Response | None" = None
    error: Any = None


class Google(JsonFormat):
    def fits(self, members: Mapping[str, Any]) -> bool:
        results = opening(members.get("results"))
        return (
            (results[:1] == b"[" and bool(_RESULT.search(results)))
            or (results[:1] == b"{" and b'"gs://' in results)
            or ("done" in members and "response" in members)
        )

    def read(self, source: Source) -> Iterator[Dialog]:
        stream: list[_Result] = []
        for place, record in source.json_records():
            try:
                for name, response in _files(parse_json(record, _Response), None):
                    if error := vendors_error({"error": response.error}):
                        source.report(InputError(f"{place}{name or 'the job'}: {error}"))
                    elif streamed := _streamed(response):
                        stream += [each for each in streamed if each.isFinal or each.is_final]
                    elif dialogs := _dialogs(response, name):
                        if not name and dialogs[0].turns[0].speaker is None:
                            fields = [parse_json(record, Any)]
                            check(Reading(turns=dialogs[0].turns, fields=fields), source.options)
                        yield from dialogs
            except InputError as error:
                source.report(InputError(f"{place}{error}"))
        yield from _dialogs(_Response(results=stream), None)


def _streamed(response: _Response) -> list[_Result]:
    """Only a stream's results say whether they are final. A later one repeats an interim one."""
    results = response.results if isinstance(response.results, list) else []
    marked = any((each.isFinal, each.is_final, each.stability) != (None,) * 3 for each in results)
    return results if marked else []


def _files(response: _Response, name: str | None) -> Iterator[tuple[str | None, _Response]]:
    """The response for each recording. A batch may go well for some and fail for others."""
    inner = response.response or response.inlineResult or response.inline_result
    if not response.error and (inner := inner or response.transcript):
        yield from _files(inner, name)
    elif isinstance(response.results, dict):
        for uri, each in response.results.items():
            yield from _files(each, uri)
    else:
        yield name, response


def _dialogs(response: _Response, name: str | None) -> list[Dialog]:
    results = response.results if isinstance(response.results, list) else []
    tagged = [(r.channelTag or r.channel_tag, r.alternatives[0]) for r in results if r.alternatives]
    channels: dict[int, list[_Alternative]] = {}
    for tag, part in tagged:
        channels.setdefault(tag, []).append(part)
    if len(channels) > 1 and 0 in channels and _has_speakers(channels[0][-1]):
        channels = {0: channels[0]}  # The closing list of all words belongs to no channel.
    kept = {id(part) for parts in channels.values() for part in _without_repeats(parts)}
    runs = (
        run
        for tag, part in tagged
        if id(part) in kept
        for run in _runs(part, tag if len(channels) > 1 else 0)
    )
    return dialogs_of(runs, name)


def _without_repeats(parts: list[_Alternative]) -> list[_Alternative]:
    """With speakers on, a result may list every word from the start again, now with its speaker."""
    first = next((part for part in parts if part.words or part.transcript), None)
    for place in range(len(parts) - 1, 0, -1):
        part = parts[place]
        if first and part is not first and _has_speakers(part) and _starts_again(first, part):
            return parts[place:]
    return parts


def _starts_again(first: _Alternative, part: _Alternative) -> bool:
    more_than_its_own = len(part.words) > len(part.transcript.split())
    return _same_start(first, part) or (more_than_its_own and not _has_speakers(first))


def _same_start(first: _Alternative, part: _Alternative) -> bool:
    return 0 < len(first.words) <= len(part.words) and all(
        _timed(earlier) == _timed(later) for earlier, later in zip(first.words[:20], part.words)
    )


def _has_speakers(part: _Alternative) -> bool:
    return any(map(_speaker, part.words[:20]))


def _speaker(word: _Word) -> str | int:
    return word.speakerLabel or word.speakerTag or word.speaker_label or word.speaker_tag


def _runs(part: _Alternative, tag: int) -> list[Run]:
    channel, name = (tag - 1, str(tag)) if tag else (None, None)
    if not part.words:
        return [Run(timed_words(part.transcript, None, None), name, channel)]
    speakers = list(map(_speaker, part.words))
    names = {s: (f"{tag}-{s}" if tag else str(s)) if s else name for s in set(speakers)}
    return runs_of(list(map(_timed, part.words)), map(names.get, speakers), channel)


def _timed(word: _Word) -> Word:
    end = word.endTime or word.endOffset or word.end_time or word.end_offset
    if end is None:
        return Word(word.word)
    # Protobuf leaves out a time of zero.
    start = word.startTime or word.startOffset or word.start_time or word.start_offset or 0.0
    return Word(word.word, _seconds(start), _seconds(end))


def _seconds(time: _Duration | str | float) -> float:
    if type(time) is _Duration:
        return (time.seconds * 1e9 + time.nanos) / 1e9
    try:
        return float(time.rstrip("s") if type(time) is str else time)  # type: ignore[arg-type]
    except ValueError:
        raise InputError(f"{time!r:.40} is not a time such as '1.5s'; mend it.") from None
