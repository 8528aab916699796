import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from da_builtins.prosody.features import feature_names, features_of
from da_builtins.prosody.habits import Habits
from da_builtins.prosody.syllables import syllables_of
from da_builtins.prosody.times import own_stretch
from da_component import Syllable, Turn, Word
from da_component.plugin import TurnView
from tests.voice import RATE, timed_view, voice

parselmouth = pytest.importorskip("parselmouth")

# Three level words and a long, low, soft one; a pause; and a fresh start, higher and louder.
SOUNDS = [
    *((0.2 * n, 0.2 * n + 0.2, 150, 0.1) for n in range(3)),
    (0.6, 1.0, 150 / 2 ** (4 / 12), 0.05),
    (1.5, 1.7, 150 * 2 ** (3 / 12), 0.2),
    (1.7, 1.9, 150, 0.1),
]
SPANS = [sound[:2] for sound in SOUNDS]


def named(view):
    features = features_of(view, "acoustic")
    names = [name for side in feature_names(features.tier) for name in side]
    return dict(zip(names, features.of_gaps(features.tier).T, strict=True))


def heard(sounds=SOUNDS, rate=RATE, **details):
    return timed_view([sound[:2] for sound in sounds], (voice(sounds, rate=rate), rate), **details)


def test_there_are_117_features_of_which_some_need_no_audio():
    timing, acoustic = named(timed_view(SPANS)), named(heard())
    assert len(acoustic) == 117
    assert set(timing) < set(acoustic)
    assert not any("pitch" in name or "intensity" in name for name in timing)


def test_timing():
    found = named(timed_view(SPANS))
    assert found["pause"][:5].nonzero()[0].tolist() == [3]
    assert found["pause"][3] == found["pause+1"][2] == found["pause-1"][4]
    assert found["word lengthening-1"][3] - found["word lengthening-2"][3] == pytest.approx(
        np.log(2)
    )
    assert np.expm1(found["words since a pause"]).round().tolist() == [0, 1, 2, 3, 0, 1]


@pytest.mark.parametrize("rate", [8000, 16000, 22050, 44100])
def test_pitch_and_energy_are_in_semitones_and_decibels_at_any_rate(rate):
    found = {name: column[3] for name, column in named(heard(rate=rate)).items()}
    # The speaker's mean so far is one semitone below 150 Hz.
    assert found["pitch-1"] == pytest.approx(-3, abs=0.2)
    assert found["pitch reset"] == pytest.approx(7, abs=0.2)
    assert found["pitch slope before"] == pytest.approx(-4, abs=0.2)
    assert found["pitch range after"] == pytest.approx(3, abs=0.3)
    assert found["intensity reset"] == pytest.approx(12, abs=1)
    assert found["final lengthening"] == pytest.approx(np.log(2), abs=0.1)


def test_glides():
    sounds = [(0.0, 0.3, (120, 170), 0.1), (0.6, 0.9, 150, 0.1), (1.2, 1.5, (170, 120), 0.1)]
    assert named(heard(sounds))["glide-1"].tolist() == [1, 0, -1]


def test_features_depend_on_neither_voice_nor_gain():
    other = [(start, end, hertz * 1.7, gain / 10) for start, end, hertz, gain in SOUNDS]
    first, second = named(heard()), named(heard(other))
    for name in ("pitch-1", "pitch+1", "pitch reset", "intensity-1", "intensity reset"):
        np.testing.assert_allclose(first[name], second[name], atol=0.7, err_msg=name)


def test_intensity_and_pitch_agree_with_praat():
    view = heard()
    sound, stretch = parselmouth.Sound(*view.audio), own_stretch(view)
    intensity, pitch = sound.to_intensity(), sound.to_pitch()
    for second in (0.3, 0.8, 1.6):
        frame = round(second * 100)
        assert stretch.intensity[frame] == pytest.approx(intensity.get_value(second), abs=1)
        assert stretch.pitch[frame] == pytest.approx(pitch.get_value_at_time(second), rel=0.01)


