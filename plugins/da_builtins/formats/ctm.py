"""NIST's CTM: `recording channel start duration word [confidence [type speaker]]` on each line."""

import re
from collections.abc import Iterator
from math import isfinite

from da_builtins.formats.turns import dialogs_of, runs_of
from da_component.plugin import Dialog, InputError, Source, Word

_LINE = re.compile(r"\S+\s+\S{1,2}\s+\d+\.\d+\s+\d*\.\d+\s+\S+(?:\s*$|\s+(?:-?[\d.]|<?NA\b))")
_NOT_WORDS = frozenset(["<eps>", "<sil>", "!SIL", "<s>", "</s>", "@"])
_READINGS = ("<ALT_BEGIN>", "<ALT>", "<ALT_END>")
_NOBODY = frozenset(["NA", "<NA>", "null", "unknown"])

_Stream = tuple[list[Word], list[str | None]]


class Ctm:
    def recognises(self, source: Source) -> bool:
        if source.suffix == ".ctm":
            return True
        top = source.head.split("\n", 50)[:50]
        lines = [line[:400] for line in top if line.strip()[:2] not in ("", ";;")]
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
