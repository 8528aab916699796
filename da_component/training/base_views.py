"""A corpus as the base model sees it: each turn with its language, spans and general acts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from da_component import limits
from da_component.evaluation.evaluate import as_test
from da_component.records.dialog import Dialog, Turn
from da_component.records.view import TurnView
from da_component.tagging.base_model import BaseModel
from da_component.tagging.model import Model

_SAMPLED_TURNS = 300


def base_views(base: Model, held: BaseModel, dialogs: Iterable[Dialog]) -> Iterator[list[TurnView]]:
    """For each dialog, the turns that the base reads. It cuts those that have no units.

    `held` is the same model, as the parts of the new one will find it.
    """
    for _, steps in base.tag_steps(map(as_test, dialogs), keep_units=True):
        earlier: list[Turn] = []
        views = []
        for step in steps:
            view = step.view
            view.context = earlier[-limits.CONTEXT_TURNS :]
            view.reference = [*step.reference] or [
                replace(unit, act=None, confidence=None, scores={}) for unit in step.turn.units
            ]
            if step.scores:
                held.remember(view, step.scores)
                views.append(view)
            view.turn = replace(view.turn, units=view.reference, main_act=None)
            earlier.append(view.turn)
        yield views


def is_labelled(view: TurnView) -> bool:
    return any(unit.acts for unit in view.reference)


def languages_of(base: Model, dialogs: Sequence[Dialog]) -> Counter[str]:
    """The words in each language, in a sample of the turns. A base that lists none finds none."""
    found: Counter[str] = Counter()
    if not (languages := base.pipeline.languages):
        return found
    turns = [turn for dialog in dialogs for turn in dialog.turns]
    for turn in turns[:: len(turns) // _SAMPLED_TURNS + 1]:
        view = TurnView.of(turn)
        if language := languages.of(view):
            found[language] += len(view.words)
    return found