def test_syllables_are_found_within_a_word():
    sounds = [(0.0, 0.15, 120, 0.1), (0.21, 0.36, 160, 0.1), (0.42, 0.7, 120, 0.1)]
    syllables = syllables_of(timed_view([(0.0, 0.7)], (voice(sounds), RATE)))
    assert syllables.word.tolist() == [0, 0, 0]
    np.testing.assert_allclose(100 * 2 ** (syllables.pitch / 12), [120, 160, 120], rtol=0.02)


@pytest.mark.parametrize("measured", [True, False])
def test_syllables_of_the_input_give_the_features_of_those_in_the_signal(measured):
    words = []
    for start, end, hertz, gain in SOUNDS:
        decibels = 60 + 20 * np.log10(gain)
        measures = (hertz, decibels, decibels, 0.0) if measured else ()
        words.append(Word("la", start, end, [Syllable(start, end, *measures)]))
    audio = None if measured else heard().audio
    given, found = named(TurnView.of(Turn("la " * 6, words=words), audio)), named(heard())
    for name in ("pitch-1", "pitch reset", "intensity-1", "intensity+1", "syllable duration-1"):
        np.testing.assert_allclose(given[name], found[name], atol=0.7, err_msg=name)


def test_the_speaker_is_known_from_their_own_earlier_turns():
    earlier = heard([(0.2 * n, 0.2 * n + 0.2, 100, 0.1) for n in range(9)], speaker="a")
    features_of(earlier, "acoustic")

    def pitch(speaker):
        view = heard([(0.0, 0.3, 200, 0.1)], speaker=speaker)
        view.context = [replace(earlier.turn, notes=earlier.notes)]
        return named(view)["pitch-1"][0]

    assert pitch("a") == pytest.approx(12 * 0.9, abs=0.2)
    assert pitch("b") == pytest.approx(0, abs=0.01)


def test_what_is_known_as_a_word_ends_owes_nothing_to_later_words():
    words = [Word("la", s, e, [Syllable(s, e, f, 99 * a, 120 * a, 3.0)]) for s, e, f, a in SOUNDS]
    whole = features_of(TurnView.of(Turn("la " * 6, words=words)), "acoustic")
    for count in range(1, 6):
        part = features_of(TurnView.of(Turn("la " * count, words=words[:count])), "acoustic")
        np.testing.assert_equal(part.before, whole.before[:count])


def test_punctuation_does_not_leak_into_the_timing():
    plain, marked = (features_of(timed_view(SPANS, text=t), "timing") for t in ("la", "«La!»"))
    np.testing.assert_equal(plain.of_gaps("timing"), marked.of_gaps("timing"))


def test_habits_know_common_words_only():
    times = np.array([[0.0, 0.6], [1.0, 1.1], [1.1, 1.2]])
    habits = Habits.learn([(["Uh,", "so", f"rare{n}"], times) for n in range(10)])
    assert list(habits.by_word) == ["so", "uh"]
    slowness, pause_after, _ = habits.by_word["uh"]
    assert min(slowness, pause_after) > 0


SECONDS = st.none() | st.floats(-0.1, 1.3)


@pytest.mark.filterwarnings("error")
@given(st.lists(st.tuples(SECONDS, SECONDS), min_size=1, max_size=6), st.sampled_from([0, 0.1]))
def test_no_times_give_an_infinite_feature(spans, gain):
    samples = voice([(0.1, 0.4, 120, gain), (0.7, 1.0, 150, gain)], noise=0)[:RATE]
    features = features_of(timed_view(spans, (samples, RATE)), "acoustic")
    if features is not None:
        assert features.of_gaps("acoustic").shape == (len(spans), 117)
        assert not np.isinf(features.of_gaps("acoustic")).any()


def test_features_are_the_same_whichever_habits_asked_first():
    first, second = heard(), heard()
    habits = Habits(dict.fromkeys(first.words, (0.5, 1.0, -1.0)))
    plain = features_of(first, "acoustic").of_gaps("acoustic")
    learnt = features_of(second, "acoustic", habits).of_gaps("acoustic")
    assert not np.array_equal(plain, learnt, equal_nan=True)
    np.testing.assert_array_equal(features_of(second, "acoustic").of_gaps("acoustic"), plain)
    later = features_of(first, "acoustic", habits)
    np.testing.assert_array_equal(later.of_gaps("acoustic"), learnt)
