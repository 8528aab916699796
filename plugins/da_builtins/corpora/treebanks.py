"""Rhapsodie and Naija: spoken treebanks in CoNLL-U, with measures of each syllable.

A sentence is a unit. Its closing mark becomes its act, and no mark stays in the text. Only raw
measures are read: the corpora's other columns give the boundary away or use later speech.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from da_builtins.corpora.turns import Said, as_turns
from da_component.plugin import CorpusRequest, Dialog, InputError, Syllable, Word, located

_SPEAKER = re.compile(rb"^# speaker_id = (\S+?)(?:-\d)?\s", re.MULTILINE)
_DEAL = ("train", "test", "train", "dev", "train")
# Naija names only the direction, and both corpora name it backwards: their "Rise" is "hl".
_GLIDES = {"Rise": -3.0, "Flat": 0.0, "Fall": 3.0}


@dataclass
class _Token:
    text: str
    notes: dict[str, str]
    syllables: list[Syllable]


@dataclass
class _Sentence:
    speaker: str = ""
    tokens: list[_Token] = field(default_factory=list)
    closing_mark: str = ""


class _Treebank:
    splits = ("train", "dev", "test")
    tagsets = ("mood",)
    pattern: str

    def recognises(self, folder: Path) -> bool:
        return any(folder.glob(self.pattern))

    def read(self, request: CorpusRequest) -> Iterator[Dialog]:
        for path, split in _splits(sorted(request.folder.glob(self.pattern))).items():
            if request.split in (None, split):
                with located(str(path)):
                    turns = as_turns(map(_said, _sentences(path)))
                yield Dialog(id=path.stem, turns=turns)


class Rhapsodie(_Treebank):
    pattern = "prosody/Rhap_*.conllu"


class Naija(_Treebank):
    pattern = "*_[DM]G.conllu"


def _splits(paths: list[Path]) -> dict[Path, str]:
    """Neither corpus has splits by speaker, so deal out the groups of recordings that share one.

    Recordings without syllables have nothing to measure prosody on, and serve for training.
    """
    groups: list[tuple[set[bytes], list[Path], bool]] = []
    for path in paths:
        content = path.read_bytes()
        speakers, members, measured = set(_SPEAKER.findall(content)), [path], b"MeanF0=" in content
        for group in [group for group in groups if group[0] & speakers]:
            groups.remove(group)
            speakers, members, measured = (
                speakers | group[0],
                members + group[1],
                measured and group[2],
            )
        groups.append((speakers, members, measured))
    splits = dict.fromkeys(paths, "train")
    for number, members in enumerate(sorted(sorted(group[1]) for group in groups if group[2])):
        splits.update(dict.fromkeys(members, _DEAL[number % len(_DEAL)]))
    return splits


def _sentences(path: Path) -> Iterator[_Sentence]:
    sentence = _Sentence()
    for number, line in enumerate([*path.read_text("utf-8", "replace").splitlines(), ""], 1):
        if not line.strip():
            yield sentence
            sentence = _Sentence()
        elif line.startswith("# speaker_id = "):
            sentence.speaker = line.split()[-1]
        elif not line.startswith("#"):
            if len(columns := line.split("\t")) != 10:
                raise InputError(
                    f"line {number} lacks CoNLL-U's ten columns; fetch the file again."
                )
            _add_row(sentence, columns)


def _add_row(sentence: _Sentence, columns: list[str]) -> None:
    row, text, _, word_class, *_, misc = columns
    notes = dict(note.partition("=")[::2] for note in misc.split("|"))
    if "." in row:
        for token in sentence.tokens[-1:]:
            token.syllables += _syllable(notes, "")
    elif word_class == "PUNCT":
        sentence.closing_mark = sentence.closing_mark if text == "#" else text
        for token in sentence.tokens[-1:]:
            token.notes.pop("SpaceAfter", None)
    else:
        prefixes = [
            key[: -len("AlignEnd")] for key in notes if re.fullmatch(r"Syl\d+AlignEnd", key)
        ]
        syllables = [syllable for prefix in prefixes for syllable in _syllable(notes, prefix)]
        sentence.tokens.append(_Token("-".join(text.split()), notes, syllables))


def _syllable(notes: dict[str, str], prefix: str) -> list[Syllable]:
    start, end = _span(notes, prefix)
    if start is None or end is None:
        return []
    # In these measures 0 means missing.
    pitch, mean, peak = (
        _number(notes, prefix + key) or None for key in ("MeanF0", "AvgAmplitude", "MaxAmplitude")
    )
    fall = _number(notes, "Semiton")
    glide = _GLIDES.get(notes.get(prefix + "Slope", "")) if fall is None else -fall
    return [Syllable(start, end, pitch, mean, peak, glide if pitch else None)]


def _said(sentence: _Sentence) -> Said:
    # The word times of a sentence without syllables are the sentence's own, shared out.
    aligned = any(token.syllables for token in sentence.tokens)
    words, pieces = [], []
    for token in sentence.tokens:
        pieces.append(token)
        if token.notes.get("SpaceAfter") != "No" or token is sentence.tokens[-1]:
            text = "".join(piece.text for piece in pieces)
            start, end = _span(pieces[0].notes)[0], _span(token.notes)[1]
            syllables = [syllable for piece in pieces for syllable in piece.syllables]
            words.append(Word(text, start, end, syllables or None) if aligned else Word(text))
            pieces = []
    mark = sentence.closing_mark
    act = "question" if "?" in mark else "abandoned" if "&" in mark or "…" in mark else "statement"
    return Said(sentence.speaker, words, act)


def _span(notes: dict[str, str], prefix: str = "") -> tuple[float | None, float | None]:
    start, end = (_number(notes, prefix + key) for key in ("AlignBegin", "AlignEnd"))
    return (None, None) if start is None or end is None else (start / 1000, end / 1000)


def _number(notes: dict[str, str], key: str) -> float | None:
    try:
        value = float(notes[key])
    except (KeyError, ValueError):
        return None
    return value if math.isfinite(value) else None
