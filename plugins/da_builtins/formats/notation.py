"""Speakers' names and times, as people write them in plain text."""

import re
from collections import Counter
from collections.abc import Iterable

CLOCK = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?"

_ASIDE = re.compile(r"\([^()]*\)")
_PARTICLES = frozenset("al bin da de del der di du el la le van von & - /".split())  # noqa: SIM905
_NUMBERED = re.compile(r"[\w.@'’-]+(?: (?:\d+|\w))?")
_EVERYDAY_WORD = re.compile(
    r"yes|yeah|no|ok|okay|well|so|sure|right|please|thanks|sorry|today|tonight|tomorrow"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day",
    re.IGNORECASE,
)
_LONGEST_LABEL = 80


def seconds(clock: str) -> float:
    """Of `12.5`, `1:02` or `1:02:03,5`. Anything else raises ValueError."""
    total = 0.0
    for part in clock.replace(",", ".").split(":", 2):
        total = total * 60 + float(part)
    return round(total, 6)


def cell_seconds(cell: str) -> float:
    """Of a time in a table, which may have its unit or its thousands marked."""
    try:
        time = float(cell)
    except ValueError:
        if "," in cell and "." in cell:  # The earlier of the two marks groups the thousands.
            cell = cell.replace(min(",.", key=cell.index), "")
        time = seconds(cell.removesuffix("s"))
    if not 0 <= time < 1e15:
        raise ValueError(cell)
    return time


def split_label(line: str) -> tuple[str, str]:
    """What stands before the colon of `Name: words`, and the words. The label may be no name."""
    label, colon, words = line.partition(":")
    if "：" in label:
        label, colon, words = line.partition("：")
    if not colon or len(label) > _LONGEST_LABEL:
        return "", line
    if words[:1] != " " and (words[:2] == "//" or (words[:1].isdigit() and label[-1:].isdigit())):
        return "", line
    if label[:2] == "**":
        words = words.removeprefix("**")
    return label.strip("*[]> \t\u00a0\u200e"), words.strip()


def names_among(labels: Iterable[str], by_program: bool = True) -> set[str]:
    """Tell `Dr Lee:` from `The thing is:`, given each line's label, empty or not."""
    counts = Counter(labels)
    lines, unlabelled = counts.total(), counts.pop("", 0)
    # Where a program has put a name on every line, it may be any that a user chose.
    every_line = lines >= 10 and unlabelled <= lines / 10
    capitalised = set(filter(_is_capitalised, counts))
    names = capitalised | {
        label
        for label, count in counts.items()
        if (len(label.split()) <= 8 and every_line and (by_program or count > 1))
        or (len(label.split()) <= 4 and count > 1 and count >= lines / 20)
        or (_NUMBERED.fullmatch(label) and (count > 1 or not capitalised or not unlabelled))
    }
    # `OK` may be someone's initials, but only if it comes again, and among other names.
    everyday = set(filter(_EVERYDAY_WORD.fullmatch, names))
    return names - {word for word in everyday if counts[word] == 1 or names == everyday}


def _is_capitalised(label: str) -> bool:
    words = _ASIDE.sub("", label).split()
    return (
        0 < len(words) <= 5
        and label[0].isalnum()
        and not any(mark in label for mark in '?!"。，')
        and all(word in _PARTICLES or not word.islower() for word in words)
    )
