"""Moments without times: written scenes, and public sentences that are whole or cut off."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from da_component import Dialog, Turn
from da_component.plugin import TurnView, join_words
from da_component.records.bare import bare_turn
from recipes.en_general import language_sets
from recipes.en_general.endings import development_endings
from recipes.en_general.written_text import held_out, read_written, written_scenes

FRESH = Path(__file__).parents[3] / "tests/behaviour/fresh"
_SENTENCES_A_SET = 400
_SHORTEST_SENTENCE = 4
_CLOSING_MARKS = ".?!。？！؟"
_TRAILING_MARKS = " ,;:-–—…，、،"


class Moment(NamedTuple):
    context: Sequence[Turn]
    text: str
    speaker: str | None
    label: bool
    """Whether the speaker is done or, in an overlap, interrupts."""


def hard_moments(language: str, dev: bool) -> list[Moment]:
    """For development: every pause and every end of a turn in the spoken scenes held out."""
    if not dev:
        dialogs = _fresh(language, "hard_moments.txt")
        return [list(_endings(dialog.turns, len(dialog.turns) - 1))[-1] for dialog in dialogs]
    return [
        moment
        for dialog in held_out(written_scenes(language))
        if any(turn.extra for turn in dialog.turns)
        for index in range(len(dialog.turns))
        if not any(_overlaps(turn) for turn in dialog.turns[index : index + 2])
        for moment in _endings(dialog.turns, index)
    ]


def development_moments() -> list[Moment]:
    """Hard moments in English that were written for choosing the end-of-turn head."""
    return [Moment([Turn(e.prompt, "A")], e.text, "B", e.done) for e in development_endings()]


def overlaps(language: str, dev: bool) -> list[Moment]:
    """The last turn of each context holds the words that were being spoken."""
    dialogs = held_out(written_scenes(language)) if dev else _fresh(language, "overlaps.txt")
    return [
        Moment(_unlabelled(dialog.turns[:index]), turn.text, turn.speaker, turn.extra["interrupts"])
        for dialog in dialogs
        for index, turn in enumerate(dialog.turns)
        if _overlaps(turn)
    ]


def sentence_sets(dev: bool) -> dict[str, list[Moment]]:
    """Customers' sentences, each once whole and once cut after a random word."""
    readers = {**language_sets.labelled_sets(), **language_sets.chat_sets()}
    return {
        name: list(_whole_and_cut(language_sets.part_of(read(), test=not dev)))
        for name, read in readers.items()
        if name.startswith(("cod", "wmt-chat"))
    }


def bare(moment: Moment) -> Moment:
    """The speaker's words in lower case and without marks."""
    return moment._replace(text=bare_turn(Turn(moment.text)).text)


def punctuated(moment: Moment) -> Moment:
    """With the stop that a recogniser puts at the end of whatever it has heard."""
    text = moment.text.rstrip(_TRAILING_MARKS)
    stop = "。" if re.search("[\u3040-\u9fff]", text) else "."
    return moment._replace(text=text if text[-1:] in _CLOSING_MARKS else text + stop)


def _endings(turns: Sequence[Turn], index: int) -> Iterator[Moment]:
    turn, context = turns[index], _unlabelled(turns[:index])
    pauses = (turn.extra or {}).get("pauses", [])
    for place in sorted({*pauses, len(turn.text)}):
        yield Moment(context, turn.text[:place], turn.speaker, place not in pauses)


def _whole_and_cut(dialogs: Sequence[Dialog]) -> Iterator[Moment]:
    texts = {t.text.strip() for d in dialogs for t in d.turns if t.speaker in ("user", "customer")}
    one_sentence = sorted(t for t in texts if not re.search(f"[{_CLOSING_MARKS}] ", t))
    sentences = [TurnView.of(Turn(text)).words for text in one_sentence]
    sentences = [words for words in sentences if len(words) >= _SHORTEST_SENTENCE]
    rng = random.Random(0)
    for words in rng.sample(sentences, min(len(sentences), _SENTENCES_A_SET)):
        yield Moment([], join_words(words), "user", True)
        yield Moment([], join_words(words[: rng.randrange(2, len(words))]), "user", False)


def _overlaps(turn: Turn) -> bool:
    return "interrupts" in (turn.extra or {})


def _unlabelled(turns: Sequence[Turn]) -> list[Turn]:
    return [Turn(turn.text, turn.speaker) for turn in turns]


def _fresh(language: str, name: str) -> list[Dialog]:
    return read_written(FRESH / name if language == "en" else FRESH / language / name)
