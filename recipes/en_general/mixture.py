"""The English training data: which corpora, how much of each, and in what form."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from random import Random

from msgspec.structs import replace

from da_component import Dialog, Turn, Unit
from recipes import corpora
from recipes.en_general.borrowed_times import TimeLender, with_hesitations
from recipes.en_general.composed import Composer
from recipes.en_general.conventions import (
    decided,
    redacted,
    tidied,
    with_eager_cuts,
    with_our_cuts,
    with_units,
)
from recipes.en_general.cues import ANSWERS, acts_as_cues, in_context, marks_as_cues, with_cues
from recipes.en_general.dictation import dictations
from recipes.en_general.disfluencies import Disfluencies
from recipes.en_general.frames import framed
from recipes.en_general.live_templates import templated_moments
from recipes.en_general.moments import meeting_pauses, moments, overlaps
from recipes.en_general.names import sometimes_addressed
from recipes.en_general.replies import Repliers, with_reasons
from recipes.en_general.sentences import SentenceCutter
from recipes.en_general.written_text import (
    held_out,
    turn_of,
    without_held_out,
    written_dialogs,
    written_phrases,
    written_scenes,
)

LEFT_OUT = "media-"
"""This MultiDoGO domain stays unseen, so that the model can be measured on it."""

_RECEIPTS = ["Yeah", "Yeah", "Yep", "Yup", "Yes", "Yes", "Okay", "Okay", "OK", "Right", "Right"]
_RECEIPTS += ["All right", "Uh-huh", "Uh huh", "Mm-hmm", "Mhm"]
_SCENE_REPEATS, _WRITTEN_REPEATS, _FRAME_REPEATS = 2, 1, 35
_COMPOSED_DIALOGS, _SGD_DIALOGS, _WHOLE_MULTIDOGO_DIALOGS = 11_000, 600, 400
_OVERLAPS, _DICTATIONS, _TEMPLATED, _LONE_YES = 7000, 3000, 12_000, 300
_MEETING_STRETCH, _MEETING_SHARE, _PAUSE_SHARE = 40, 0.45, 0.15
_REDACTED, _TIMED, _UNCUT = 0.08, 0.3, 0.3
_HESITANT, _WITH_REASON, _OPENING_YES = 0.6, 0.4, 2500


class English:
    """The sources, each made when it is first asked for."""

    def __init__(self, seed: int = 0) -> None:
        self.draw = Random(seed)
        self.scenes = without_held_out([marks_as_cues(scene) for scene in written_scenes()])
        self.written = without_held_out([acts_as_cues(dialog) for dialog in written_dialogs()])
        self.phrases = without_held_out(list(written_phrases()))
        turns = (turn for dialog in self.scenes + self.written for turn in dialog.turns)
        self.usage = [*(unit for turn in turns for unit in turn.units), *self.phrases]
        self._cutter = SentenceCutter(self.phrases, self.usage)

    def train(self) -> list[Dialog]:
        draw = self.draw
        sentences = [d.turns[0].units[-1] for d in self.chats if len(d.turns) == 1 and _is_task(d)]
        composer = Composer(self.phrases, sentences, seed=draw.randrange(2**32))
        composed = [
            with_units(composer.dialog(), lambda unit: sometimes_addressed(unit, draw))
            for _ in range(_COMPOSED_DIALOGS)
        ]
        composed = [_sometimes_tidied(dialog, 0.3, draw) for dialog in composed]
        meetings = _meetings("train", draw)
        disfluencies = Disfluencies(meetings, _RECEIPTS, draw)
        spoken = [d for d in self.scenes + self.written if not _is_typed(d)]
        with_reason = list(with_reasons(self.scenes, _WITH_REASON, draw))
        # Short turns of the corpora always come with a context, and a bot's users often have none.
        short = [unit for unit in self.phrases if len(unit.text.split()) <= 2]
        short += [sometimes_addressed(unit, draw) for unit in short * 2]
        short += [
            Unit(f"{word}.", act="accept") for word in draw.choices(_RECEIPTS[:6], k=_LONE_YES)
        ]
        lone_yes = (
            [Unit(draw.choice(_RECEIPTS[:6]) + draw.choice(".,"), act="accept"), unit]
            for unit in draw.sample([*self.phrases, *sentences], _OPENING_YES)
        )
        typed = [
            *(Dialog(turns=[turn_of(units)]) for units in lone_yes),
            *self.live(self.scenes * _SCENE_REPEATS, whole=0.45, cut=0.22),
            *self.live(self.written * _WRITTEN_REPEATS, whole=0.15, cut=0.12),
            *map(with_eager_cuts, self.live(map(disfluencies.spoken, spoken), whole=0.2, cut=0.1)),
            *self.live(filter(_is_typed, self.written), whole=0.15, cut=0.12),
            *with_reason,
            *self.live(framed(self.usage, _FRAME_REPEATS, draw), whole=0.1, cut=0.08),
            *Repliers(_RECEIPTS, self.phrases, draw).replies(with_reason, 0.7),
            *self.live([*self.chats, *composed], whole=0.1, cut=0.09),
            *(decided(Dialog(turns=[turn_of([unit])])) for unit in short),
            *(decided(Dialog(turns=[turn_of([unit])])) for unit in self.phrases),
            *self.short_replies(0.4),
            *self.voice(_OVERLAPS, _DICTATIONS),
            *templated_moments(_TEMPLATED, draw),
            *indirect_answers("train") * 2,
        ]
        typed = [redacted(d, draw) if draw.random() < _REDACTED else d for d in typed]
        lender = TimeLender(meetings)
        timed = [
            *(
                with_eager_cuts(acts_as_cues(d))
                for d in _stretches(meetings)
                if draw.random() < _MEETING_SHARE
            ),
            *(lender.timed(d, draw) if draw.random() < _TIMED else d for d in typed),
        ]
        return [
            *(with_hesitations(d, draw) if draw.random() < _HESITANT else d for d in timed),
            *(pause for d in meetings for pause in meeting_pauses(d, _PAUSE_SHARE, draw)),
            *(dialog for dialog in _uncut(self._whole_chats, self.chats) if draw.random() < _UNCUT),
        ]

    def dev(self) -> list[Dialog]:
        draw = Random(0)
        return [
            *(replace(meeting, turns=meeting.turns[:30]) for meeting in _meetings("dev", draw)),
            *map(self._cut, draw.sample(_chats("dev", draw), 200)),
            *map(marks_as_cues, held_out(written_scenes())),
            *held_out(written_dialogs()),
            *(Dialog(turns=[turn_of([phrase])]) for phrase in held_out(list(written_phrases()))),
        ]

    @cached_property
    def chats(self) -> list[Dialog]:
        return [acts_as_cues(self._cut(chat)) for chat in self._whole_chats]

    def live(self, dialogs: Iterable[Dialog], whole: float, cut: float) -> list[Dialog]:
        """Written text lists the better of two readings first, and is sometimes held to it."""
        draw = self.draw
        shown = (decided(d) if _is_written(d) and draw.random() < 0.4 else d for d in dialogs)
        return [moment for dialog in shown for moment in moments(dialog, draw, whole, cut)]

    def short_replies(self, share: float) -> Iterator[Dialog]:
        repliers = Repliers(_RECEIPTS, self.phrases, self.draw)
        return repliers.replies(self.scenes + self.written, share)

    def voice(self, overlapping: int, dictated: int) -> list[Dialog]:
        return [
            *overlaps(self.scenes, self.phrases, overlapping, self.draw),
            *dictations(dictated, self.draw),
        ]

    @cached_property
    def _whole_chats(self) -> list[Dialog]:
        return _chats("train", self.draw)

    def _cut(self, dialog: Dialog) -> Dialog:
        return replace(dialog, turns=[self._cutter.cut(turn) for turn in dialog.turns])


def indirect_answers(split: str) -> list[Dialog]:
    """Circa says what each answer amounts to, and nothing of its acts or cuts."""
    dialogs = []
    for dialog in corpora.load("replies/circa", split):
        question, reply = dialog.turns
        if answer := reply.units[0].answer:
            acts = ["statement", {"yes": "accept", "no": "reject", "unsure": "maybe"}[answer]]
            unit = with_cues(Unit(reply.text, act=acts), **{a: a == answer for a in ANSWERS})
            asked = Turn(question.text, "A", units=[Unit(question.text, act="yes_no_question")])
            dialogs.append(in_context([asked], turn_of([unit], "B", coarse=True)))
    return dialogs


def _is_written(dialog: Dialog) -> bool:
    return str(dialog.id).startswith(("scenes_", "dialogs_"))


def _is_typed(dialog: Dialog) -> bool:
    return str(dialog.id).split("_")[1] in ("typed", "text", "chat")


def _stretches(meetings: Iterable[Dialog]) -> Iterator[Dialog]:
    for meeting in meetings:
        for first in range(0, len(meeting.turns), _MEETING_STRETCH):
            yield replace(meeting, turns=meeting.turns[first : first + _MEETING_STRETCH])


def _meetings(split: str, draw: Random) -> list[Dialog]:
    """MRDA has no capitals, and both leave most units that break off without a mark."""
    meetings = [*corpora.load("mrda", split, "default"), *corpora.load("ami", split, "default")]
    return [_sometimes_tidied(with_our_cuts(meeting), 0.7, draw) for meeting in meetings]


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


def _uncut(whole: list[Dialog], cut: list[Dialog]) -> Iterator[Dialog]:
    """Sentences of several acts as they were, since a user's own units may be as wide."""
    for wide, narrow in zip(whole, cut):
        for turn, cut_turn in zip(wide.turns, narrow.turns):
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


def _sometimes_tidied(dialog: Dialog, share: float, draw: Random) -> Dialog:
    return tidied(dialog, draw) if draw.random() < share else dialog
