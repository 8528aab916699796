"""Praat's TextGrid, long or short: a stream of numbers and quoted texts, with the rest ignored."""

import re
from functools import partial

from da_builtins.formats.tiered import TieredFormat
from da_builtins.formats.tiers import PAUSES, Annotation, Tier
from da_component.plugin import InputError, Source

_TIER = re.compile(r'Tier"(?!")(?:(?<="IntervalTier")|(?<="TextTier"))')
_UP_TO_TEXT = re.compile(r'([^"]*)"([^"]*(?:""[^"]*)*)"')
_NUMBER = re.compile(r"(?<![^\s=])[-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?")
_COMMENT = re.compile(r"![^\n]*")


class TextGrid(TieredFormat):
    suffixes = (".textgrid",)

    def recognises(self, source: Source) -> bool:
        opening = source.head[:120]
        return source.suffix == ".textgrid" or ("File" in opening and '"TextGrid"' in opening)

    def tiers(self, source: Source) -> list[Tier]:
        if '"TextGrid"' not in source.head[:120]:
            raise InputError('this is no TextGrid in text; in Praat, choose "Save as text file".')
        text = source.text
        marks = [mark.end() for mark in _TIER.finditer(text)]
        header = _numbers(text[: marks[0]]) if marks else []
        if len(header) > 2 and header[2] > len(marks):
            raise InputError(f"it has {len(marks)} of its {header[2]:g} tiers; save it again.")
        tiers = []
        for start, end in zip(marks, [*marks[1:], len(text)]):
            if text.startswith("IntervalTier", start - 13):
                if not (named := _UP_TO_TEXT.match(text, start, end)):
                    raise InputError(f"line {_line(text, start)}: the tier has no name; mend it.")
                name = named[2].replace('""', '"')
                tiers.append(Tier(name, partial(_intervals, text, named.end(), end)))
        return tiers

    def length(self, source: Source, speech: Tier) -> float:
        return max(_numbers(source.text[:400].partition("<")[0]), default=0.0)


def _intervals(text: str, position: int, stop: int, most: int | None) -> list[Annotation]:
    annotations: list[Annotation] = []
    header = _numbers(text[position : position + 400].partition('"')[0])
    size = header[2] if len(header) > 2 else 1
    count = 0
    while count < size and len(annotations) != most:
        found = _UP_TO_TEXT.match(text, position, stop)
        if not found:
            raise _broken(text, position)
        before, said = found.groups()
        if (said := said.strip()) not in PAUSES:
            try:
                annotations.append((*_last_two(before), said.replace('""', '"')))
            except (ValueError, IndexError):
                raise _broken(text, found.end(1)) from None
        position = found.end()
        count += 1
    if count >= size and _UP_TO_TEXT.match(text, position, stop - len('IntervalTier"')):
        raise _broken(text, position)
    return annotations


def _last_two(before: str) -> tuple[float, float]:
    fields = before.rsplit(None, 7)
    # The long form, as Praat writes it.
    if fields[-2] == "text" and fields[-1] == fields[-4] == "=":
        return float(fields[-6]), float(fields[-3])
    start, end = _numbers(before)[-2:]
    return start, end


def _numbers(text: str) -> list[float]:
    return list(map(float, _NUMBER.findall(_COMMENT.sub("", text) if "!" in text else text)))


def _broken(text: str, position: int) -> InputError:
    return InputError(
        f"line {_line(text, position)}: the tier does not have the intervals that it announces, "
        "each with two times and a quoted text; save the file again from Praat."
    )


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
