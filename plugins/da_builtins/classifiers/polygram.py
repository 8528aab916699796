"""The `polygram` classifier: a polygram for each act, and one for each tag of each dimension."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from da_builtins.polygrams.classes import Allowed, ClassPolygrams
from da_builtins.polygrams.options import PolygramOptions
from da_builtins.polygrams.tokens import Vocabulary, bare_tokens
from da_builtins.polygrams.units import Run, Units, runs_of, tokens_of
from da_component.plugin import Explanation, PartFiles, TrainingJob, TurnView, UnitScores

_NGRAMS_FOR, _NGRAMS_AGAINST = 5, 3


class _Contents(Struct):
    labels: list[str]
    dimensions: dict[str, list[str]]
    tokens: list[str]


class PolygramClassifier:
    context_turns = 0

    def __init__(self, files: PartFiles) -> None:
        contents = files.read_json("contents.json", _Contents)
        self.labels, self._dimensions = contents.labels, contents.dimensions
        self._vocabulary = Vocabulary(contents.tokens, bare_tokens)
        self._acts, *self._taggers = (
            ClassPolygrams.read(files, str(number)) for number in range(1 + len(self._dimensions))
        )

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        order, runs = job.options(PolygramOptions).order, runs_of(job.train)
        contents = _Contents(job.labels, job.dimensions, tokens_of(runs))
        job.files.write_json("contents.json", contents)
        vocabulary = Vocabulary(contents.tokens, bare_tokens)
        train, dev = (Units.encode(r, vocabulary, order) for r in (runs, runs_of(job.dev)))
        for number, target in enumerate([(None, job.labels), *job.dimensions.items()]):
            allowed, dev_allowed = _allowed(job.train, *target), _allowed(job.dev, *target)
            model = ClassPolygrams.fit(train, allowed, dev, dev_allowed, vocabulary.size)
            model.write(job.files, str(number))

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        units = self._encode(runs_of(turns))
        acts, tags = self._acts.probabilities(units), self._tags(units)
        results, stop = [], 0
        for turn in turns:
            first, stop = stop, stop + len(turn.spans)
            results.append(UnitScores(acts[first:stop], tags[first:stop] or None))
        return results

    def explain(self, turn: TurnView) -> list[Explanation]:
        return [self._explain(run) for run in runs_of([turn])]

    def _encode(self, runs: list[Run]) -> Units:
        return Units.encode(runs, self._vocabulary, self._acts.polygram.order)

    def _tags(self, units: Units) -> list[dict[str, str]]:
        columns = [
            [tags[best] for best in tagger.probabilities(units).argmax(1).tolist()]
            for tagger, tags in zip(self._taggers, self._dimensions.values())
        ]
        return [dict(zip(self._dimensions, row)) for row in zip(*columns)]

    def _explain(self, run: Run) -> Explanation:
        """The log odds of the best act against the next, shared out among the unit's n-grams."""
        model, units, (words, mark) = self._acts, self._encode([run]), run
        ranked = (-model.probabilities(units)[0]).argsort(kind="stable")[:2]
        best, rival = ranked[0], ranked[-1]
        terms = model.contributions(units)
        odds = terms[:, best] - terms[:, rival]
        tokens = ["<s>", *(token for word in words for token in bare_tokens(word)), "</s>"]
        tokens.append((mark or "").strip() or "<no mark>")
        weights: Counter[str] = Counter()
        for stop, by_order in enumerate(odds.tolist(), 2):
            for size, weight in enumerate(by_order, 1):
                weights[" ".join(tokens[max(0, stop - size) : stop])] += weight
        ngrams = [(ngram, weight) for ngram, weight in weights.most_common() if weight]
        shown = [pair for pair in ngrams[:_NGRAMS_FOR] if pair[1] > 0]
        shown += [pair for pair in ngrams[-_NGRAMS_AGAINST:] if pair[1] < 0]
        prior = float(model.biases[best] - model.biases[rival])
        act, other = self.labels[best], self.labels[rival]
        lines = [f"{act} rather than {other}, in log odds:"]
        lines += [f"  {weight:+6.2f}  {ngram}" for ngram, weight in shown]
        lines.append(f"  {prior:+6.2f}  (how common the two acts are)")
        listed = [{"ngram": ngram, "weight": weight} for ngram, weight in ngrams]
        return Explanation(lines, {"act": act, "rival": other, "prior": prior, "ngrams": listed})


def _allowed(turns: Sequence[TurnView], dimension: str | None, classes: list[str]) -> Allowed:
    units = [unit for turn in turns for unit in turn.reference]
    columns = {name: column for column, name in enumerate(classes)}
    allowed = np.zeros((len(units), len(classes)), bool)
    for row, unit in enumerate(units):
        for name in unit.acts if dimension is None else [unit.dimensions.get(dimension)]:
            if name is not None:
                allowed[row, columns[name]] = True
    return allowed
