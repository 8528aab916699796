import random
import shutil
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.timbl import Comparison, labelled_turns, run_timbl
from da_builtins.classifiers.memory_based.examples import Examples
from da_builtins.classifiers.memory_based.ib1 import Ib1, learn_weights
from da_component import read_dialogs
from tests.toy import toy_dialogs

needs_timbl = pytest.mark.skipif(not shutil.which("timbl"), reason="timbl is not installed")


def memory_of(rows, weighting):
    examples = Examples.of(Counter(map(tuple, rows)))
    everyone = np.ones(len(examples.counts), bool)
    return Ib1(examples, everyone, learn_weights(examples, everyone, len(rows[0]) - 1, weighting))


def classify(memory, query, k=1):
    return memory.classes[memory.vote(memory.examples.encode(query), k).winner]


@pytest.mark.parametrize(
    ("rows", "winner"),
    [
        ("axA axB ayC azC awC qqB", "C"),  # a sole winner at k + 1, though not among those tied
        ("axA axB ayC azC awD avD qqB rrC ssC", "B"),  # the more frequent of those first tied
        ("axB axA qqA rrB", "B"),  # the first seen
        ("axA axB axB ayA azA", "B"),  # k counts distances, not examples
    ],
)
def test_ties(rows, winner):
    assert classify(memory_of(rows.split(), "none"), "ax") == winner


@pytest.mark.parametrize(
    ("weighting", "weights"),
    [
        ("gain-ratio", [0.685331, 0.289690]),
        ("information-gain", [1, 0.459148]),
        ("chi-squared", [8.6667, 3]),
    ],
)
def test_weights(weighting, weights):
    memory = memory_of(["axA", "ayA", "bxB", "byB", "bzA", "czC"], weighting)
    assert memory.weights == pytest.approx(weights, rel=1e-5)


@given(
    st.lists(st.text("abc", min_size=5, max_size=5), min_size=1, max_size=30, unique=True),
    st.text("abcd", min_size=4, max_size=4),
    st.lists(st.integers(0, 3), min_size=4, max_size=4),
)
def test_the_search_finds_what_comparing_every_row_finds(rows, query, weights):
    examples = Examples.of(Counter(map(tuple, rows)))
    memory = Ib1(examples, np.ones(len(rows), bool), weights)
    by_distance = {}
    for number, row in enumerate(rows):
        distance = sum(weight for a, b, weight in zip(row, query, weights) if a != b)
        by_distance.setdefault(distance, []).append(number)
    found = memory.neighbours(examples.encode(query))
    assert [(d, examples.listed(near).tolist()) for d, near in found] == sorted(by_distance.items())


@needs_timbl
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("weighting", ["none", "gain-ratio", "information-gain", "chi-squared"])
def test_agrees_with_timbl_where_ties_abound(weighting, k):
    draw = random.Random(k)
    rows = [[draw.choice("abcdef"[:size]) for size in (2, 3, 6, 6, 4)] for _ in range(700)]
    train, queries = rows[:200], rows[200:]
    memory = memory_of(train, weighting)
    ours = [classify(memory, query[:-1], k) for query in queries]
    assert ours == run_timbl(train, queries, weighting, k).classes


@needs_timbl
def test_the_classifier_agrees_with_timbl():
    comparison = Comparison(labelled_turns(toy_dialogs(3)))
    assert comparison.agreement(comparison.queries(labelled_turns(toy_dialogs(20, seed=1))))[0] == 1


@needs_timbl
@pytest.mark.parametrize("corpus", ["oasis", "mrda", "swda"])
def test_the_classifier_agrees_with_timbl_on_real_units(data, corpus):
    turns = labelled_turns(list(read_dialogs(data / corpus, split="test")), 3000)
    comparison = Comparison(turns[400:])
    assert comparison.agreement(comparison.queries(turns[:400]))[0] >= 0.995
