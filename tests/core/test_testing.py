"""The conformance checks must fail the plugins that deserve it."""

import pickle

import numpy as np
import pytest

from da_component import Plugin, hookimpl
from da_component.contracts.registry import installed
from da_component.plugin import UnitScores
from da_component.testing import ConformanceError, check_plugin


class Sound:
    context_turns = 0

    def __init__(self, files):
        self.calls = 0

    @classmethod
    def train(cls, job):
        pass

    def segment(self, turns):
        return [self.one(turn) for turn in turns]

    def one(self, turn):
        return np.array([0.9 if word[-1] in ".?" else 0.1 for word in turn.words])


class SkipsTheLastWord(Sound):
    def one(self, turn):
        return super().one(turn)[: max(1, len(turn.words) - (turn.silence is not None))]


class FailsOnOtherScripts(Sound):
    def one(self, turn):
        return super().one(turn) * (1 if turn.turn.text.isascii() else np.nan)


class TruncatesLongTurns(Sound):
    def one(self, turn):
        return super().one(turn)[:512]


class DependsOnTheBatch(Sound):
    def segment(self, turns):
        return [self.one(turn) + 0.01 * (len(turns) > 1) for turn in turns]


class KeepsState(Sound):
    def one(self, turn):
        self.calls += 1
        return super().one(turn) + 0.01 * (self.calls % 7)


class ChangesTheWords(Sound):
    def one(self, turn):
        turn.words[0] = turn.words[0].upper()
        return super().one(turn)


class LeavesOddNotes(Sound):
    def one(self, turn):
        turn.notes["seen"] = {1: "a number is no key in JSON"}
        return super().one(turn)


class Peeks(Sound):
    def one(self, turn):
        return super().one(turn) + 0.05 * bool(turn.turn.units)


class Pickles(Sound):
    @classmethod
    def train(cls, job):
        job.files.write_bytes("weights.bin", pickle.dumps([1, 2]))


class Forgets(Sound):
    """What it learnt lies outside its files, so a copy differs."""

    loads = 0

    def __init__(self, files):
        Forgets.loads += 1
        self.offset = 0.001 * Forgets.loads

    def one(self, turn):
        return super().one(turn) + self.offset


class LearnsNothing(Sound):
    def one(self, turn):
        return np.zeros(len(turn.words))


class Unnormalised(Sound):
    def __init__(self, files):
        self.labels = files.read_json("labels.json", list)

    @classmethod
    def train(cls, job):
        job.files.write_json("labels.json", job.labels)

    def classify(self, turns):
        return [UnitScores(np.full((len(turn.spans), len(self.labels)), 0.5)) for turn in turns]


class DropsEmoji(Sound):
    def normalise(self, turn):
        return [word.encode("ascii", "ignore").decode() for word in turn.words]


class NeverPredicts(Unnormalised):
    def rescore(self, turn, scores):
        return scores, 0.0

    def predict_next(self, context, speaker):
        return np.zeros(len(self.labels))


@pytest.fixture
def check():
    def check(kind, part):
        plugins = hookimpl(lambda: [Plugin("suspect", part)])
        hooks = type("Hooks", (), {f"register_{kind.replace(' ', '_')}s": plugins})
        installed().add(hooks, "suspect")
        return check_plugin(kind, "suspect")

    yield check
    installed.cache_clear()


def test_a_sound_plugin_passes(check):
    assert check("segmenter", Sound).manifest.plugins.segmenter == "suspect"


@pytest.mark.parametrize(
    ("kind", "part", "complaint"),
    [
        ("segmenter", SkipsTheLastWord, "shape"),
        ("segmenter", FailsOnOtherScripts, "between 0 and 1"),
        ("segmenter", TruncatesLongTurns, "shape"),
        ("segmenter", DependsOnTheBatch, "alone as in a batch"),
        ("segmenter", KeepsState, "alone as in a batch"),
        ("segmenter", ChangesTheWords, "may change only"),
        ("segmenter", LeavesOddNotes, "JSON"),
        ("segmenter", Peeks, "own labels"),
        ("segmenter", Pickles, "is a pickle"),
        ("segmenter", Forgets, "saved, loaded"),
        ("segmenter", LearnsNothing, "must beat"),
        ("classifier", Unnormalised, "sum to one"),
        ("normaliser", DropsEmoji, "non-empty string"),
        ("sequence model", NeverPredicts, "predict_next"),
    ],
)
def test_a_faulty_plugin_fails(check, kind, part, complaint):
    with pytest.raises(ConformanceError, match=complaint):
        check(kind, part)
