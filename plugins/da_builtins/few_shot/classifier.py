"""The `few-shot` classifier: ridge regression on a unit's meaning, acts, words and context."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from da_builtins.few_shot.descriptions import Descriptions
from da_builtins.few_shot.encoders import encoders_of
from da_builtins.few_shot.examples import Examples, Units, read_units
from da_builtins.few_shot.ridge import in_batches
from da_component.plugin import (
    Explanation,
    Floats,
    PartFiles,
    TrainingJob,
    TurnView,
    UnitScores,
    base_model,
)

CONTENTS, WEIGHTS = "contents.json", "weights.safetensors"


class Contents(Struct):
    labels: list[str]
    descriptions: dict[str, str]
    sharpness: float
    """Turns scores into log probabilities."""
    may_give_none: bool
    few_examples: list[int]
    """The columns of the codes that are known mostly by their descriptions."""


class FewShotClassifier:
    builds_on_base = True

    def __init__(self, files: PartFiles) -> None:
        self._base, self._encoders = base_model(files), encoders_of(files)
        self.context_turns = max(1, self._base.context_turns)
        self._contents = files.read_json(CONTENTS, Contents)
        self.labels = self._contents.labels
        self._examples, self._descriptions = Examples.read(files), Descriptions.read(files)
        self._weights = files.read_arrays(WEIGHTS)

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        from da_builtins.few_shot.training import train_few_shot

        train_few_shot(job)

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        units, of_base = read_units(self._base, turns)
        acts, unfit = np.empty((len(units.said), len(self.labels))), np.zeros(len(units.said), bool)
        for rows in in_batches(len(acts)):
            acts[rows], unfit[rows], _ = self._score(units.at(rows))
        stops = np.cumsum([len(turn.spans) for turn in turns])
        return [
            UnitScores(own, None, base.cues, none.tolist() if none.any() else None)
            for own, none, base in zip(np.split(acts, stops), np.split(unfit, stops), of_base)
        ]

    def explain(self, turn: TurnView) -> list[Explanation]:
        units = read_units(self._base, [turn])[0]
        explanations = []
        for row in range(len(units.said)):
            [acts], [unfit], [similarities] = self._score(units.at([row]))
            act = None if unfit else self.labels[acts.argmax()]
            general = self._base.labels[units.acts[row].argmax()]
            lines = [f"{act or 'No code fits'}; its general act is {general}."]
            if description := self._contents.descriptions.get(act or ""):
                lines.append(f"The code is described as: {description}")
            shown, nearest = self._examples.nearest(similarities)
            lines += ["The nearest examples are:", *shown] if shown else []
            details = {"act": act, "base_act": general, "examples": nearest}
            explanations.append(Explanation(lines, details))
        return explanations

    def _score(self, units: Units) -> tuple[Floats, Floats, Floats]:
        """The probabilities, which units fit no code, and their likeness to each example."""
        contents, weights = self._contents, self._weights
        vectors = self._encoders.vectors([said.text for said in units.said])
        like = kernel(self._examples, weights["vectors"], units, vectors)
        scores = self._descriptions.scores(units, vectors) + like @ weights["coefficients"]
        unfit = np.zeros(len(scores), bool)
        if contents.may_give_none:
            described = self._descriptions.fit(units, vectors)[:, contents.few_examples]
            unfit = (like @ weights["fit"] < 0.5) & (described <= 0).all(1)
        return softmax(contents.sharpness * scores), unfit, like


def kernel(examples: Examples, stored: Floats, units: Units, vectors: Floats) -> Floats:
    """The shares were chosen on the development dialogs of recipes/own_codes."""
    like = examples.likeness(units)
    meaning = vectors @ stored.T
    total: Floats = 0.38 * meaning + 0.19 * like.acts + 0.27 * like.words
    return total + 0.08 * like.before + 0.08 * like.speaker


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(1, keepdims=True))
    probabilities: Floats = odds / odds.sum(1, keepdims=True)
    return probabilities
