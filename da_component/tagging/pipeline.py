"""The way of a turn: words, boundaries, spans, scores, units, annotations.

Every interface comes through `Pipeline.tag`. A stage that looks at no earlier turn takes all the
turns at once. A stage that does goes in waves: the first turn of every conversation, then the
second, so that each finds its context tagged.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from da_component.contracts.parts import (
    Annotator,
    Classifier,
    Normaliser,
    Segmenter,
    SequenceModel,
    SkipsContext,
    UnitScores,
)
from da_component.errors import InputError, suggest
from da_component.records.dialog import Turn, Unit
from da_component.records.reference import place_units, without_labels, without_reference
from da_component.records.view import Audio, Floats, TurnView
from da_component.records.word_breaks import WordBreaks
from da_component.tagging import decoding, results
from da_component.tagging.languages import Languages
from da_component.tagging.manifest import TaggingDefaults
from da_component.tagging.structure.layout import Layout, lay_out
from da_component.tagging.turn_taking import with_turn_taking


class NewTurn(Struct, gc=False):
    """A turn to tag, with what the caller knows of it that is not kept in the history."""

    turn: Turn
    audio: Audio | None = None
    silence: float | None = None
    """None for a whole turn. For a turn in progress, the seconds since its last word."""
    keep_units: bool = False
    """Classify the units that it came with."""
    verbal: bool = True
    """False if its text is not words, as with a button's payload."""


class Conversation(Struct, gc=False):
    """Consecutive turns to tag, and what came before them."""

    turns: Sequence[NewTurn]
    context: Sequence[Turn] = ()
    """The earlier turns, tagged, oldest first."""
    first_index: int = 0
    name: str | int | None = None
    """If there is one, errors give it and the number of the turn."""
    language: str | None = None
    """What its turns are expected to be in, in place of the setting `expected_language`."""


class Step(Struct, gc=False):
    """One turn's way through the stages. No plugin sees it, so it is in no cycle."""

    turn: Turn
    """As it came, and in the end tagged."""
    view: TurnView
    index: int
    context: list[Turn]
    """Its conversation's turns that are tagged so far, without the labels that they came with."""
    reference: Sequence[Unit] = ()
    """The labelled units that the turn came with, laid over its words."""
    layout: Layout | None = None
    """The paragraphs, lists and code, if the turn has any and the model follows them."""
    boundaries: Floats | None = None
    scores: UnitScores | None = None
    blocks: list[decoding.Block] | None = None
    """In joint decoding, the candidate ways to cut the turn."""
    candidate_scores: Sequence[UnitScores] = ()
    unreadable: bool = False
    """It is in a language that the model does not list."""


