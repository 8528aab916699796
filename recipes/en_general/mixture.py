"""The training data of en-general: which corpora, how much of each, and in what form."""

from collections.abc import Iterable, Iterator
from random import Random

from msgspec.structs import replace

from da_component import Dialog, Unit
from recipes import corpora
from recipes.en_general.borrowed_times import TimeLender
from recipes.en_general.composed import Composer
from recipes.en_general.conventions import decided, redacted, tidied, with_fragments_joined
from recipes.en_general.replies import short_replies
from recipes.en_general.sentences import SentenceCutter
from recipes.en_general.written_text import turn_of, written_dialogs, written_phrases

LEFT_OUT = "media-"
"""This MultiDoGO domain stays unseen, so that the model can be measured on it."""

_WRITTEN_REPEATS, _SECOND_STAGE_REPEATS = 3, 15
_COMPOSED_DIALOGS = 24_000
_SGD_DIALOGS = 1500
_WHOLE_MULTIDOGO_DIALOGS = 800
_HELD_OUT = 25
_REDACTED, _TIMED, _UNCUT = 0.1, 0.35, 0.5


def mixture() -> tuple[list[Dialog], list[Dialog]]:
    """The dialogs to train on, and those for development."""
    draw = Random(0)
    written, phrases = written_dialogs(), list(written_phrases())
    cutter = SentenceCutter(phrases)
    whole = _chats("train", draw)
    chats = [_cut(chat, cutter) for chat in whole]
    sentences = [d.turns[0].units[-1] for d in chats if len(d.turns) == 1 and _is_task(d)]
    composer = Composer(_without_held_out(phrases), sentences, seed=1)
    ours = _without_held_out(written) * _WRITTEN_REPEATS
    ours = [decided(dialog) if draw.random() < 0.4 else dialog for dialog in ours]
    ours += [_sometimes_tidied(composer.dialog(), 0.3, draw) for _ in range(_COMPOSED_DIALOGS)]
    # Short turns of the corpora always come with a context, and a bot's users often have none.
    short = [unit for unit in _without_held_out(phrases) if len(unit.text.split()) <= 2]
    ours += [decided(Dialog(turns=[turn_of([unit])])) for unit in short] * 2
    typed = [redacted(d, draw) if draw.random() < _REDACTED else d for d in chats + ours]
    meetings = _meetings("train", draw)
    lender = TimeLender(meetings)
    train = [
        *meetings,
        *(lender.timed(d, draw) if draw.random() < _TIMED else d for d in typed),
        *(dialog for dialog in _uncut(whole, chats) if draw.random() < _UNCUT),
    ]
    dev = [
        *(replace(meeting, turns=meeting.turns[:80]) for meeting in _meetings("dev", draw)),
        *(_cut(chat, cutter) for chat in draw.sample(_chats("dev", draw), 400)),
        *written[::_HELD_OUT],
        *(Dialog(turns=[turn_of([phrase])]) for phrase in phrases[::_HELD_OUT]),
    ]
    return train, dev


def second_mixture() -> tuple[list[Dialog], list[Dialog]]:
    train, dev = mixture()
    train += short_replies(_without_held_out(written_dialogs()))
    return train, dev


def _meetings(split: str, draw: Random) -> list[Dialog]:
    """MRDA has no capitals, and both leave most units that break off without a mark."""
    meetings = [*corpora.load("mrda", split, "default"), *corpora.load("ami", split, "default")]
    return [_sometimes_tidied(with_fragments_joined(meeting), 0.7, draw) for meeting in meetings]


def _chats(split: str, draw: Random) -> list[Dialog]:
    customers = [
        dialog
        for dialog in corpora.load("multidogo", split, "default")
        if not str(dialog.id).startswith(LEFT_OUT)
    ]
    uncased = [
        *customers[:: max(1, len(customers) // _WHOLE_MULTIDOGO_DIALOGS)],
        *_distinct_sentences([*customers, *corpora.load("clinc150", split, "default")]),
    ]
    assistants = corpora.load("sgd", split, "default")
    return [
        *(_sometimes_tidied(dialog, 0.5, draw) for dialog in uncased),
        *draw.sample(assistants, min(_SGD_DIALOGS, len(assistants))),
        *corpora.load("persuasion", split, "default") * 2,
    ]


def _cut(dialog: Dialog, cutter: SentenceCutter) -> Dialog:
    return replace(dialog, turns=[cutter.cut(turn) for turn in dialog.turns])


def _uncut(whole: list[Dialog], cut: list[Dialog]) -> Iterator[Dialog]:
    """Sentences of several acts as they were, since a user's own units may be as wide."""
    for before, after in zip(whole, cut):
        for turn, cut_turn in zip(before.turns, after.turns):
            if len(cut_turn.units) > len(turn.units):
                yield Dialog(turns=[turn_of(turn.units, coarse=True)])


def _distinct_sentences(dialogs: Iterable[Dialog]) -> list[Dialog]:
    """Each text once, with the label that it most often has."""
    labels: dict[str, list[Unit]] = {}
    for dialog in dialogs:
        for turn in dialog.turns:
            for unit in turn.units:
                labels.setdefault(unit.text, []).append(unit)
    return [Dialog(turns=[turn_of([_commonest(units)])]) for units in labels.values()]


def _commonest(units: list[Unit]) -> Unit:
    kinds = {tuple(unit.acts): unit for unit in units}
    return max(kinds.values(), key=lambda kind: sum(unit.act == kind.act for unit in units))


def _is_task(dialog: Dialog) -> bool:
    unit = dialog.turns[0].units[-1]
    return len(unit.text.split()) > 3 and unit.acts[:1] in (
        ["statement"],
        ["request"],
        ["wh_question"],
    )


def _without_held_out(items: list) -> list:
    return [item for number, item in enumerate(items) if number % _HELD_OUT]


def _sometimes_tidied(dialog: Dialog, share: float, draw: Random) -> Dialog:
    return tidied(dialog, draw) if draw.random() < share else dialog
