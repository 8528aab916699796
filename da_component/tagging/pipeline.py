"""The way of a turn: words, boundaries, spans, scores, units. Every interface comes through here.

A stage that looks at no earlier turn takes all the turns at once. A stage that does goes in waves:
the first turn of every conversation, then the second, so that each finds its context tagged.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from da_component.contracts.parts import (
    Classifier,
    Normaliser,
    Segmenter,
    SequenceModel,
    UnitScores,
)
from da_component.errors import InputError, suggest
from da_component.records.dialog import Turn, Unit
from da_component.records.reference import place_units
from da_component.records.view import Audio, Floats, TurnView
from da_component.records.words import Range
from da_component.tagging import results
from da_component.tagging.decoding import Block, choose_rivals, cut_at, find_rivals, rival_views
from da_component.tagging.manifest import TaggingDefaults


class Step(Struct, gc=False):
    """One turn to tag, and what is known of it so far. No plugin sees it, so it is in no cycle."""

    source: Turn
    view: TurnView
    reference_spans: Sequence[Range] = ()
    reference: Sequence[Unit] = ()
    """The labelled units that the turn came with, laid over its words."""
    index: int | None = None
    boundaries: Floats | None = None
    scores: UnitScores | None = None
    blocks: list[Block] | None = None
    """In joint decoding, the rival ways to cut the turn."""
    rival_scores: Sequence[UnitScores] = ()


@dataclass(slots=True)
class Thread:
    """Consecutive turns of one conversation. Tagging appends them to `turns`."""

    steps: list[Step]
    turns: list[Turn] = field(default_factory=list)
    """The earlier turns, tagged."""


@dataclass(frozen=True)
class Pipeline:
    model_id: str
    settings: TaggingDefaults
    segmenter: Segmenter
    classifier: Classifier | None = None
    sequence_model: SequenceModel | None = None
    normaliser: Normaliser | None = None

    def prepare(self, turn: Turn, audio: Audio | None = None, keep_units: bool = False) -> Step:
        """Check a turn and find its words. All bad input is refused here, before any work."""
        if turn.known_act is not None and self.classifier:
            labels = self.classifier.labels
            if turn.known_act not in labels:
                raise InputError(
                    f"the model has no act '{turn.known_act}'; {suggest(turn.known_act, labels)}"
                )
        labelled = turn.reference_units or turn.units
        view = TurnView.of(
            replace(turn, units=[], reference_units=None, main_act=None) if labelled else turn,
            audio,
        )
        step = Step(turn, view)
        if labelled:
            step.reference_spans, step.reference = place_units(view, labelled)
            if keep_units:
                view.spans = step.reference_spans
        if self.normaliser and view.words:
            view.words = self.normaliser.normalise(view)
        return step

    def run(self, threads: Sequence[Thread]) -> None:
        early_segmenter = not self.segmenter.context_turns
        early_classifier = early_segmenter and not (
            self.classifier and self.classifier.context_turns
        )
        joint = self.settings.decoding == "joint"
        sequence_model = self.sequence_model if self.settings.rescore or joint else None
        if early_segmenter:
            steps = [step for thread in threads for step in thread.steps if step.view.words]
            self._segment(steps)
            if early_classifier:
                self._classify(steps)
        for wave in _waves(threads):
            steps = [step for _, step in wave if step.view.words]
            if not early_segmenter:
                _show_context(wave, self.segmenter.context_turns)
                self._segment(steps)
            if self.classifier and not early_classifier:
                _show_context(wave, self.classifier.context_turns)
                self._classify(steps)
            if sequence_model:
                _show_context(wave, sequence_model.context_turns)
                self._weigh_sequence(sequence_model, steps)
            rows = results.score_rows([step.scores.acts for step in steps if step.scores])
            for thread, step in wave:
                thread.turns.append(self._finish(step, rows))

    def _segment(self, steps: list[Step]) -> None:
        # Turns with given units or acts come here too: a segmenter may keep notes on the speaker.
        if not steps:
            return
        threshold = self.settings.threshold
        joint = self.sequence_model and self.settings.decoding == "joint"
        for step, boundaries in zip(steps, self.segmenter.segment([step.view for step in steps])):
            step.boundaries = boundaries
            if not step.view.spans:
                step.view.spans = cut_at(boundaries, threshold)
                if joint:
                    step.blocks = find_rivals(step.view.spans, boundaries, threshold)

    def _classify(self, steps: list[Step]) -> None:
        steps = [step for step in steps if step.source.known_act is None]
        if not (self.classifier and steps):
            return
        rivals = [(step, rival_views(step.view, step.blocks)) for step in steps if step.blocks]
        views = [step.view for step in steps] + [view for _, views in rivals for view in views]
        scores = iter(self.classifier.classify(views))
        for step in steps:
            step.scores = next(scores)
        for step, views in rivals:
            step.rival_scores = [next(scores) for _ in views]

    def _weigh_sequence(self, model: SequenceModel, steps: list[Step]) -> None:
        for step in steps:
            if step.scores and step.blocks:
                scores = [step.scores, *step.rival_scores]
                step.view.spans, step.scores = choose_rivals(step.view, step.blocks, scores, model)
            if step.scores and self.settings.rescore:
                step.scores.acts, _ = model.rescore(step.view, step.scores.acts)

    def _finish(self, step: Step, rows: results.ScoreRows) -> Turn:
        source, view = step.source, step.view
        view.context, view.shared = (), {}
        units = self._units(step, rows)
        complete = None
        if view.silence is not None:
            complete = 0.0 if step.boundaries is None else float(step.boundaries[-1])
        return replace(
            source,
            units=units,
            reference_units=source.reference_units or source.units or None,
            main_act=results.main_act(units, self.settings),
            index=step.index,
            model=self.model_id,
            complete=complete,
            notes=view.notes,
        )

    def _units(self, step: Step, rows: results.ScoreRows) -> list[Unit]:
        if not step.view.words:
            return []
        if step.source.known_act is not None:
            return results.known_units(step.view, step.source.known_act)
        if self.classifier and step.scores:
            labels, floor = self.classifier.labels, self.settings.reject_below
            return results.scored_units(step.view, rows, step.scores.dimensions, labels, floor)
        return results.unlabelled_units(step.view)


def _waves(threads: Sequence[Thread]) -> Iterator[list[tuple[Thread, Step]]]:
    """Threads drop out as they end, so that many short ones cost a long one nothing."""
    wave, place = [(thread, thread.steps[0]) for thread in threads if thread.steps], 0
    while wave:
        yield wave
        place += 1
        wave = [(thread, thread.steps[place]) for thread, _ in wave if place < len(thread.steps)]


def _show_context(wave: list[tuple[Thread, Step]], turns: int) -> None:
    for thread, step in wave:
        # In a batch an earlier turn still carries its labels, which a model must never see.
        step.view.context = [
            replace(turn, reference_units=None) if turn.reference_units else turn
            for turn in (thread.turns[-turns:] if turns else ())
        ]
