"""A linker in training, which notes each choice that it faces, with the right one."""

from collections.abc import Sequence

import numpy as np

from da_builtins.linker.annotator import Choice, Linker
from da_builtins.linker.candidates import Candidate
from da_builtins.linker.features import Features
from da_builtins.linker.fitting import Choices
from da_builtins.linker.lessons import Lesson, Observed, replay
from da_builtins.linker.lexical import ADDS_NOTHING, NEW, REPLACES, restatement_terms
from da_builtins.linker.network import Network
from da_builtins.linker.screening import Screen
from da_builtins.linker.spec import ANSWERS, Spec
from da_component.plugin import Link, TurnView

Result = tuple[bool, float, bool]
"""Whether an answer was taken for direct, how likely it seemed, and whether it was right."""


class Pupil(Linker):
    def __init__(self, spec: Spec, units: Network) -> None:
        self.spec, self.units = spec, units
        self.features = Features(spec.labels, spec.cues, spec.not_understood_acts)
        self.screen = Screen(spec)
        self.choices = Choices()
        self.second_questions: list[tuple[list[str], int]] = []
        self.follows_labels = True
        self._results: list[Result] | None = None

    def study(self, lesson: Lesson, dialogs: Sequence[Observed]) -> None:
        self._lesson = lesson
        self._has_answers = any(unit.answer for unit in lesson.labelled())
        self._has_repeats = any(unit.repair == "repeat" for unit in lesson.labelled())
        for dialog in dialogs:
            self._replied_to = {unit.replies_to for view in dialog for unit in view.reference}
            replay(self, dialog)

    def examine(self, lesson: Lesson) -> list[Result]:
        """How it reads the answers of the development data."""
        self._results, self.follows_labels = [], False
        self.study(lesson, lesson.dev)
        return self._results

    def choose(
        self,
        view: TurnView,
        place: int,
        tried: list[Candidate],
        rows: list[list[float]],
        first: bool,
    ) -> Choice | None:
        label = view.reference[place]
        right = _place_among(tried, label.replies_to) if label.replies_to else -1
        answer = 1 + ANSWERS.index(label.answer) if label.answer else 0
        self.choices.rows.append(np.array(rows, np.float32))
        self.choices.right.append(right)
        self.choices.answer.append(answer if self._has_answers else -1)
        self.choices.weight.append(1.0 if right >= 0 else self._lesson.unlinked_weight)
        if self._results is not None and right >= 0:
            logits = self.pairs.logits(rows[right])
            ours, probability, direct = self.read_answer(view, place, tried[right], logits)
            self._results.append((direct, probability, ours == label.answer))
        if not self.follows_labels:
            return super().choose(view, place, tried, rows, first)
        return Choice(right) if right >= 0 else None

    def restates(self, view: TurnView, place: int, earlier: Candidate) -> int:
        """Two questions of a turn are one if only one of them awaits or gets a reply."""
        if not self.follows_labels:
            return super().restates(view, place, earlier)
        if earlier.turn < (view.turn.index or 0):
            known = self._has_repeats
            relation = REPLACES if view.reference[place].repair == "repeat" else NEW
        else:
            first, second = (
                view.reference[n].awaits or Link(earlier.turn, n) in self._replied_to
                for n in (earlier.unit, place)
            )
            known = first or second
            relation = NEW if first == second else REPLACES if second else ADDS_NOTHING
        if known:
            self.second_questions.append((restatement_terms(view, place, earlier), relation))
        return relation


def _place_among(tried: list[Candidate], link: Link) -> int:
    links = [Link(candidate.turn, candidate.unit) for candidate in tried]
    return links.index(link) if link in links else -1
