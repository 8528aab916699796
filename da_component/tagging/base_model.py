"""The model that another was built on. It lies whole in the other's folder, under `base/`."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from da_component.contracts.part_files import PartFiles
from da_component.contracts.parts import (
    Annotator,
    BuildsOnBase,
    Classifier,
    Explains,
    Explanation,
    UnitScores,
)
from da_component.contracts.training_job import load_part
from da_component.paths import MANIFEST
from da_component.records.dialog import Turn
from da_component.records.view import TurnView
from da_component.tagging.manifest import Manifest
from da_component.tagging.occlusion import explain_by_occlusion
from da_component.tagging.results import main_act, scored_units
from da_component.tagging.turn_taking import with_turn_taking

BASE = "base"
ACTS_NOTE = "base_acts"


class BaseModel:
    """Its classifier knows only its own acts, so it keeps them in each turn's notes."""

    def __init__(self, files: PartFiles) -> None:
        self.files = files
        self.manifest = files.read_json(MANIFEST, Manifest)
        name = self.manifest.plugins.classifier or ""
        self._classifier: Classifier = load_part("classifier", name, files.folder("classifier"))
        self.labels, self.context_turns = self._classifier.labels, self._classifier.context_turns

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        """Its scores and cues for each span. The work is done once, however many parts ask."""
        if new := [turn for turn in turns if (self, *turn.spans) not in turn.shared]:
            shown = [self.shown(turn, self.context_turns) for turn in new]
            for turn, scores in zip(new, self._classifier.classify(shown)):
                self.remember(turn, scores)
        return [turn.shared[(self, *turn.spans)] for turn in turns]

    def remember(self, turn: TurnView, scores: UnitScores) -> None:
        turn.shared[(self, *turn.spans)] = scores
        turn.notes[ACTS_NOTE] = [self.labels[best] for best in scores.acts.argmax(1).tolist()]

    def shown(self, view: TurnView, context_turns: int) -> TurnView:
        """The view with so many earlier turns, in the base's acts."""
        recent = view.context[max(0, len(view.context) - context_turns) :]
        return dataclasses.replace(view, context=list(map(self.in_own_acts, recent)))

    def in_own_acts(self, turn: Turn) -> Turn:
        """An earlier turn as the base tagged it. One that it has not seen stays as it is."""
        acts = turn.notes.get(ACTS_NOTE)
        if not acts or len(acts) != len(turn.units) or turn.known_act in self.labels:
            return turn
        units = [replace(unit, act=act) for unit, act in zip(turn.units, acts)]
        return replace(turn, units=units, main_act=main_act(units, self.manifest.settings))


def base_model(files: PartFiles) -> BaseModel:
    """The base of the model that these files of a part belong to."""
    return files.nested_model(BASE).load_once(BaseModel)


def joined_to_base(
    manifest: Manifest, files: PartFiles, parts: dict[str, Any]
) -> tuple[Any, list[Any]]:
    """A model's classifier and annotators, so wrapped that its base's abilities stay."""
    classifier = parts.get("classifier")
    folders = [folder for kind, _, folder in manifest.plugins.parts() if kind == "annotator"]
    annotators = [parts[folder] for folder in folders]
    if manifest.base is None or classifier is None:
        return classifier, annotators
    base = base_model(files)
    if not isinstance(classifier, BuildsOnBase):
        classifier = WithBaseCues(classifier, base)
    if manifest.labels == base.labels:
        return classifier, annotators
    inherited = [parts[folder] for folder in folders if folder in manifest.inherited]
    return classifier, [InBaseActs(inherited, base), *(a for a in annotators if a not in inherited)]


class WithBaseCues:
    """Any classifier, with the cues that links and turn-taking need."""

    def __init__(self, classifier: Classifier, base: BaseModel) -> None:
        self._own, self._base, self.labels = classifier, base, classifier.labels
        self.context_turns = max(classifier.context_turns, base.context_turns)

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        pairs = zip(self._own.classify(turns), self._base.classify(turns))
        return [replace(own, cues=base.cues) for own, base in pairs]

    def explain(self, turn: TurnView) -> list[Explanation]:
        if isinstance(self._own, Explains):
            return self._own.explain(turn)
        return explain_by_occlusion(self._own, turn)


class InBaseActs:
    """Turn-taking and the base's annotators, for a model whose own acts they do not know."""

    def __init__(self, annotators: Sequence[Annotator], base: BaseModel) -> None:
        self._annotators, self._base = annotators, base
        self.context_turns = max([base.context_turns, *(a.context_turns for a in annotators)])

    def annotate(self, turns: Sequence[TurnView]) -> list[Turn]:
        views = list(map(self._as_base_tags, turns))
        contexts = [view.context for view in views]
        for annotator in self._annotators:
            for view, context in zip(views, contexts):
                view.context = context[max(0, len(context) - annotator.context_turns) :]
            for view, turn in zip(views, annotator.annotate(views)):
                view.turn = turn
        return [_with_acts_of(own.turn, view.turn) for own, view in zip(turns, views)]

    def _as_base_tags(self, own: TurnView) -> TurnView:
        base = self._base
        view = base.shown(own, self.context_turns)
        if ACTS_NOTE in own.notes:  # It has words, in a language that the model reads.
            [scores] = base.classify([own])
            base.remember(own, scores)  # Joint decoding may have changed the spans.
            view.turn = replace(own.turn, units=scored_units(own, scores, base.labels, 0.0))
            if view.silence is not None:
                view.turn = with_turn_taking(view, np.array([own.turn.complete]), view.context)
        return view


def _with_acts_of(own: Turn, marked: Turn) -> Turn:
    units = [
        replace(unit, act=u.act, confidence=u.confidence, scores=u.scores, dimensions=u.dimensions)
        for u, unit in zip(own.units, marked.units)
    ]
    return replace(marked, units=units)
