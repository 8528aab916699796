"""Stand between the pipeline and a part, and check each call against the part's protocol."""

import json
from collections.abc import Sequence
from math import isfinite
from typing import Any

import numpy as np

from da_component.contracts.parts import UnitScores
from da_component.records.dialog import Turn
from da_component.records.language import language_code
from da_component.records.view import Floats, TurnView


class ConformanceError(AssertionError):
    """A plugin breaks a rule of its protocol."""


def require(kept: object, rule: str) -> None:
    if not kept:
        raise ConformanceError(rule)


class Watcher:
    """Follows every part's protocol, and the pipeline uses the one that its part follows."""

    def __init__(self, part: Any, labels: list[str], dimensions: dict[str, list[str]]) -> None:
        self._part, self._dimensions = part, dimensions
        self.labels, self.context_turns = labels, part.context_turns

    def segment(self, turns: Sequence[TurnView]) -> list[Floats]:
        results = self._call_on_batch("segment", turns)
        for turn, boundaries in zip(turns, results):
            _require_probabilities(boundaries, (len(turn.words),), "segment", turn.turn)
        return results

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        results = self._call_on_batch("classify", turns)
        for turn, result in zip(turns, results):
            require(isinstance(result, UnitScores), "classify must give UnitScores.")
            self._require_acts(result.acts, (len(turn.spans),), "classify", turn.turn)
            rows = result.dimensions
            require(
                not rows or len(rows) == len(turn.spans),
                "classify must give dimensions for every span or for none.",
            )
            for name, tag in (pair for row in rows or () for pair in row.items()):
                known = tag in self._dimensions.get(name, ())
                require(known, f"classify gave the tag {name}={tag}, which training never had.")
        return results

    def identify(self, turn: TurnView, expected: str | None) -> str | None:
        language: str | None = self._call("identify", [turn], turn, expected)
        require(
            language is None or language_code(language) == language,
            f"identify must give an ISO 639 code such as 'pt', or None, {_on(turn.turn)}",
        )
        return language

    def normalise(self, turn: TurnView) -> list[str]:
        words: list[str] = self._call("normalise", [turn], turn)
        require(
            len(words) == len(turn.words) and all(isinstance(w, str) and w for w in words),
            f"normalise must give one non-empty string for each word, {_on(turn.turn)}",
        )
        return words

    def annotate(self, turns: Sequence[TurnView]) -> list[Turn]:
        results = self._call_on_batch("annotate", turns)
        for view, turn in zip(turns, results):
            require(
                isinstance(turn, Turn) and _cuts(turn) == _cuts(view.turn),
                f"annotate must give a Turn with the same text and cuts, {_on(view.turn)}",
            )
        return results

    def rescore(self, turn: TurnView, scores: Floats) -> tuple[Floats, float]:
        given = scores.copy()
        acts, fit = self._call("rescore", [turn], turn, scores)
        require(np.array_equal(scores, given), "rescore must not change the scores it is given.")
        self._require_acts(acts, (len(turn.spans),), "rescore", turn.turn)
        require(isfinite(fit), f"rescore must give a finite score, {_on(turn.turn)}")
        for speaker in (None, turn.turn.speaker, "a stranger"):
            following = self.predict_next(turn.context, speaker)
            self._require_acts(following, (), "predict_next", turn.turn)
        return acts, fit

    def predict_next(self, context: Sequence[Turn], speaker: str | None) -> Floats:
        following: Floats = self._part.predict_next(context, speaker)
        return following

    def _call_on_batch(self, method: str, turns: Sequence[TurnView]) -> list[Any]:
        results = list(self._call(method, turns, turns))
        require(len(results) == len(turns), f"{method} must give one result for each turn.")
        return results

    def _call(self, method: str, turns: Sequence[TurnView], *arguments: Any) -> Any:
        before = [_read_only(turn) for turn in turns]
        result = getattr(self._part, method)(*arguments)
        for turn, was in zip(turns, before):
            require(_read_only(turn) == was, f"{method} may change only `notes` and `shared`.")
            require(is_json(turn.notes), f"{method} left `notes` that JSON cannot hold unchanged.")
        return result

    def _require_acts(self, acts: Floats, rows: tuple[int, ...], method: str, turn: Turn) -> None:
        _require_probabilities(acts, (*rows, len(self.labels)), method, turn)
        summing = np.allclose(acts.sum(-1), 1, atol=1e-3)
        require(summing, f"{method} must give probabilities that sum to one, {_on(turn)}")


def is_json(value: Any) -> bool:
    try:
        return bool(json.loads(json.dumps(value, allow_nan=False)) == value)
    except (TypeError, ValueError):
        return False


def _cuts(turn: Turn) -> tuple[Any, ...]:
    return turn.text, [(unit.text, unit.start_char, unit.end_char) for unit in turn.units]


def _read_only(turn: TurnView) -> tuple[Any, ...]:
    return turn.words[:], turn.starts, turn.ends, turn.spans[:], len(turn.context), turn.silence


def _require_probabilities(array: Any, shape: tuple[int, ...], method: str, turn: Turn) -> None:
    require(
        isinstance(array, np.ndarray) and array.dtype.kind == "f" and array.shape == shape,
        f"{method} must give a numpy array of floats of shape {shape}, {_on(turn)}",
    )
    in_range = ((array >= 0) & (array <= 1 + 1e-6)).all()
    require(in_range, f"{method} must give probabilities between 0 and 1, {_on(turn)}")


def _on(turn: Turn) -> str:
    return f"but did not for {turn.text[:40]!r}."