@dataclass(frozen=True, slots=True)
class Pipeline:
    model_id: str
    settings: TaggingDefaults
    segmenter: Segmenter
    classifier: Classifier | None = None
    sequence_model: SequenceModel | None = None
    normaliser: Normaliser | None = None
    annotators: Sequence[Annotator] = ()
    word_breaks: WordBreaks = "spaces"
    languages: Languages | None = None
    _skips_context: Callable[[TurnView], bool] | None = field(init=False)

    def __post_init__(self) -> None:
        skips = self.segmenter.skips_context if isinstance(self.segmenter, SkipsContext) else None
        object.__setattr__(self, "_skips_context", skips)

    def tag(self, conversations: Sequence[Conversation]) -> list[list[Step]]:
        """A step for each new turn of each conversation. Bad input is refused before any work."""
        by_conversation: list[list[Step]] = []
        waves: list[list[Step]] = []
        worded: list[Step] = []
        for conversation in conversations:
            steps = self._start(conversation)
            by_conversation.append(steps)
            for place, step in enumerate(steps):
                if place == len(waves):
                    waves.append([])
                waves[place].append(step)
                if step.view.words:
                    worded.append(step)
        segmenter, classifier, settings = self.segmenter, self.classifier, self.settings
        early_segmenter = not segmenter.context_turns
        if not early_segmenter and (skips := self._skips_context):
            early = [step for step in worded if skips(step.view)]
            if not (early_segmenter := len(early) == len(worded)):
                self._segment(early)
        early_classifier = early_segmenter and not (classifier and classifier.context_turns)
        if early_segmenter:
            self._segment(worded)
        if early_classifier:
            self._classify(worded)
        for wave in waves:
            if not early_segmenter:
                waiting = _in_context(wave, segmenter.context_turns)
                self._segment([step for step in waiting if step.boundaries is None])
            if classifier and not early_classifier:
                self._classify(_in_context(wave, classifier.context_turns))
            if (settings.rescore or settings.decoding == "joint") and self.sequence_model:
                self._weigh_sequence(self.sequence_model, wave)
            self._finish(wave)
        return by_conversation

    def first_step(self, new: NewTurn) -> Step:
        """A turn as it stands before any part has scored it."""
        return self._step(new, 0, [])

    def _start(self, conversation: Conversation) -> list[Step]:
        context = list(map(without_reference, conversation.context))
        steps: list[Step] = []
        try:
            for index, new in enumerate(conversation.turns, conversation.first_index):
                steps.append(self._step(new, index, context))
        except InputError as error:
            if conversation.name is None:
                raise
            place = f"dialog {conversation.name}, turn {len(steps) + 1}"
            raise InputError(f"{place}: {error}") from None
        if self.languages:
            self.languages.settle(steps, context, conversation.language)
        return steps

    def _step(self, new: NewTurn, index: int, context: list[Turn]) -> Step:
        turn = new.turn
        if turn.known_act is not None and self.classifier:
            labels = self.classifier.labels
            if turn.known_act not in labels:
                raise InputError(
                    f"the model has no act '{turn.known_act}'; {suggest(turn.known_act, labels)}"
                )
        labelled = turn.reference_units or turn.units
        shown = without_labels(turn, keep_known_act=True) if labelled else turn
        view = (
            TurnView.of(shown, new.audio, self.word_breaks)
            if new.verbal
            else TurnView(shown, [], (), ())
        )
        view.silence = new.silence
        step = Step(turn, view, index, context)
        if labelled:
            spans, step.reference = place_units(view, labelled)
            if new.keep_units:
                view.spans = spans
        if self.settings.structure and turn.known_act is None:
            step.layout = lay_out(view)
        if self.normaliser and view.words:
            view.words = self.normaliser.normalise(view)
        return step

    def _segment(self, steps: list[Step]) -> None:
        # Turns with given units or acts come here too: a segmenter may keep notes on the speaker.
        if not steps:
            return
        threshold = self.settings.threshold
        joint = self.sequence_model and self.settings.decoding == "joint"
        for step, boundaries in zip(steps, self.segmenter.segment([step.view for step in steps])):
            if step.layout:
                boundaries = step.layout.constrain(boundaries)
            if step.view.timed:
                boundaries = decoding.with_silences(boundaries, step.view.timed)
            step.boundaries = boundaries
            if not step.view.spans:
                step.view.spans = decoding.cut_at(boundaries, threshold)
                if joint:
                    step.blocks = decoding.find_candidates(step.view.spans, boundaries, threshold)

    def _classify(self, steps: list[Step]) -> None:
        views: list[TurnView] = []
        scored: list[tuple[Step, int, int]] = []
        for step in steps:
            # An annotator needs the cues even of a turn whose act is known.
            if (step.turn.known_act is None or self.annotators) and not step.unreadable:
                first = len(views)
                views.append(step.view)
                if step.blocks:
                    views += decoding.candidate_views(step.view, step.blocks)
                scored.append((step, first, len(views)))
        if self.classifier and views:
            scores = self.classifier.classify(views)
            for step, first, stop in scored:
                if step.turn.known_act is not None:
                    step.view.cues = results.cues_of_whole(scores[first])
                    continue
                step.scores = scores[first]
                if step.blocks:
                    step.candidate_scores = scores[first:stop]

    def _weigh_sequence(self, model: SequenceModel, wave: list[Step]) -> None:
        for step in _in_context(wave, model.context_turns):
            if step.blocks and step.candidate_scores:
                step.view.spans, step.scores = decoding.choose_candidates(
                    step.view, step.blocks, step.candidate_scores, model
                )
            if step.scores and self.settings.rescore:
                step.scores.acts, _ = model.rescore(step.view, step.scores.acts)

    def _finish(self, wave: list[Step]) -> None:
        for step in wave:
            view, units = step.view, self._units(step)
            if step.scores and step.scores.cues:
                view.cues = step.scores.cues
            view.turn = replace(
                view.turn,
                units=units,
                reference_units=None,
                main_act=results.main_act(units, self.settings),
                index=step.index,
                model=self.model_id,
                notes=view.notes,
            )
            if view.silence is not None:
                view.turn = with_turn_taking(view, step.boundaries, step.context, step.unreadable)
        for annotator in self.annotators:
            self._annotate(annotator, wave)
        for step in wave:
            view, labelled = step.view, step.turn.reference_units or step.turn.units
            view.context, view.shared = (), {}
            step.context.append(view.turn)
            step.turn = replace(view.turn, reference_units=labelled) if labelled else view.turn

    def _units(self, step: Step) -> list[Unit]:
        view = step.view
        if self.classifier and step.scores:
            labels, floor = self.classifier.labels, self.settings.reject_below
            if step.layout:
                step.scores = step.layout.relabel(view, step.scores, labels)
            return results.scored_units(view, step.scores, labels, floor)
        if view.words and (act := step.turn.known_act) is not None:
            view.spans = [(0, len(view.words))]
            return results.known_units(view, act)
        return results.unlabelled_units(view)

    def _annotate(self, annotator: Annotator, wave: list[Step]) -> None:
        _in_context(wave, annotator.context_turns)
        views = [step.view for step in wave]
        for view, turn in zip(views, annotator.annotate(views)):
            if turn.units is not view.turn.units:
                turn = replace(turn, main_act=results.main_act(turn.units, self.settings))
            view.turn = turn


def _in_context(wave: list[Step], turns: int) -> list[Step]:
    """Show each turn so many earlier ones, and give those that have words."""
    worded = []
    for step in wave:
        step.view.context = step.context[-turns:] if turns else ()
        if step.view.words:
            worded.append(step)
    return worded
