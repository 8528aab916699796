"""Labelled dialogs as the linker learns from them: with the acts that a model gave them."""

import dataclasses
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp

from msgspec.structs import replace

from da_builtins.linker.annotator import Linker
from da_component.plugin import Classifier, Turn, TurnView, Unit

Observed = list[TurnView]
"""A dialog. Each view has a tagged `turn` without marks, its `cues`, and a labelled `reference`."""

_BATCH_TURNS = 512
_KNOWN_SHARE, _UNCUED_SHARE = 0.2, 0.1
_CUE_NOISE = 1.5


@dataclass(frozen=True)
class Lesson:
    """One corpus. It teaches those marks that it has at least once."""

    train: Sequence[Observed]
    dev: Sequence[Observed]
    copies: int = 1
    """How often its dialogs are shown, each time with other noise."""
    unlinked_weight: float = 1.0
    """Less than 1 for a corpus in which many replies lack their link."""

    def labelled(self) -> Iterator[Unit]:
        return (unit for dialog in self.train for view in dialog for unit in view.reference)


def observe(views: Sequence[TurnView], classifier: Classifier) -> list[Observed]:
    """The views of a `TrainingJob`, gathered into dialogs, with the classifier's acts."""
    dialogs: list[Observed] = []
    for first in range(0, len(views), _BATCH_TURNS):
        seen = classifier.context_turns
        batch = [
            dataclasses.replace(view, context=view.context[-seen:] if seen else (), shared={})
            for view in views[first : first + _BATCH_TURNS]
        ]
        for view, scores in zip(batch, classifier.classify(batch)):
            units = []
            for unit, row in zip(view.reference, scores.acts.tolist()):
                act = classifier.labels[row.index(max(row))]
                units.append(Unit(unit.text, act=act, scores=dict(zip(classifier.labels, row))))
            turn = Turn(view.turn.text, view.turn.speaker, units=units, index=view.turn.index)
            if not dialogs or (turn.index or 0) <= (dialogs[-1][-1].turn.index or 0):
                dialogs.append([])
            seen_view = TurnView(turn, [], (), (), reference=view.reference, cues=scores.cues or ())
            seen_view.language = view.language
            dialogs[-1].append(seen_view)
    return dialogs


def replay(linker: Linker, dialog: Observed) -> list[Turn]:
    """Mark the turns one by one, as a pipeline does."""
    turns: list[Turn] = []
    for seen in dialog:
        turn = replace(seen.turn, notes={})
        context = turns[-linker.context_turns :]
        view = TurnView(turn, [], (), (), context=context, notes=turn.notes, cues=seen.cues)
        view.reference, view.language = seen.reference, seen.language
        turns.append(linker.mark(view))
    return turns


def disturbed(dialog: Observed, chance: random.Random) -> Observed:
    """With some known acts and some turns without cues, as in use, and with noise on the cues.

    The classifier was trained on these very turns, so its cues are surer here than they will be.
    """
    views = []
    for view in dialog:
        turn = view.turn
        if chance.random() < _KNOWN_SHARE and all(type(u.act) is str for u in view.reference):
            units = [Unit(unit.text, act=unit.act) for unit in view.reference]
            turn = replace(turn, units=units, known_act=units[-1].acts[0] if units else None)
        cues = [
            {name: _shaken(probability, chance) for name, probability in of_unit.items()}
            for of_unit in (view.cues if chance.random() >= _UNCUED_SHARE else ())
        ]
        views.append(dataclasses.replace(view, turn=turn, cues=cues))
    return views


def _shaken(probability: float, chance: random.Random) -> float:
    more = probability * exp(chance.gauss(0, _CUE_NOISE))
    return more / (more + 1 - probability)
