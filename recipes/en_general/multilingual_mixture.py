"""The training data of the multilingual network. English teaches it much of what it knows."""

from collections.abc import Iterator
from random import Random

from da_component import Dialog, Model
from recipes import corpora
from recipes.en_general.borrowed_times import TimeLender
from recipes.en_general.composed import Composer
from recipes.en_general.conventions import decided
from recipes.en_general.cues import marks_as_cues
from recipes.en_general.mixture import English, indirect_answers
from recipes.en_general.moments import overlaps
from recipes.en_general.parallel import real_text
from recipes.en_general.replies import Repliers
from recipes.en_general.written_text import (
    LANGUAGES,
    held_out,
    turn_of,
    without_held_out,
    written_phrases,
    written_scenes,
)

_COMPOSED_DIALOGS, _OVERLAPS, _REAL_TURNS = 60, 110, 1000
_ENGLISH_DIALOGS, _ENGLISH_CHATS, _ENGLISH_PHRASES = 450, 2500, 2500
_TIMED = 0.15


def multilingual_mixture(tagger: Model) -> tuple[list[Dialog], list[Dialog]]:
    """The dialogs to train on, and those for development. `tagger` labels parallel text."""
    english = English()
    draw = english.draw
    assistants = [dialog for dialog in english.chats if len(dialog.turns) > 1]
    sentences = [dialog for dialog in english.chats if len(dialog.turns) == 1]
    train = [
        *(dialog for language in LANGUAGES for dialog in _written(language, english)),
        *real_text(tagger, _REAL_TURNS, draw),
        *english.live(english.scenes, whole=0.3, cut=0.12),
        *draw.sample(english.written, _ENGLISH_DIALOGS),
        *draw.sample(assistants, _ENGLISH_CHATS // 20),
        *english.live(draw.sample(sentences, _ENGLISH_CHATS // 2), whole=0.2, cut=0.2),
        *(
            Dialog(turns=[turn_of([unit])])
            for unit in draw.sample(english.phrases, _ENGLISH_PHRASES)
        ),
        *english.short_replies(0.02),
        *english.voice(400, 700),
        *indirect_answers("train"),
    ]
    lender = TimeLender(corpora.load("ami", "dev", "default"))
    train = [lender.timed(dialog, draw) if draw.random() < _TIMED else dialog for dialog in train]
    scenes = (
        scene for language in ("en", *LANGUAGES) for scene in held_out(written_scenes(language))
    )
    return train, list(map(marks_as_cues, scenes))


def _written(language: str, english: English) -> Iterator[Dialog]:
    draw: Random = english.draw
    scenes = [marks_as_cues(scene) for scene in without_held_out(written_scenes(language))]
    phrases = list(written_phrases(language))
    yield from english.live(scenes, whole=0.35, cut=0.2)
    yield from (decided(Dialog(turns=[turn_of([unit])])) for unit in phrases)
    composer = Composer(phrases, phrases, seed=draw.randrange(2**32))
    yield from (composer.dialog() for _ in range(_COMPOSED_DIALOGS))
    yield from overlaps(scenes, phrases, _OVERLAPS, draw)
    either = (unit for unit in phrases if {"acknowledge", "accept"} <= set(unit.acts))
    receipts = [unit.text.rstrip(".!。！") for unit in either]
    yield from Repliers(receipts, phrases, draw).replies(scenes, 0.1)
