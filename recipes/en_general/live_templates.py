"""Moments of service calls, drawn from written/templates_live.txt.

Its first block names slots and their choices. Of each other block, one line of A and one of B make
a scene. `%` is a digit, `&` a letter, and `{spelt}` a surname letter by letter.
"""

import re
from collections.abc import Iterator
from random import Random
from string import ascii_uppercase

from da_component import Dialog
from recipes.en_general.cues import in_context
from recipes.en_general.dictation import DIGITS
from recipes.en_general.moments import cut_turn, in_progress
from recipes.en_general.written_text import FOLDER, parse_written, without_comments


def templated_moments(count: int, draw: Random) -> Iterator[Dialog]:
    """A turn that has an end is shown whole more often than not, since some others have none."""
    slots, blocks = template_slots(), _blocks()[1:]
    sides = [
        [[line for line in block.splitlines() if line[0] == side] for side in "AB"]
        for block in blocks
    ]
    for lines in draw.choices(sides, [2 + len(replies) for _, replies in sides], k=count):
        scene = "\n".join(filled(draw.choice(side), slots, draw) for side in lines)
        prompt, turn = parse_written(scene, "template")[0].turns
        marks = turn.extra or {}
        pauses = marks.get("pauses", [])
        if "interrupts" in marks:
            moment = in_progress(turn, draw, interrupts=marks["interrupts"])
        elif pauses and (len(turn.text) in pauses or draw.random() < 0.42):
            end = draw.choice([*pauses, pauses[-1]])
            moment = in_progress(cut_turn(turn, end), draw, complete=False)
        else:
            moment = in_progress(turn, draw, complete=True)
        yield in_context([prompt], moment)


def template_slots() -> dict[str, list[str]]:
    pairs = (line.split(" = ") for line in _blocks()[0].splitlines())
    slots = {name: choices.split("|") for name, choices in pairs}
    return slots | {"spelt": [_spelt(name) for name in slots["last"]]}


def filled(line: str, slots: dict[str, list[str]], draw: Random) -> str:
    while "{" in line:
        line = re.sub(r"\{(\w+)\}", lambda slot: draw.choice(slots[slot[1]]), line)
    zero = draw.choice(["zero", "oh"])
    digits = "0123456789" if draw.random() < 0.35 else [f" {d} " for d in (zero, *DIGITS[1:])]
    line = re.sub("%", lambda _: draw.choice(digits), line)
    line = re.sub("&", lambda _: f" {draw.choice(ascii_uppercase)} ", line)
    return " ".join(line.split()).replace(" ,", ",")


def _blocks() -> list[str]:
    return without_comments(FOLDER / "templates_live.txt").split("\n\n")


def _spelt(name: str) -> str:
    """A listener knows that it is unfinished only while it is too short to be a name."""
    letters = [letter for letter in name.upper() if letter.isalpha()]
    early = min(3, len(letters) // 2)
    return " // ".join([*letters[:early], " ".join(letters[early:])])
