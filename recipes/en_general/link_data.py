"""The corpora with links, as the shipped linker is trained and measured on them."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from da_builtins.linker.lessons import Observed
from da_component import Dialog, Link, Model, Turn, Unit
from da_component.plugin import TurnView
from recipes.corpora import load

QUESTIONS = {"yes_no_question", "wh_question", "choice_question"}
_FIRST_PARTS = {*QUESTIONS, "request", "offer", "suggestion"}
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
    return [
        [
            TurnView(
                Turn(
                    step.turn.text, step.turn.speaker, units=_unmarked(step.turn), index=step.index
                ),
                [],
                (),
                (),
                reference=list(step.reference),
                cues=step.view.cues,
            )
            for step in steps
        ]
        for _, steps in model.tag_steps(dialogs, keep_units=True)
    ]


def _unmarked(turn: Turn) -> list[Unit]:
    return [Unit(unit.text, act=unit.act, scores=unit.scores) for unit in turn.units]
