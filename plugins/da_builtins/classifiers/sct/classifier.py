"""The `sct` classifier. What it learns from punctuated text, it learns from the bare words too."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from da_builtins.classifiers.sct.forest import Decision, Forest, asks
from da_builtins.classifiers.sct.wording import path_details, path_lines, rules
from da_builtins.polygrams.tokens import has_marks
from da_component.plugin import Explanation, PartFiles, TrainingJob, TurnView, UnitScores

_STYLES = "styles.json"
_BARE, _PUNCTUATED = "bare", "punctuated"


class Options(Struct):
    dialog_states: bool = False


class TreeClassifier:
    def __init__(self, files: PartFiles) -> None:
        styles = files.read_json(_STYLES, list[str])
        self._forests = {style: Forest.read(files.folder(style)) for style in styles}
        self.labels = self._forests[_BARE].general.classes
        self.context_turns = int(any(forest.by_state for forest in self._forests.values()))

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        options = job.options(Options)
        punctuated = any(asks(view.words[-1]) for view in job.train)
        styles = [_PUNCTUATED, _BARE] if punctuated else [_BARE]
        for done, style in enumerate(styles, 1):
            forest = Forest.grow(job, style == _PUNCTUATED, options.dialog_states)
            forest.write(job.files.folder(style))
            job.progress("Growing trees", done, len(styles))
        job.files.write_json(_STYLES, styles)

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        return [self._classify(turn) for turn in turns]

    def explain(self, turn: TurnView) -> list[Explanation]:
        forest = self._forest_for(turn)
        return [_explain(forest, decision) for decision in forest.decide(turn)]

    def describe(self) -> list[str]:
        lines = []
        for style, forest in self._forests.items():
            trees = {"the act": forest.general}
            trees |= {f"the act {state}": tree for state, tree in forest.by_state.items()}
            trees |= {f"the dimension {name}": tree for name, tree in forest.dimensions.items()}
            for title, tree in trees.items():
                lines.append(f"In {style} text, {title}:")
                lines += [f"  {rule}" for rule in rules(tree, forest.keywords)]
        return lines

    def _forest_for(self, turn: TurnView) -> Forest:
        punctuated = _PUNCTUATED in self._forests and has_marks(reversed(turn.words))
        return self._forests[_PUNCTUATED if punctuated else _BARE]

    def _classify(self, turn: TurnView) -> UnitScores:
        forest, rows, dimensions = self._forest_for(turn), [], []
        for unit, _, tree, leaf in forest.decide(turn):
            rows.append(tree.probabilities[leaf])
            dimensions.append(
                {name: t.answers[t.leaf(unit)] for name, t in forest.dimensions.items()}
            )
        return UnitScores(np.array(rows), dimensions)


def _explain(forest: Forest, decision: Decision) -> Explanation:
    unit, state, tree, leaf = decision
    act, *steps = path_lines(tree, forest.keywords, leaf)
    lines = [f"{act}, by the tree for a unit {state}:" if state else f"{act}:", *steps]
    details: dict[str, Any] = {"act": tree.answers[leaf], "state": state, "dimensions": {}}
    details |= path_details(tree, forest.keywords, leaf)
    for name, tags in forest.dimensions.items():
        leaf = tags.leaf(unit)
        tag, *steps = path_lines(tags, forest.keywords, leaf)
        lines += [f"{name} is {tag}:", *steps]
        details["dimensions"][name] = {
            "tag": tags.answers[leaf],
            **path_details(tags, forest.keywords, leaf),
        }
    return Explanation(lines, details)
