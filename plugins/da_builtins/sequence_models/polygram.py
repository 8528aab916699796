"""The `polygram` sequence model: which act follows which, within a turn and across speakers.

A dialog is a stream of acts, with a symbol between turns that says whether the speaker changed.
A turn's first act is predicted from the last `order - 1` symbols. Inside the turn each act depends
on the one before it, which keeps the sum over all of the turn's acts exact and quick.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import log

import numpy as np
from msgspec import Struct, structs

from da_builtins.polygrams.fitting import Events, fit_polygram
from da_builtins.polygrams.options import PolygramOptions
from da_builtins.polygrams.table import Polygram
from da_component.plugin import Classifier, Floats, PartFiles, TrainingJob, Turn, TurnView, Unit

# The symbols that follow those of the acts.
_OTHER_SPEAKER, _SAME_SPEAKER, _NO_ACT, _START, _INSIDE = range(5)
_MARKERS = 5
_FLOOR = 1e-6
# However unheard of a sequence is, clear words can still overrule it.
_LEAST_LIFT = 0.01
_MOST_TUNING_TURNS, _STRETCH_TURNS = 4000, 50
_REMEMBERED_HISTORIES = 4096


class _Contents(Struct):
    labels: list[str]
    prior: list[float]
    classifier_weight: float = 1.0
    sequence_weight: float = 1.0


class _Stream:
    """Turns as symbols."""

    def __init__(self, labels: list[str], order: int) -> None:
        self.acts = {label: symbol for symbol, label in enumerate(labels)}
        self.count, self.size = len(labels), order - 1

    def of(self, units: Sequence[Unit]) -> list[int]:
        """Of several allowed acts, the first stands for the unit."""
        unknown = self.count + _NO_ACT
        return [self.acts.get(u.acts[0], unknown) if u.act else unknown for u in units]

    def history(self, context: Sequence[Turn], speaker: str | None) -> tuple[int, ...]:
        """What precedes a turn's first act. Speakers without names are taken to alternate."""
        backwards: list[int] = []
        for turn in reversed(context):
            if len(backwards) >= self.size:
                break
            if turn.units:
                same = speaker is not None and speaker == turn.speaker
                backwards.append(self.count + (_SAME_SPEAKER if same else _OTHER_SPEAKER))
                backwards += reversed(self.of(turn.units[-self.size :]))
                speaker = turn.speaker
        backwards += [self.count + _START] * self.size
        return tuple(backwards[self.size - 1 :: -1])

    def inside(self, act: int, first: bool) -> tuple[int, ...]:
        """The history after an act of the turn: that act, and whether it opened the turn."""
        return (self.count + (_START if first else _INSIDE),) * (self.size - 1) + (act,)

    def events(self, turns: Sequence[TurnView]) -> Events:
        windows = []
        for turn in turns:
            history = self.history(turn.context, turn.turn.speaker)
            for place, act in enumerate(self.of(turn.turn.units)):
                windows.append((*history, act))
                history = self.inside(act, place == 0)
            windows.append((*history, self.count + _OTHER_SPEAKER))
        return Events(np.array(windows))


