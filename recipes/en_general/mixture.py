"""The training data of en-general: which corpora, how much of each, and in what form."""

from collections.abc import Iterable
from random import Random

from msgspec.structs import replace

from da_component import Dialog, Unit
from recipes import corpora
from recipes.en_general.composed import Composer
from recipes.en_general.conventions import tidied, with_lead_ins_joined
from recipes.en_general.written_text import turn_of, written_dialogs, written_phrases

_WRITTEN_REPEATS = 6
_COMPOSED_DIALOGS = 14_000
_SGD_DIALOGS = 1800
_WHOLE_MULTIDOGO_DIALOGS = 1000
_HELD_OUT = 25


def mixture(left_out_domain: str | None = None) -> tuple[list[Dialog], list[Dialog]]:
    """The dialogs to train on, and those for development."""
    draw = Random(0)
    written, phrases = written_dialogs(), list(written_phrases())
    chats = _chats("train", left_out_domain, draw)
    sentences = [d.turns[0].units[0] for d in chats if len(d.turns) == 1 and _is_task(d)]
    composer = Composer(_without_held_out(phrases), sentences, seed=1)
    train = [
        *_meetings("train", draw),
        *chats,
        *_without_held_out(written) * _WRITTEN_REPEATS,
        *(_sometimes_tidied(composer.dialog(), 0.3, draw) for _ in range(_COMPOSED_DIALOGS)),
    ]
    meetings, dev_chats = _meetings("dev", draw), _chats("dev", left_out_domain, draw)
    dev = [
        *(replace(meeting, turns=meeting.turns[:80]) for meeting in meetings),
        *draw.sample(dev_chats, 400),
        *written[::_HELD_OUT],
        *(Dialog(turns=[turn_of([phrase])]) for phrase in phrases[::_HELD_OUT]),
    ]
    return train, dev


def _meetings(split: str, draw: Random) -> list[Dialog]:
    """MRDA has no capitals, and both leave most units that break off without a mark."""
    meetings = [*corpora.load("mrda", split, "default"), *corpora.load("ami", split, "default")]
    return [_sometimes_tidied(with_lead_ins_joined(meeting), 0.7, draw) for meeting in meetings]


def _chats(split: str, left_out_domain: str | None, draw: Random) -> list[Dialog]:
    """These corpora label whole sentences, however many acts one holds."""
    customers = [
        dialog
        for dialog in corpora.load("multidogo", split, "default")
        if not str(dialog.id).startswith(f"{left_out_domain}-")
    ]
    uncased = [
        *customers[:: max(1, len(customers) // _WHOLE_MULTIDOGO_DIALOGS)],
        *_distinct_sentences([*customers, *corpora.load("clinc150", split, "default")]),
    ]
    assistants = corpora.load("sgd", split, "default")
    chats = [
        *(_sometimes_tidied(dialog, 0.5, draw) for dialog in uncased),
        *draw.sample(assistants, min(_SGD_DIALOGS, len(assistants))),
        *corpora.load("persuasion", split, "default") * 2,
    ]
    return [replace(d, turns=[replace(t, extra={"coarse": True}) for t in d.turns]) for d in chats]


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
    unit = dialog.turns[0].units[0]
    return "statement" in unit.acts and len(unit.text.split()) > 3


def _without_held_out(items: list) -> list:
    return [item for number, item in enumerate(items) if number % _HELD_OUT]


def _sometimes_tidied(dialog: Dialog, share: float, draw: Random) -> Dialog:
    return tidied(dialog, draw) if draw.random() < share else dialog
