"""Address units to somebody, so that a name is neither cut off nor taken for a common word."""

import re
from functools import cache
from random import Random

from msgspec.structs import replace

from da_component import Unit
from recipes.en_general.written_text import FOLDER

_INTRODUCED = re.compile(r"(?:name is|name's|[Tt]his is|[Ii]t's|I'm|Hi|Thanks,) ([A-Z][a-z]+)\b")
_TITLES = ["Mr", "Mr.", "Mrs", "Mrs.", "Ms.", "Dr.", "Miss"]
_AFTER = dict.fromkeys(["greeting", "goodbye", "thanks", "apology"], 0.3)
_AFTER |= dict.fromkeys(["accept", "reject", "acknowledge", "hold"], 0.03)
_BEFORE = dict.fromkeys(["request", "yes_no_question", "wh_question", "statement"], 0.025)
_LONGEST_COURTESY = 4


@cache
def _names() -> list[str]:
    """Those of the scenes too, which would otherwise be known as answers alone."""
    scenes = "".join(path.read_text("utf-8") for path in sorted(FOLDER.glob("scenes_*.txt")))
    listed = (FOLDER / "names.txt").read_text("utf-8").partition("\n")[2].split()
    return sorted({*listed, *_INTRODUCED.findall(scenes)})


def any_name(draw: Random) -> str:
    """Some are spliced from two, since most names are new to a model."""
    name, other = draw.sample(_names(), 2)
    return name if draw.random() < 0.7 else name[:3] + other[2:]


def sometimes_addressed(unit: Unit, draw: Random) -> Unit:
    act, chance = unit.acts[0], draw.random()
    name = f"{draw.choice(_TITLES)} {any_name(draw)}" if draw.random() < 0.12 else any_name(draw)
    if chance < _AFTER.get(act, 0) and len(unit.text.split()) <= _LONGEST_COURTESY:
        stem = unit.text.rstrip(".!,")
        comma = draw.choice([",", ",", ""])
        if stem[-1:].isalpha():
            return replace(unit, text=f"{stem}{comma} {name}{unit.text[len(stem) :]}")
    elif chance < _BEFORE.get(act, 0):
        return replace(unit, text=f"{name}, {unit.text[0].lower()}{unit.text[1:]}")
    return unit
