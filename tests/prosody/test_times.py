import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.prosody.damage import DAMAGES, damage_times
from da_builtins.prosody.times import usable, word_times
from da_builtins.prosody.variants import silences
from da_component import Dialog, Turn, Unit, Word
from da_component.plugin import TurnView
from da_component.training.examples import labelled_views
from tests.voice import RATE, timed_view, voice

NAN = float("nan")
SPOKEN = [(0.2, 0.5, 120, 0.1), (0.5, 0.9, 130, 0.1), (1.5, 1.9, 140, 0.1)]
TRUE_TIMES = np.array(SPOKEN)[:, :2]


def test_a_turn_without_usable_times_has_none():
    assert word_times(TurnView.of(Turn("la la"))) is None
    assert word_times(timed_view([(None, None), (1.0, 1.0)])) is None


def test_overlaps_are_cut_and_spoilt_words_forgotten():
    view = timed_view([(0.0, 0.6), (0.5, 0.9), (None, None), (2.0, 2.0), (3.0, None), (4.0, 3.5)])
    np.testing.assert_equal(word_times(view), [[0, 0.5], [0.5, 0.9]] + [[NAN, NAN]] * 4)


@pytest.mark.parametrize("stray", [(0.0, 0.0), (0.0, 0.01)])
def test_a_word_put_at_zero_spoils_neither_neighbour(stray):
    times = word_times(timed_view([(5.0, 5.5), stray, (6.0, 6.5)]))
    np.testing.assert_equal(times, [[5, 5.5], [NAN, NAN], [6, 6.5]])


@pytest.mark.parametrize("edge", [0.9, 1.2, 1.5, 0.8, 1.6])
def test_the_signal_restores_a_pause_that_the_words_swallowed(edge):
    view = timed_view([(0.2, 0.5), (0.5, edge), (edge, 1.9)], (voice(SPOKEN), RATE))
    np.testing.assert_allclose(word_times(view), TRUE_TIMES, atol=0.025)


def test_another_voice_does_not_fill_a_reported_pause():
    audio = voice([*SPOKEN, (0.9, 1.5, 220, 0.1)]), RATE
    np.testing.assert_allclose(word_times(timed_view(TRUE_TIMES.tolist(), audio)), TRUE_TIMES)


def test_a_stop_consonant_is_no_pause():
    audio = voice([(0.0, 0.3, 120, 0.1), (0.38, 0.7, 120, 0.1)]), RATE
    spans = [[0.0, 0.34], [0.34, 0.7]]
    np.testing.assert_allclose(word_times(timed_view(spans, audio)), spans)


@pytest.mark.parametrize("noise", [0, 0.01])
def test_audio_without_speech_leaves_the_times(noise):
    audio = voice([], seconds=2, noise=noise), RATE
    np.testing.assert_allclose(word_times(timed_view(TRUE_TIMES.tolist(), audio)), TRUE_TIMES)


@pytest.mark.parametrize("kind", DAMAGES)
def test_each_damage_changes_the_times_and_spares_its_input(kind):
    times = np.arange(60).reshape(30, 2) * 0.213
    spoilt = DAMAGES[kind](times, np.random.default_rng(1))
    assert spoilt.shape == times.shape
    assert not np.allclose(spoilt, times)
    np.testing.assert_equal(times, np.arange(60).reshape(30, 2) * 0.213)


@given(st.lists(st.tuples(st.floats(), st.floats()), min_size=1, max_size=8), st.integers(0, 99))
def test_any_times_come_out_as_spans_that_do_not_overlap(spans, seed):
    clean = usable(np.array(spans))
    for times in (clean, damage_times(np.minimum(clean, 1e6), np.random.default_rng(seed))):
        assert (np.isnan(times).all(1) | (times[:, 0] < times[:, 1])).all()
        assert (np.diff(times[~np.isnan(times)]) >= 0).all()


def test_the_silence_after_a_turn_lasts_until_the_same_speaker_goes_on():
    turns = [
        Turn("la", speaker, words=[Word("la", start, start + 0.5)], units=[Unit("la")])
        for speaker, start in (("a", 0.0), ("b", 0.4), ("a", 0.75))
    ]
    found = silences(labelled_views([Dialog(turns=turns)]))
    assert [silence.tolist() for silence in found] == [[0.25], [np.inf], [np.inf]]
