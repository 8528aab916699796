from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.neural.features import word_features
from da_builtins.neural.lexicon import SLOTS, Lexicon, _split_any_word, split_word
from da_builtins.neural.training.styles import STYLES
from da_builtins.neural.windows import cut_windows

words = st.lists(st.text(min_size=1).filter(lambda w: w.split() == [w]), min_size=1, max_size=8)


@given(st.integers(1, 2000), st.integers(16, 200))
def test_windows_give_each_word_once_and_in_order(count, size):
    places = range(count)
    cuts = cut_windows(count, size)
    assert [place for read, keep in cuts for place in places[read][keep]] == list(places)
    assert all(len(places[read]) <= size for read, _ in cuts)


@given(words)
def test_every_word_has_rows_in_the_table(words):
    lexicon = Lexicon(["yes"])
    rows = np.frombuffer(lexicon.pack(words), "<i4").reshape(len(words), SLOTS)
    assert rows.min() >= 0
    assert rows.max() < lexicon.rows


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("Don’t", ("don't", "")),
        ('"Really?!"', ("really", "?")),
        ("sooooo…", ("soo", "..")),
        ("14:30,", ("00:00", ",")),
        ("👍", ("👍", "👍")),
    ],
)
def test_a_word_is_split_from_its_punctuation(word, parts):
    assert split_word(word) == parts


@given(st.text("aAb'-?!.,", min_size=1, max_size=8))
def test_the_shortcut_for_usual_words_changes_nothing(word):
    assert split_word(word) == _split_any_word(word)


@given(words, st.sampled_from(sorted(STYLES)), st.integers())
def test_a_style_keeps_every_word(words, style, seed):
    written = STYLES[style](words, [len(words)], Random(seed))
    assert len(written) == len(words)
    assert all(written)


def test_a_word_without_times_has_no_timing_features():
    times = np.array([[0, 0.2], [np.nan, np.nan], [1, 1.3], [2, 2.1]])
    features = word_features(4, times, None)
    assert not features[1].any()
    assert np.isfinite(features).all()
    assert pytest.approx(0.7) in features[2].tolist()