class ActPolygram:
    def __init__(self, files: PartFiles) -> None:
        self._polygram = Polygram.read(files, "acts")
        self._contents = contents = files.read_json("contents.json", _Contents)
        self._stream = _Stream(contents.labels, self._polygram.order)
        self._prior = np.array(contents.prior)
        self.context_turns = self._polygram.order // 2
        acts = range(self._stream.count)
        self._inside = [
            self._following([self._stream.inside(act, first) for act in acts])
            for first in (True, False)
        ]
        self._weigh(contents.classifier_weight, contents.sequence_weight)

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        stream = _Stream(job.labels, job.options(PolygramOptions).sequence_order)
        events, symbols = stream.events(job.train), stream.count + _MARKERS
        fit_polygram(events, stream.events(job.dev), symbols).write(job.files, "acts")
        counts = np.bincount(events.windows[:, -1], minlength=symbols)[: stream.count] + 0.5
        contents = _Contents(job.labels, (counts / counts.sum()).tolist())
        job.files.write_json("contents.json", contents)
        if classifier := job.parts.get("classifier"):
            weights = cls(job.files)._best_weights(list(_as_tagged(job.dev, classifier)))
            contents.classifier_weight, contents.sequence_weight = weights
            job.files.write_json("contents.json", contents)

    def rescore(self, turn: TurnView, scores: Floats) -> tuple[Floats, float]:
        """Forward-backward over the turn's units. The score is the log of the sum over all acts."""
        evidence = (scores + _FLOOR) ** self._classifier_weight
        evidence /= evidence.sum(1, keepdims=True)
        last = len(evidence) - 1
        forward, score = evidence.copy(), 0.0
        forward[0] *= self._opening(self._stream.history(turn.context, turn.turn.speaker))
        for place in range(last):
            total = forward[place].sum()
            score += log(total)
            forward[place + 1] *= forward[place].dot(self._moves[place > 0]) / total
        backward = self._endings[last > 0] if turn.silence is None else 1.0
        forward[last] *= backward
        for place in reversed(range(last)):
            backward = self._moves[place > 0].dot(backward * evidence[place + 1])
            backward /= backward.sum()
            forward[place] *= backward
        totals = forward.sum(1, keepdims=True)
        return forward / totals, score + log(totals.item(-1))

    def predict_next(self, context: Sequence[Turn], speaker: str | None) -> Floats:
        acts = self._following([self._stream.history(context, speaker)])[0, :-1]
        shares: Floats = acts / acts.sum()
        return shares

    def _following(self, histories: list[tuple[int, ...]]) -> Floats:
        """After each history, the probability of each act, and last of the turn's end."""
        outcomes = self._stream.count + 1
        windows = np.empty((len(histories), outcomes, self._polygram.order), int)
        windows[..., :-1], windows[..., -1] = np.array(histories)[:, None], np.arange(outcomes)
        scores = self._polygram.log_probabilities(windows.reshape(-1, self._polygram.order))
        return np.exp(scores).reshape(-1, outcomes)

    def _opening_lift(self, history: tuple[int, ...]) -> Floats:
        """How much likelier than usual each act is to open the turn."""
        lift: Floats = self._following([history])[0, :-1] / self._prior
        if history[-1] == self._stream.count + _START:
            # A turn without a history may open its dialog, or may just lack a conversation id.
            return (lift + 1) / 2
        return lift + _LEAST_LIFT

    def _weigh(self, classifier_weight: float, weight: float) -> None:
        """The classifier has counted each act's prior already, so it is divided out."""
        self._classifier_weight = classifier_weight
        self._moves, self._endings = [], []
        for table in self._inside:
            # The segmenter has counted how likely a turn is to go on, so that is divided out too.
            usual = self._prior @ table
            moves, endings = (
                table[:, :-1] / self._prior / usual[:-1].sum(),
                table[:, -1] / usual[-1],
            )
            self._moves.append((moves + _LEAST_LIFT) ** weight)
            self._endings.append((endings + _LEAST_LIFT) ** weight)
        self._opening = lru_cache(_REMEMBERED_HISTORIES)(
            lambda history: self._opening_lift(history) ** weight
        )

    def _best_weights(self, tagged: list[tuple[TurnView, Floats]]) -> tuple[float, float]:
        """Climb, in ever smaller steps, to where the reference acts are likeliest."""
        columns = self._stream.acts
        wanted = [[[columns[a] for a in u.acts] for u in turn.reference] for turn, _ in tagged]

        @lru_cache(None)
        def fit(weights: tuple[float, float]) -> float:
            self._weigh(*weights)
            return sum(
                log(sum(row[act] for act in acts) + _FLOOR)
                for (turn, scores), units in zip(tagged, wanted)
                for row, acts in zip(self.rescore(turn, scores)[0].tolist(), units)
                if acts
            )

        best = (1.0, 0.5)
        for step in (0.25, 0.125):
            while True:
                a, b = best
                near = [best, (a - step, b), (a + step, b), (a, b - step), (a, b + step)]
                best = max((w for w in near if 0 < w[0] <= 1.5 and 0 <= w[1] <= 1.5), key=fit)
                if best == (a, b):
                    break
        return best


def _as_tagged(dev: list[TurnView], classifier: Classifier) -> Iterator[tuple[TurnView, Floats]]:
    """The classifier's scores, each with a context that holds its guesses, as in real use."""
    every, seen = len(dev) // _MOST_TUNING_TURNS + 1, classifier.context_turns
    dev = [view for place, view in enumerate(dev) if place // _STRETCH_TURNS % every == 0]
    shown = [replace(v, context=v.context[-seen:] if seen else (), shared={}) for v in dev]
    guessed: dict[int, Turn] = {}
    for view, result in zip(dev, classifier.classify(shown)):
        context = [guessed.get(id(turn), turn) for turn in view.context]
        yield replace(view, context=context), result.acts
        acts = [classifier.labels[best] for best in result.acts.argmax(1)]
        units = [structs.replace(unit, act=act) for unit, act in zip(view.reference, acts)]
        guessed[id(view.turn)] = structs.replace(view.turn, units=units)
