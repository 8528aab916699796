"""The training data of the multilingual network. English teaches it much of what it knows."""

from collections.abc import Iterator
from random import Random

from da_component import Dialog, Model, Unit
from recipes import corpora
from recipes.en_general.borrowed_times import TimeLender
from recipes.en_general.composed import Composer
from recipes.en_general.conventions import decided, redacted
from recipes.en_general.cues import marks_as_cues
from recipes.en_general.frames import framed
from recipes.en_general.live_templates import templated_moments
from recipes.en_general.mixture import English, indirect_answers
from recipes.en_general.moments import overlaps
from recipes.en_general.names import sometimes_addressed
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

_COMPOSED_DIALOGS, _OVERLAPS, _REAL_TURNS = 200, 110, 900
_ENGLISH_DIALOGS, _ENGLISH_CHATS, _ENGLISH_PHRASES = 600, 3000, 4000
_ENGLISH_SCENES, _TEMPLATED, _FRAME_REPEATS = 0.6, 2400, 10
_MINOR = {"greeting", "thanks", "apology", "acknowledge", "assessment", "hold", "abandoned"}
_TIMED, _UNCUT, _REDACTED = 0.15, 0.2, 0.05


def multilingual_mixture(tagger: Model) -> tuple[list[Dialog], list[Dialog]]:
    """The dialogs to train on, and those for development. `tagger` labels parallel text."""
    english = English()
    draw = english.draw
    assistants = [dialog for dialog in english.chats if len(dialog.turns) > 1]
    sentences = [dialog for dialog in english.chats if len(dialog.turns) == 1]
    scenes = [scene for scene in english.scenes if draw.random() < _ENGLISH_SCENES]
    train = [
        *(dialog for language in LANGUAGES for dialog in _written(language, english)),
        *real_text(tagger, _REAL_TURNS, draw),
        *english.live(scenes, whole=0.3, cut=0.12),
        *templated_moments(_TEMPLATED, draw),
        *framed(english.usage, _FRAME_REPEATS, draw),
        *draw.sample(english.written, _ENGLISH_DIALOGS),
        *draw.sample(assistants, _ENGLISH_CHATS // 20),
        *english.live(draw.sample(sentences, _ENGLISH_CHATS // 2), whole=0.2, cut=0.2),
        *(
            Dialog(turns=[turn_of([unit])])
            for unit in draw.sample(english.phrases, _ENGLISH_PHRASES)
        ),
        *english.short_replies(0.01),
        *english.voice(300, 300),
        *indirect_answers("train"),
    ]
    train = [redacted(dialog, draw) if draw.random() < _REDACTED else dialog for dialog in train]
    lender = TimeLender(corpora.load("ami", "dev", "default"))
    train = [lender.timed(dialog, draw) if draw.random() < _TIMED else dialog for dialog in train]
    dev = (scene for code in ("en", *LANGUAGES) for scene in held_out(written_scenes(code)))
    return train, list(map(marks_as_cues, dev))


def _written(language: str, english: English) -> Iterator[Dialog]:
    draw: Random = english.draw
    scenes = [marks_as_cues(scene) for scene in without_held_out(written_scenes(language))]
    phrases = list(written_phrases(language))
    yield from english.live(scenes, whole=0.35, cut=0.2)
    yield from (uncut for uncut in _uncut(scenes) if draw.random() < _UNCUT)
    addressed = (sometimes_addressed(unit, draw) for unit in phrases * 2)
    alone = {unit.text: unit for unit in (*phrases, *addressed)}.values()
    yield from (decided(Dialog(turns=[turn_of([unit])])) for unit in alone)
    composer = Composer(phrases, phrases, seed=draw.randrange(2**32))
    yield from (composer.dialog() for _ in range(_COMPOSED_DIALOGS))
    yield from overlaps(scenes, phrases, _OVERLAPS, draw)
    either = (unit for unit in phrases if {"acknowledge", "accept"} <= set(unit.acts))
    receipts = [unit.text.rstrip(".!。！") for unit in either]
    yield from Repliers(receipts, phrases, draw).replies(scenes, 0.1)


def _uncut(scenes: list[Dialog]) -> Iterator[Dialog]:
    """Whole turns as one unit, as users' own units may be. Courtesies give way to content."""
    for turn in (turn for scene in scenes for turn in scene.turns if 1 < len(turn.units) < 4):
        acts = list(dict.fromkeys(act for unit in turn.units for act in unit.acts))
        main = [act for act in acts if act not in _MINOR] or turn.units[-1].acts
        yield Dialog(turns=[turn_of([Unit(turn.text, act=main)], coarse=True)])
