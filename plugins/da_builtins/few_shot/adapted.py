"""The `adapted` classifier: the base's probabilities, moved where corrected examples are near."""

from collections.abc import Sequence

import numpy as np

from da_builtins.few_shot.examples import Examples, Units, read_units
from da_builtins.few_shot.ridge import MOST_EXAMPLES, fairly_sampled, fit_ridge, in_batches
from da_component.plugin import (
    Explanation,
    Floats,
    InputError,
    PartFiles,
    SettingsError,
    TrainingJob,
    TurnView,
    UnitScores,
    base_model,
)

_NOISE = 0.5
# The base errs on about one unit in five. Any further agreement shows only that nobody looked.
_AGREEMENTS_A_CORRECTION = 4
_FLOOR = 1e-6


class AdaptedClassifier:
    builds_on_base = True

    def __init__(self, files: PartFiles) -> None:
        self._base = base_model(files)
        self.context_turns = max(1, self._base.context_turns)
        self.labels = files.read_json("labels.json", list[str])
        self._columns = list(map(self.labels.index, self._base.labels))
        self._examples = Examples.read(files)
        self._coefficients = files.read_arrays("weights.safetensors")["coefficients"]

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        base = base_model(job.files)
        if job.codes:
            raise SettingsError("`adapted` keeps the base model's acts, and so takes no codes.")
        references = [unit for view in job.train for unit in view.reference]
        if not (rows := [row for row, unit in enumerate(references) if unit.acts]):
            raise InputError("no unit has an act, so there is nothing to adapt to.")
        units, given = read_units(base, job.train)[0].at(rows), [references[row] for row in rows]
        prior = _widened(units, list(map(job.labels.index, base.labels)), len(job.labels))
        allowed = np.array([[act in unit.acts for act in job.labels] for unit in given])
        wanted = allowed * (prior + _FLOOR)
        wanted /= wanted.sum(1, keepdims=True)
        agrees = allowed[np.arange(len(given)), prior.argmax(1)]
        # The model's own guess tells nothing new. It only holds its neighbours where they are.
        shifts = wanted - prior
        shifts[agrees & [unit.confidence is not None for unit in given]] = 0
        chosen = ~agrees | ["act" in unit.corrected for unit in given]

        kept = fairly_sampled(chosen.tolist(), MOST_EXAMPLES, job.settings.seed)
        chosen = chosen[kept]
        weight = _AGREEMENTS_A_CORRECTION * max(1, chosen.sum()) / max(1, (~chosen).sum())
        noise = _NOISE / np.where(chosen, 1, min(1, weight))
        examples = Examples(units.at(kept), [job.labels[n] for n in wanted[kept].argmax(1)])
        coefficients, _ = fit_ridge(_kernel(examples, examples.units), shifts[kept], noise)
        examples.write(job.files)
        job.files.write_json("labels.json", job.labels)
        job.files.write_arrays("weights.safetensors", {"coefficients": coefficients})

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        units, of_base = read_units(self._base, turns)
        acts = _widened(units, self._columns, len(self.labels))
        for rows in in_batches(len(acts)):
            acts[rows] += _kernel(self._examples, units.at(rows)) @ self._coefficients
        acts = np.maximum(acts, _FLOOR)
        acts /= acts.sum(1, keepdims=True)
        by_turn = np.split(acts, np.cumsum([len(turn.spans) for turn in turns]))
        return [UnitScores(own, base.dimensions, base.cues) for own, base in zip(by_turn, of_base)]

    def explain(self, turn: TurnView) -> list[Explanation]:
        units, name = read_units(self._base, [turn])[0], self._base.manifest.name
        explanations = []
        for row, scores in enumerate(self.classify([turn])[0].acts):
            act, before = self.labels[scores.argmax()], self._base.labels[units.acts[row].argmax()]
            lines, nearest = self._examples.nearest(_kernel(self._examples, units.at([row]))[0])
            verdict = f"as {name} has it" if act == before else f"where {name} has {before}"
            lines.insert(0, f"{act}, {verdict}. The nearest examples are:")
            details = {"act": act, "base_act": before, "examples": nearest}
            explanations.append(Explanation(lines, details))
        return explanations


def _kernel(examples: Examples, units: Units) -> Floats:
    """An example bears only on units that the base takes for the same acts."""
    like = examples.likeness(units)
    return like.acts * (0.3 * like.acts + 0.55 * like.words + 0.15 * like.before)


def _widened(units: Units, columns: list[int], labels: int) -> Floats:
    """The base's probabilities among labels that may include new ones."""
    acts = np.zeros((len(units.said), labels))
    acts[:, columns] = units.acts
    return acts
