"""Make cases from templates/, whose format README.md gives."""

import random
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from da_component import Dialog, Turn, Unit, Word

TEMPLATES = Path(__file__).parent / "templates"

_SLOT = re.compile(r"\{([A-Za-z_]+)\}")
_LABEL = re.compile(r"<([a-z_|]+)>")
_NEXT_TURN = re.compile(r" (>>|\+\+) ")
_PAUSE = "//"
_WORD_SECONDS, _PAUSE_SECONDS = 0.28, 0.7


@dataclass(frozen=True)
class Case:
    """The last turn of `script` must get the `expected` units."""

    script: str
    expected: list[Unit]


@dataclass(frozen=True)
class Suite:
    """One language's slots, and its cases by kind."""

    slots: dict[str, list[str]]
    cases: dict[str, list[Case]]


def read_suite(language, cases_per_template):
    slots, templates = {}, {}
    for path in sorted(TEMPLATES.glob(f"{language}*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if heading := re.fullmatch(r"\[(.+)\]", line):
                of_kind = templates.setdefault(heading[1], [])
            elif slot := re.fullmatch(r"(\w+) = (.+)", line):
                slots.setdefault(slot[1], []).extend(slot[2].split(" ; "))
            elif line and not line.startswith("# "):
                of_kind.append(line)
    cases = {
        kind: [_case(text) for line in lines for text in _filled(line, slots, cases_per_template)]
        for kind, lines in templates.items()
    }
    return Suite(slots, cases)


def dialog_of(script):
    parts, speaker, turns = _NEXT_TURN.split(script), "A", []
    for text, mark in zip(parts[::2], [*parts[1::2], None]):
        turns.append(_turn(text, speaker))
        if mark == ">>":
            speaker = "B" if speaker == "A" else "A"
    return Dialog(turns=turns)


def _filled(template, slots, most):
    """Seeded by the template, so that a new template leaves the others' cases as they were."""
    names = list(dict.fromkeys(name.lower() for name in _SLOT.findall(template)))
    choices = list(product(*(slots[name] for name in names)))
    chosen = random.Random(template).sample(choices, min(most, len(choices)))
    return [_fill(template, dict(zip(names, values))) for values in chosen]


def _fill(template, values):
    def value(slot):
        text = values[slot[1].lower()]
        return text[0].upper() + text[1:] if slot[1][0].isupper() else text

    return _SLOT.sub(value, template).replace("\\n", "\n")


def _case(labelled):
    _, *parts = _LABEL.split(labelled)
    expected = [
        Unit(_without_pauses(text), act=label.split("|"))
        for label, text in zip(parts[::2], parts[1::2])
    ]
    return Case(_LABEL.sub("", labelled), expected)


def _turn(text, speaker):
    if _PAUSE not in text.split():
        return Turn(text, speaker)
    words, now = [], 0.0
    for word in text.split():
        if word != _PAUSE:
            words.append(Word(word, now, now + _WORD_SECONDS))
        now += _PAUSE_SECONDS if word == _PAUSE else _WORD_SECONDS
    return Turn(_without_pauses(text), speaker, words=words)


def _without_pauses(text):
    return text.replace(f" {_PAUSE}", "").strip()
