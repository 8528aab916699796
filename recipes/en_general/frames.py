"""Put the same actions into the wordings of every act, so that the wording alone tells them apart.

The actions are those that the written text has in these wordings.
"""

import re
from collections.abc import Iterable, Iterator
from random import Random

from da_component import Dialog, Turn, Unit
from recipes.en_general.cues import WANTS_YES, acts_as_cues
from recipes.en_general.names import any_name
from recipes.en_general.written_text import FOLDER, turn_of

_LEAD = re.compile(r"([^{]{7,})\{(do|doing)\}")
# An action that names a speaker would not fit the other's wordings, and a state is no action.
_UNFIT = re.compile(r"(?i)^(like|know|not|mind)\b|\b(i|me|my|you|your|we|us|our|please|just)\b")


def framed(usage: Iterable[Unit], repeats: int, draw: Random) -> Iterator[Dialog]:
    """Each wording so many times."""
    groups = list(_groups())
    actions = _actions([f for acts, lines in groups if len(acts) == 1 for f in lines[0]], usage)
    for acts, lines in groups:
        for frame in lines[-1] * repeats:
            chosen = {slot: draw.choice(each) for slot, each in actions.items()}
            chosen["name"] = any_name(draw)
            frames = [*map(draw.choice, lines[:-1]), frame]
            turns = map(_turn, (f.format(**chosen) for f in frames), acts, "AB")
            yield acts_as_cues(Dialog(turns=list(turns)))


def _groups() -> Iterator[tuple[list[list[str]], list[list[str]]]]:
    """For each of a group's turns, its acts and its wordings."""
    _, *parts = re.split(r"(?m)^\[(.*)\]\n", (FOLDER / "frames.txt").read_text("utf-8"))
    for heading, body in zip(parts[::2], parts[1::2]):
        acts = [turn.split() for turn in heading.split(">>")]
        lines = body.splitlines() if len(acts) > 1 else [" ; ".join(body.splitlines())]
        yield acts, [line.split(" ; ") for line in lines]


def _actions(frames: list[str], usage: Iterable[Unit]) -> dict[str, list[str]]:
    leads: dict[str, set[str]] = {"do": set(), "doing": set()}
    for found in filter(None, map(_LEAD.match, frames)):
        leads[found[2]].add(re.escape(found[1]))
    texts = [unit.text for unit in usage if unit.acts[0] in WANTS_YES - {"yes_no_question"}]
    actions = {}
    for slot, verb in (("do", r"[a-z]+(?<!ing)(?<!ly)"), ("doing", r"[a-z]+ing")):
        longest_first = "|".join(sorted(leads[slot], key=lambda lead: (-len(lead), lead)))
        pattern = re.compile(rf"(?i:{longest_first})({verb}(?: [\w'-]+){{1,9}})[.?!]?")
        matches = (match[1] for text in texts if (match := pattern.fullmatch(text)))
        actions[slot] = sorted({action for action in matches if not _UNFIT.search(action)})
    return actions


def _turn(text: str, acts: list[str], speaker: str) -> Turn:
    parts = (text if "://" in text else text[0].upper() + text[1:]).split(" + ")
    return turn_of([Unit(part, act=act) for part, act in zip(parts, acts)], speaker)
