from itertools import islice, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.polygrams import fitting
from da_builtins.polygrams.fitting import Events, em_rounds, fit_polygram
from da_builtins.polygrams.table import Polygram, Variants, windows_of
from da_component.plugin import PartFiles

PAD, A, B, C = range(4)
streams = st.lists(st.integers(1, 3), min_size=1, max_size=40)


def events(symbols, order, models=None):
    owners = None if models is None else np.arange(len(symbols)) % models
    return Events(windows_of([PAD] * (order - 1) + symbols, order, PAD), owners)


def probability(polygram, *window):
    return np.exp(polygram.log_probabilities(np.array([window]))).item()


@pytest.fixture
def fixed_weights(monkeypatch):
    """Unigrams get 0.8 and bigrams 0.5, so that the sums can be done by hand."""
    weights = np.array([[0.8], [0.5]]).repeat(fitting._BUCKETS, 1)
    monkeypatch.setattr(fitting, "em_rounds", lambda *_: [(weights, 0.0)] * 99)


def test_a_case_worked_by_hand(fixed_weights):
    polygram = fit_polygram(events([A, B, A, B, A], 2), events([A], 2), symbols=4)
    # Unigrams: P(a) = 0.8 * 3/5 + 0.2 / 4 = 0.53, P(b) = 0.37 and P(c) = 0.05.
    assert probability(polygram, A, B) == pytest.approx(0.5 * 2 / 2 + 0.5 * 0.37)
    assert probability(polygram, A, A) == pytest.approx(0.5 * 0.53)
    assert probability(polygram, B, C) == pytest.approx(0.5 * 0.05)
    assert probability(polygram, C, A) == pytest.approx(0.53)


def test_diversity_counts_the_symbols_before(fixed_weights):
    train = events([A, B, A, B, A], 2)
    polygram = fit_polygram(train, events([A], 2), symbols=4, diversity=True)
    # a follows the start and b, and b follows only a.
    assert probability(polygram, C, A) == pytest.approx(0.8 * 2 / 3 + 0.05)


def test_an_em_round_worked_by_hand(monkeypatch):
    monkeypatch.setattr(fitting, "_INERTIA", 1e-9)
    rounds = em_rounds(np.zeros((1, 2), int), np.array([[0.5, 0.0]]), np.array([0.25, 0.25]))
    (first, likelihood), (second, _) = islice(rounds, 2)
    assert first[0, 0] == pytest.approx(0.4)
    assert likelihood == pytest.approx(np.log(0.35 * 0.15))
    assert second[0, 0] == pytest.approx((0.2 / 0.35 + 0) / 2)


@given(streams, streams, st.integers(1, 4), st.integers(1, 3), st.booleans())
def test_probabilities_sum_to_one(train, held_out, order, models, diversity):
    sets = events(train, order, models), events(held_out, order, models)
    polygram = fit_polygram(*sets, 4, models, diversity=diversity)
    windows = np.array(list(product(range(4), repeat=order)))
    sums = np.exp(polygram.log_probabilities(windows)).reshape(-1, 4, models).sum(1)
    assert sums == pytest.approx(1, abs=1e-5)


@given(st.integers(0, 10**6), st.integers(1, 4), st.sampled_from([3, 300, 3000]))
def test_em_never_lowers_the_held_out_likelihood(seed, order, count):
    draw = np.random.default_rng(seed)
    buckets = draw.integers(-1, 4, (order, count))
    frequencies = draw.random((order, count)) * (draw.random((order, count)) < draw.random())
    rounds = em_rounds(buckets, frequencies, np.full(count, 0.01))
    likelihoods = [likelihood for _, likelihood in islice(rounds, 25)]
    assert all(later >= earlier - 1e-9 for earlier, later in pairwise(likelihoods))


def test_held_out_data_decides_how_far_a_history_is_trusted():
    train = events([A, B] * 20, 2)
    agreeing = fit_polygram(train, events([A, B] * 500, 2), 4)
    differing = fit_polygram(train, events([A, A, B, B] * 250, 2), 4)
    assert probability(agreeing, A, B) > 0.99
    assert probability(differing, A, B) < 0.7


def test_long_input_and_saving_change_nothing():
    symbols = np.random.default_rng(0).integers(1, 4, 3000).tolist()
    train = events(symbols, 3, 2)
    polygram, files = fit_polygram(train, train[:100], 4, 2), PartFiles()
    polygram.write(files, "p")
    whole = Polygram.read(files, "p").log_probabilities(train.windows)
    pieces = [polygram.log_probabilities(part) for part in np.split(train.windows, 30)]
    assert whole == pytest.approx(np.concatenate(pieces))


def test_variants_are_the_probabilities_of_rearranged_windows():
    train = events(np.random.default_rng(0).integers(1, 4, 50).tolist(), 3)
    polygram = fit_polygram(train, train, 4)
    layouts = [[0, 1, 2], [1, None, 2], [None, 1, None]]
    found = Variants(polygram, layouts, C).probabilities(train.windows)
    for row, window in zip(found, train.windows):
        rearranged = [[C if c is None else window[c] for c in layout] for layout in layouts]
        assert row == pytest.approx([probability(polygram, *other) for other in rearranged])
