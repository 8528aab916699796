"""Two networks as one: the quick `neural` for English, and a `transformer` for the other languages.

The second is a model nested in the first's folder, and is loaded at the first turn that needs it.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import exp
from typing import Any, ClassVar

from msgspec import Struct

from da_builtins.fork_lock import ForkLock
from da_builtins.neural.context import CONTEXT_TURNS
from da_component.plugin import (
    Floats,
    InputError,
    PartFiles,
    TrainingJob,
    TurnView,
    UnitScores,
    load_part,
)

NESTED, CONTENTS = "multilingual", "contents.json"
_FIRST, _SECOND = "neural", "transformer"
_FIRST_LANGUAGES = ("en", None)


class Contents(Struct):
    boundary_shift: float = 0.0
    """The log odds that bring the second network's threshold to the model's."""


class _Cascade:
    kind: ClassVar[str]
    context_turns = CONTEXT_TURNS

    def __init__(self, files: PartFiles) -> None:
        self._first = load_part(self.kind, _FIRST, files)
        self._nested = files.nested_model(NESTED).folder(self.kind)
        self._loaded: Any = None
        self._loading = files.common("cascade").load_once(lambda _: ForkLock())

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        """The second network learns from every turn, since what it learns carries over."""
        train, dev = (list(filter(_is_for_first, views)) for views in (job.train, job.dev))
        if not train:
            raise InputError(f"a cascade needs turns in English; train '{_SECOND}' instead.")
        replace(job, train=train, dev=dev or train).train_part(cls.kind, _FIRST, _FIRST)
        replace(job, files=job.files.nested_model(NESTED)).train_part(cls.kind, _SECOND, cls.kind)
        job.files.write_json(CONTENTS, Contents())

    def _second(self) -> Any:
        if self._loaded is None:
            with self._loading.lock:
                self._loaded = self._loaded or load_part(self.kind, _SECOND, self._nested)
        return self._loaded


class CascadeSegmenter(_Cascade):
    kind = "segmenter"

    def __init__(self, files: PartFiles) -> None:
        super().__init__(files)
        self.reads_times = self._first.reads_times
        self._odds_factor = exp(files.read_json(CONTENTS, Contents).boundary_shift)

    def skips_context(self, turn: TurnView) -> bool:
        return turn.language in _FIRST_LANGUAGES and not self._first.context_turns

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        for turn in turns:
            if turn.language not in _FIRST_LANGUAGES:
                first, second = _divided(turns)
                shifted = list(map(self._shifted, self._second().segment(second)))
                return _joined(turns, self._first.segment(first) if first else [], shifted)
        boundaries: list[Floats] = self._first.segment(turns)
        return boundaries

    def _shifted(self, boundaries: Floats) -> Floats:
        scaled = boundaries * self._odds_factor
        shifted: Floats = scaled / (scaled + (1 - boundaries))
        shifted[-1] = boundaries[-1]  # It meets no threshold, and may become `complete`.
        return shifted


class CascadeClassifier(_Cascade):
    kind = "classifier"

    def __init__(self, files: PartFiles) -> None:
        super().__init__(files)
        self.labels = self._first.labels

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        for turn in turns:
            if turn.language not in _FIRST_LANGUAGES:
                first, second = _divided(turns)
                others = self._second().classify(second)
                return _joined(turns, self._first.classify(first) if first else [], others)
        scores: list[UnitScores] = self._first.classify(turns)
        return scores


def _is_for_first(turn: TurnView) -> bool:
    return turn.language in _FIRST_LANGUAGES


def _divided(turns: Sequence[TurnView]) -> tuple[list[TurnView], list[TurnView]]:
    return list(filter(_is_for_first, turns)), [turn for turn in turns if not _is_for_first(turn)]


def _joined(turns: Sequence[TurnView], first: list[Any], second: list[Any]) -> list[Any]:
    """Each network's results, in the order of the turns."""
    results = {True: iter(first), False: iter(second)}
    return [next(results[_is_for_first(turn)]) for turn in turns]
