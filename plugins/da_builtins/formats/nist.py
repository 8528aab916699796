"""NIST's CTM and STM.

A line of CTM is `recording channel start duration word [confidence [type speaker]]`, and one of STM
is `recording channel speaker start end [<labels>] words`.
"""

import re
from collections.abc import Iterator
from math import isfinite

from da_builtins.formats.conversations import by_conversation
from da_builtins.formats.turns import Run, dialogs_of, runs_of, timed_words
from da_component.plugin import Dialog, InputError, Source, Word

_LINE = re.compile(r"\S+\s+\S{1,2}\s+\d+\.\d+\s+\d*\.\d+\s+\S+(?:\s*$|\s+(?:-?[\d.]|<?NA\b))")
_SEGMENT = re.compile(
    r"(\S+)\s+(\S{1,2})\s+(\S+)\s+(\d{1,9}(?:\.\d*)?)\s+(\d{1,9}(?:\.\d*)?)(?:\s+<[^<>]*>)?(\s.*|$)"
)
_UNSCORED = ("ignore_time_segment_in_scoring", "inter_segment_gap", "excluded_region")
_NOT_WORDS = frozenset(["<eps>", "<sil>", "!SIL", "<s>", "</s>", "@"])
_READINGS = ("<ALT_BEGIN>", "<ALT>", "<ALT_END>")
_NOBODY = frozenset(["NA", "<NA>", "null", "unknown"])

_Stream = tuple[list[Word], list[str | None]]


class Ctm:
    def recognises(self, source: Source) -> bool:
        if source.suffix == ".ctm":
            return True
        lines = _first_lines(source)
        # Of a table with a sentence on each such line, only the first word would be read.
        timed = [line for line in lines if not line.rstrip().endswith(_READINGS)]
        return bool(timed) and all(map(_LINE.match, timed))

    def read(self, source: Source) -> Iterator[Dialog]:
        recordings = _recordings(source.text)
        for recording, channels in recordings.items():
            several = len(channels) > 1
            runs = (
                run
                for number, (name, (words, speakers)) in enumerate(sorted(channels.items()))
                for run in runs_of(
                    words,
                    [speaker or name for speaker in speakers] if several else speakers,
                    number if several else None,
                )
            )
            yield from dialogs_of(runs, recording if len(recordings) > 1 else None)


class Stm:
    def recognises(self, source: Source) -> bool:
        lines = _first_lines(source)
        found = [_SEGMENT.match(line) for line in lines]
        timed = all(each and "." in each[4] + each[5] for each in found)
        return source.suffix == ".stm" or (len(lines) > 1 and timed)

    def read(self, source: Source) -> Iterator[Dialog]:
        segments = []
        for number, line in enumerate(map(str.strip, source.text.split("\n")), 1):
            if found := line[:2] != ";;" and _SEGMENT.match(line):
                segments.append(found)
            elif line[:2] not in ("", ";;"):
                raise InputError(
                    f"line {number}: a line of STM is 'recording channel speaker start end words'; "
                    "mend it."
                )
        recordings = by_conversation([each[1] for each in segments], segments)
        for recording, own in recordings.items():
            channels = {name: number for number, name in enumerate(sorted({e[2] for e in own}))}
            runs = (
                Run(
                    timed_words(each[6], float(each[4]), float(each[5])),
                    each[3],
                    channels[each[2]] if len(channels) > 1 else None,
                )
                for each in own
                if each[3] not in _UNSCORED and each[6].strip().lower() not in _UNSCORED
            )
            yield from dialogs_of(runs, recording if len(recordings) > 1 else None)


def _first_lines(source: Source) -> list[str]:
    """Without comments, and without the line that the head may have cut."""
    top = source.head.split("\n", 50)[:50]
    top = top[:-1] if len(top) > 2 else top
    return [line[:400] for line in top if line.strip()[:2] not in ("", ";;")]


def _recordings(text: str) -> dict[str, dict[str, _Stream]]:
    recordings: dict[str, dict[str, _Stream]] = {}
    recording = channel = ""
    passing_over = False
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split()
        if not fields or fields[0][:2] == ";;":
            continue
        try:
            word = fields[4]
            if word in _READINGS:  # Of several readings, the first is taken.
                passing_over = word == "<ALT>"
                continue
            if passing_over or word in _NOT_WORDS:
                continue
            start = float(fields[2])
            end = (start * 1e6 + float(fields[3]) * 1e6 + 0.5) // 1 / 1e6
            if not isfinite(end):
                raise ValueError(line)
        except (IndexError, ValueError):
            raise InputError(
                f"line {number}: a line of CTM is 'recording channel start duration word'; mend it."
            ) from None
        if fields[0] != recording or fields[1] != channel:
            recording, channel = fields[:2]
            words, speakers = recordings.setdefault(recording, {}).setdefault(channel, ([], []))
        words.append(Word(word, start, end))
        speakers.append(fields[7] if len(fields) > 7 and fields[7] not in _NOBODY else None)
    return recordings
