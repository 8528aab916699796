"""A model whose every act depends on its context, so that a wrong history shows as a wrong act."""

import zlib

import numpy as np
import pytest

from da_component import Dialog, Plugin, Turn, hookimpl, train
from da_component.contracts.registry import installed
from da_component.plugin import UnitScores
from tests.toy import toy_dialogs


class Sentences:
    context_turns = 0

    def __init__(self, files):
        pass

    @classmethod
    def train(cls, job):
        pass

    def segment(self, turns):
        return [np.array([float(word[-1] in ".?!。") for word in turn.words]) for turn in turns]


class Echo:
    """The act is a checksum of all that a model may look at."""

    context_turns = 3

    def __init__(self, files):
        self.labels = files.read_json("labels.json", list[str])

    @classmethod
    def train(cls, job):
        job.files.write_json("labels.json", job.labels)

    def classify(self, turns):
        return [UnitScores(np.array([self._row(t, span) for span in t.spans])) for t in turns]

    def _row(self, turn, span):
        past = [(t.text, t.speaker, [(u.act, u.scores) for u in t.units]) for t in turn.context]
        checksum = zlib.crc32(repr((turn.words[slice(*span)], turn.turn.speaker, past)).encode())
        row = np.random.default_rng(checksum).random(len(self.labels))
        return row / row.sum()


class Hooks:
    @hookimpl
    def register_segmenters(self):
        return [Plugin("test-sentences", Sentences)]

    @hookimpl
    def register_classifiers(self):
        return [Plugin("test-echo", Echo)]


@pytest.fixture(scope="module")
def echo():
    """Only this process and its forks can load the model, and only during the module's tests."""
    installed().add(Hooks(), __name__)
    parts = {"segmenter": "test-sentences", "classifier": "test-echo"}
    yield train(toy_dialogs(5), name="echo", rescore=False, **parts)
    installed.cache_clear()


def replayed(model, turns):
    """The units that the turns get when they are tagged afresh, in one batch."""
    fresh = [Turn(turn.text, turn.speaker, known_act=turn.known_act) for turn in turns]
    return [turn.units for turn in next(model.tag([Dialog(turns=fresh)])).turns]
