"""Turns in progress for the end-of-turn head, as plain text with whether the speaker is done."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from da_component import Dialog, Turn
from da_component.plugin import bare_word
from recipes.en_general.live_templates import filled, template_slots
from recipes.en_general.written_text import FOLDER, without_comments

DEVELOPMENT = FOLDER / "endings_development.txt"
_PAUSE, _MAY_END = "//", "/"
_MARKS = ".,;:!?…-—"
_UNFINISHED = {"hold", "abandoned"}
_MEETING_PAUSE, _MEETING_WORDS = 0.25, 80
_OFTEN_AN_END = 0.3


class Ending(NamedTuple):
    prompt: str
    """What the other side said last. It may be empty."""
    text: str
    done: bool


def written_blocks(path: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Prompts, and replies that suit any of them."""
    for block in without_comments(path).split("\n\n"):
        prompts, *lines = block.splitlines()
        replies = [reply for line in lines for reply in line.split(" ; ")]
        yield prompts.removeprefix("? ").split(" ; "), replies


def development_endings() -> list[Ending]:
    return [
        Ending(prompt, reply.removesuffix(_PAUSE).strip(), not reply.endswith(_PAUSE))
        for (prompt,), replies in written_blocks(DEVELOPMENT)
        for reply in replies
    ]


def written_endings(repeats: int, draw: Random) -> Iterator[Ending]:
    """Each reply where it may end, and as often where it may not."""
    slots = {
        name: [choice.replace(f" {_PAUSE}", "") for choice in choices]
        for name, choices in template_slots().items()
    }
    paths = sorted(set(FOLDER.glob("endings_*.txt")) - {DEVELOPMENT})
    for prompts, replies in (block for path in paths for block in written_blocks(path)):
        # "Neither" begins "Neither of them", and is an answer too.
        whole = {_bare(end) for reply in replies for end in _stops(reply, slots, draw)[0]}
        # A reply with slots has many wordings.
        for reply in (r for r in replies for _ in range(repeats * (1 + 2 * _has_slots(r)))):
            ends, cuts = _stops(reply, slots, draw)
            cuts = [cut for cut in cuts if _bare(cut) not in whole]
            for texts, done in ((ends, True), (cuts, False)):
                if texts:
                    prompt = filled(draw.choice(prompts), slots, draw)
                    yield Ending(prompt, draw.choice(texts), done)


def labelled_endings(moments: Iterable[Dialog]) -> Iterator[Ending]:
    """From the moments on which the networks' own cue is trained."""
    for moment in moments:
        prompt, turn = moment.turns
        if (done := (turn.units[-1].extra or {})["cues"].get("complete")) is not None:
            yield Ending(prompt.text, turn.text, done)


def scene_endings(scenes: Iterable[Dialog]) -> Iterator[Ending]:
    """Every marked pause, and every end of a turn that nobody talked into."""
    for scene in scenes:
        turns = scene.turns
        for place, turn in enumerate(turns):
            if any("interrupts" in (each.extra or {}) for each in turns[place : place + 2]):
                continue
            pauses = (turn.extra or {}).get("pauses", [])
            for end in sorted({*pauses, len(turn.text)}):
                if end in pauses or turn.units[-1].acts[0] not in _UNFINISHED:
                    yield Ending(_prompt(turns, place), turn.text[:end], end not in pauses)


class Cutter:
    """Cuts turns after a random word, but not where sentences of the given texts often end."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._seen: Counter[tuple[str, ...]] = Counter()
        self._ended: Counter[tuple[str, ...]] = Counter()
        for text in texts:
            words = text.split()
            pairs = list(pairwise(["", *map(bare_word, words)]))
            self._seen.update(pairs)
            self._ended.update(p for p, word in zip(pairs, words[:-1]) if word[-1] in ".?!")
            self._ended.update(pairs[-1:])

    def whole_and_cut(self, texts: Iterable[str], draw: Random) -> Iterator[Ending]:
        for text in texts:
            yield Ending("", text, True)
            words = text.split()
            places = [
                count
                for count, pair in enumerate(pairwise(["", *map(bare_word, words[:-1])]), 1)
                if words[count - 1][-1].isalnum()
                and self._ended[pair] <= _OFTEN_AN_END * self._seen[pair]
            ]
            if places:
                yield Ending("", " ".join(words[: draw.choice(places)]), False)


def meeting_endings(meeting: Dialog) -> Iterator[Ending]:
    """Real pauses. The speaker was done if somebody else speaks next."""
    turns = [turn for turn in meeting.turns if turn.words]
    for place, (turn, following) in enumerate(pairwise(turns)):
        words = turn.words or []
        for count, (word, after) in enumerate(pairwise([*words, *(following.words or [])[:1]]), 1):
            if (after.start or 0) - (word.end or float("inf")) >= _MEETING_PAUSE:
                done = count == len(words) and following.speaker != turn.speaker
                text = " ".join(each.text for each in words[:count][-_MEETING_WORDS:])
                yield Ending(_prompt(turns, place), text, done)


def as_recognised(ending: Ending, draw: Random) -> Ending:
    """Bare, or with a closing mark that tells little, since a recogniser adds one at any pause."""
    prompt, text = ending.prompt, ending.text
    if draw.random() < 0.45:
        text = _bare(text)
        prompt = _bare(prompt) if draw.random() < 0.3 else prompt
    else:
        stem = text.rstrip(_MARKS) or text
        own = text[len(stem) :]
        mark = draw.choices(["", "?" if own == "?" else ".", own], [15, 75, 10])[0]
        text = stem[0].upper() + stem[1:] + mark
    return ending._replace(prompt=prompt, text=text)


def _bare(text: str) -> str:
    return " ".join(bare_word(word) or word for word in text.split())


def _prompt(turns: Sequence[Turn], place: int) -> str:
    return (
        turns[place - 1].text if place and turns[place - 1].speaker != turns[place].speaker else ""
    )


def _has_slots(reply: str) -> bool:
    return bool(re.search("[{%&]", reply))


def _stops(reply: str, slots: dict[str, list[str]], draw: Random) -> tuple[list[str], list[str]]:
    """The texts at which the speaker may be done, and those at which they are not."""
    # One way of writing digits holds for the whole reply, so it is filled at once.
    pieces = [piece.strip() for piece in filled(reply.replace(" ", " | "), slots, draw).split("|")]
    ends: list[str] = []
    cuts: list[str] = []
    text = ""
    for piece, following in pairwise([*pieces, _MAY_END]):
        if piece in (_PAUSE, _MAY_END):
            continue
        text = f"{text} {piece}".strip()
        if following == _MAY_END:
            ends.append(text)
        elif following == _PAUSE:
            cuts += [text] * 4
        elif text[-1] not in _MARKS and not reply.endswith(_PAUSE):
            cuts.append(text)
    return ends, cuts
