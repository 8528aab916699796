"""The corpora with links, as the shipped linker is trained and measured on them."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from msgspec.structs import replace

from da_builtins.linker.lessons import Observed
from da_component import Dialog, Link, Model, Turn, Unit
from da_component.plugin import TurnView
from da_component.tagging.pipeline import Step
from recipes.corpora import load

QUESTIONS = {"yes_no_question", "wh_question", "choice_question"}
_FIRST_PARTS = {*QUESTIONS, "request", "offer", "suggestion"}
_MAY_INSIST = {*_FIRST_PARTS, "statement"}
_SETTLE_NOTHING = {*QUESTIONS, "request", "hold", "not_understood", "apology", "abandoned"}


def with_repairs(scenes: Iterable[Dialog]) -> list[Dialog]:
    """Scenes mark a repeat, and leave the other kind of repair to the act."""

    def marked(unit: Unit) -> Unit:
        lost = unit.acts[:1] == ["not_understood"]
        return replace(unit, repair="not_understood") if lost else unit

    return [
        replace(scene, turns=[replace(t, units=list(map(marked, t.units))) for t in scene.turns])
        for scene in scenes
    ]


def in_a_row(scenes: Sequence[Dialog]) -> Dialog:
    """One long talk, in which old questions that got no reply are still about."""
    return _merged(scenes, [n for n, scene in enumerate(scenes) for _ in scene.turns], set())


def at_once(scenes: Sequence[Dialog], draw: Random) -> Dialog:
    """A chat room, in which each scene has speakers of its own, or shares one with the others."""
    order = [number for number, scene in enumerate(scenes) for _ in scene.turns]
    draw.shuffle(order)
    return _merged(scenes, order, draw.choice([{"A", "B", "C"}, {"A", "C"}, {"B", "C"}]))


def said_again(scenes: Iterable[Dialog], draw: Random) -> Iterator[Dialog]:
    """Each ends with a speaker who insists on their last point, in nearly the same words."""
    for scene in scenes:
        at = draw.randrange(len(scene.turns))
        turn, earlier = scene.turns[at], scene.turns[: at + 2]
        unit, words = turn.units[-1], turn.units[-1].text.split()
        insists = _MAY_INSIST.issuperset(unit.acts) and len(words) > 1
        if insists and earlier[-1].speaker != turn.speaker:
            if len(words) > 4 and draw.random() < 0.5:
                del words[draw.randrange(1, len(words) - 1)]
            again = replace(
                unit, text=" ".join(words), replies_to=None, answer=None, repair="repeat"
            )
            yield Dialog(turns=[*earlier, Turn(again.text, turn.speaker, units=[again])])


def _merged(scenes: Sequence[Dialog], order: list[int], apart: set[str]) -> Dialog:
    """`order` names the scene of each turn. The speakers in `apart` differ from scene to scene."""
    turns: list[Turn] = []
    indexes: list[list[int]] = [[] for _ in scenes]
    for number in order:
        moved = indexes[number]
        turn = scenes[number].turns[len(moved)]
        moved.append(len(turns))
        units = [
            replace(u, replies_to=Link(moved[to.turn], to.unit)) if (to := u.replies_to) else u
            for u in turn.units
        ]
        speaker = f"{turn.speaker}{number}" if turn.speaker in apart else turn.speaker
        turns.append(Turn(turn.text, speaker, units=units))
    return Dialog(turns=turns)


def meetings(name: str, split: str) -> list[Dialog]:
    """Without word times, which the linker does not read."""
    return [
        replace(dialog, turns=[replace(turn, words=None) for turn in dialog.turns])
        for dialog in load(name, split, "default")
    ]


def source(turns: Sequence[Turn], link: Link) -> Unit:
    return turns[link.turn].units[link.unit]


def with_our_links(dialog: Dialog) -> Dialog:
    """Meetings also pair statements with comments, and questions with holds. We link neither."""

    def ours(unit: Unit) -> Unit:
        link = unit.replies_to
        if link is None:
            return unit
        settles = not unit.acts or not _SETTLE_NOTHING.issuperset(unit.acts)
        kept = settles and _FIRST_PARTS.intersection(source(dialog.turns, link).acts)
        return unit if kept else replace(unit, replies_to=None)

    turns = [replace(turn, units=list(map(ours, turn.units))) for turn in dialog.turns]
    return replace(dialog, turns=turns)


def observed(model: Model, dialogs: Iterable[Dialog]) -> list[Observed]:
    """The model's acts and cues for the labelled units."""
    return [list(map(as_seen, steps)) for _, steps in model.tag_steps(dialogs, keep_units=True)]


def as_seen(step: Step) -> TurnView:
    turn = Turn(step.turn.text, step.turn.speaker, units=_unmarked(step.turn), index=step.index)
    view = TurnView(turn, [], (), (), reference=list(step.reference), cues=step.view.cues)
    view.language = step.view.language
    return view


def _unmarked(turn: Turn) -> list[Unit]:
    return [Unit(unit.text, act=unit.act, scores=unit.scores) for unit in turn.units]
