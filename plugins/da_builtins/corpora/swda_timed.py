"""SwDA's acts on the timed words of each side of a call, as VoiceActivityProjection aligns them."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby
from math import inf
from pathlib import Path
from typing import NamedTuple

from da_builtins.corpora.swda import TaggedStretch, joined_units
from da_builtins.corpora.turns import as_turns, without_own_dev
from da_component.plugin import CorpusRequest, Dialog, Word

_SIDE = "sw[0-9]*[AB]-word-da.csv"
# "[laughter-yes]" is said laughing, and "[trest/test]" is a slip with the word that was meant.
_BRACKETED_WORD = re.compile(r"^\[(?:laughter-|.*/)(.+)\]$")
# Noises, the unspoken part of a broken word, and the marks of asides, coinages and variants.
_UNSPOKEN = re.compile(r"\[[^\[\]]*\]|<.*>|[{}]|_\d")
_CLOSE_SECONDS = 0.3


class _Row(NamedTuple):
    word: str
    start: float
    end: float
    label: str
    unit: str
    """Empty for a word that SwDA's own transcript lacks."""


class SwitchboardTimed:
    splits = ("train", "dev", "test")
    tagsets = ("swda", "default")

    def recognises(self, folder: Path) -> bool:
        return any(any(folder.glob(f"{part}/{_SIDE}")) for part in ("train", "test"))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        part = {None: "*", "test": "test"}.get(request.split, "train")
        sides: dict[str, dict[str, Path]] = {}
        for path in sorted(request.folder.glob(f"{part}/{_SIDE}")):
            name = path.name.partition("-")[0]
            sides.setdefault(name[:-1], {})[name[-1]] = path
        calls = sorted(sides)
        if request.split in ("train", "dev"):
            calls = without_own_dev(calls, request.split, every=10)
        for call in calls:
            said = [each for side in sides[call].items() for each in _stretches(*side)]
            said.sort(key=lambda stretch: stretch.words[0].start or 0.0)
            yield Dialog(id=call, turns=as_turns(joined_units(said, request)))


def _stretches(speaker: str, path: Path) -> Iterator[TaggedStretch]:
    with path.open(newline="", encoding="utf-8") as lines:
        rows = [
            _Row(word, float(start), float(end), label, unit)
            for _, start, end, written, _, label, unit in filter(None, csv.reader(lines))
            if (word := _UNSPOKEN.sub("", _BRACKETED_WORD.sub(r"\1", written))).strip("-")
        ]
    for _, run in groupby(_with_strays_placed(rows), key=lambda row: row.unit):
        unit = list(run)
        words = [Word(row.word, row.start, row.end) for row in unit]
        yield TaggedStretch(speaker, unit[0].label, words)


def _with_strays_placed(rows: list[_Row]) -> Iterator[_Row]:
    """Words without a unit join the one that they lie in or touch, and so leave no false pause."""
    stop = 0
    for has_unit, group in groupby(rows, key=lambda row: bool(row.unit)):
        run = list(group)
        first, stop = stop, stop + len(run)
        if has_unit:
            yield from run
            continue
        before = rows[first - 1] if first else _Row("", -inf, -inf, "", "")
        after = rows[stop] if stop < len(rows) else _Row("", inf, inf, "", "")
        for burst in _bursts(run):
            if before.unit == after.unit != "" or after.start - burst[-1].end < _CLOSE_SECONDS:
                label, unit = after.label, after.unit
            elif burst[0].start - before.end < _CLOSE_SECONDS:
                label, unit = before.label, before.unit
            else:
                label, unit = "", f"at {burst[0].start}"
            yield from (row._replace(label=label, unit=unit) for row in burst)


def _bursts(rows: list[_Row]) -> list[list[_Row]]:
    """The runs of words with no pause between them."""
    bursts: list[list[_Row]] = []
    for row in rows:
        if not bursts or row.start - bursts[-1][-1].end >= _CLOSE_SECONDS:
            bursts.append([])
        bursts[-1].append(row)
    return bursts
