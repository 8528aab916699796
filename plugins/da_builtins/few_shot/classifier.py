"""The `few-shot` classifier: ridge regression on a unit's meaning, acts, words and context."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from da_builtins.few_shot.examples import read_units
from da_builtins.few_shot.head import Head
from da_builtins.few_shot.ridge import in_batches
from da_component.plugin import (
    Explanation,
    PartFiles,
    TrainingJob,
    TurnView,
    UnitScores,
    base_model,
)

CONTENTS, FOR_ENGLISH, FOR_ANY = "contents.json", "english", "any"


class Contents(Struct):
    labels: list[str]
    descriptions: dict[str, str]
    heads: list[str]
    """English has one of its own where the added encoder reads nothing else."""


class FewShotClassifier:
    builds_on_base = True

    def __init__(self, files: PartFiles) -> None:
        self._base = base_model(files)
        self.context_turns = max(1, self._base.context_turns)
        contents = files.read_json(CONTENTS, Contents)
        self.labels, self._descriptions = contents.labels, contents.descriptions
        self._heads = [Head(files.folder(name)) for name in contents.heads]

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        from da_builtins.few_shot.training import train_few_shot

        train_few_shot(job)

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        units, of_base = read_units(self._base, turns)
        acts, unfit = np.empty((len(units.said), len(self.labels))), np.zeros(len(units.said), bool)
        heads = [self._head_for(turn) for turn in turns for _ in turn.spans]
        for head in self._heads:
            own = [row for row, each in enumerate(heads) if each is head]
            for batch in in_batches(len(own)):
                rows = own[batch.start : batch.stop]
                acts[rows], unfit[rows], _ = head.score(units.at(rows))
        stops = np.cumsum([len(turn.spans) for turn in turns])
        return [
            UnitScores(own, None, base.cues, none.tolist() if none.any() else None)
            for own, none, base in zip(np.split(acts, stops), np.split(unfit, stops), of_base)
        ]

    def _head_for(self, turn: TurnView) -> Head:
        return self._heads[0 if turn.language in ("en", None) else -1]

    def explain(self, turn: TurnView) -> list[Explanation]:
        units, head = read_units(self._base, [turn])[0], self._head_for(turn)
        explanations = []
        for row in range(len(units.said)):
            [acts], [unfit], [similarities] = head.score(units.at([row]))
            act = None if unfit else self.labels[acts.argmax()]
            general = self._base.labels[units.acts[row].argmax()]
            lines = [f"{act or 'No code fits'}; its general act is {general}."]
            if description := self._descriptions.get(act or ""):
                lines.append(f"The code is described as: {description}")
            shown, nearest = head.examples.nearest(similarities)
            lines += ["The nearest examples are:", *shown] if shown else []
            details = {"act": act, "base_act": general, "examples": nearest}
            explanations.append(Explanation(lines, details))
        return explanations
