import numpy as np
import pytest
from msgspec.structs import replace

from da_component import (
    Dialog,
    DialogActTracker,
    InputError,
    SettingsError,
    Turn,
    Unit,
    Word,
    evaluate,
    load_model,
    train,
)
from da_component.plugin import TurnView
from tests.toy import toy_dialogs
from tests.voice import RATE, timed_view, voice

soundfile = pytest.importorskip("soundfile")
pytest.importorskip("parselmouth")
pytest.importorskip("sklearn")


def hummed(count, seed, folder=None):
    """Dialogs of one syllable, so only prosody tells the units and their acts.

    With a folder, there is audio and no pause: a unit ends low, or high if it is a question.
    """
    rng, dialogs = np.random.default_rng(seed), []
    for number in range(count):
        turns, sounds, clock = [], [], 0.0
        for speaker, hertz in (("a", 110), ("b", 200)) * 2:
            units, words = [], []
            for length in rng.integers(2, 7, 3):
                act = str(rng.choice(["statement", "question"]))
                units.append(Unit(" ".join(["la"] * length), act=act))
                for pitch in [1] * (length - 1) + [1.4 if act == "question" else 0.75]:
                    words.append(Word("la", clock, clock + rng.uniform(0.15, 0.2)))
                    sounds.append((clock, clock := words[-1].end, hertz * pitch, 0.1))
                clock += 0 if folder else rng.uniform(0.3, 0.8)
            turns.append(Turn(" ".join(["la"] * len(words)), speaker, words=words, units=units))
            clock += 2
        audio = folder and str(folder / f"{seed}-{number}.wav")
        if audio:
            soundfile.write(audio, voice(sounds, rate=8000), 8000)
        dialogs.append(Dialog(id=number, audio=audio, turns=turns))
    return dialogs


@pytest.fixture(scope="module")
def timed_model():
    return train(hummed(30, 0), segmenter="fused", classifier="prosodic")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recorded")
    model = train(
        hummed(20, 0, folder), hummed(6, 1, folder), segmenter="fused", classifier="prosodic"
    )
    return model, hummed(4, 2, folder)


def test_fused_finds_what_the_words_cannot(timed_model):
    test = hummed(5, 1)
    assert evaluate(test, timed_model)["boundary_f1"] > 0.95
    assert evaluate(test, train(hummed(30, 0), segmenter="lm"))["boundary_f1"] < 0.6


def test_prosody_alone_gives_true_probabilities():
    # Only half of these boundaries have their pause, and no other gap can be told from the rest.
    def blurred(dialog):
        return replace(
            dialog, turns=[evenly(t) if n % 2 else t for n, t in enumerate(dialog.turns)]
        )

    def evenly(turn):
        return replace(turn, words=[Word("la", n / 5, (n + 1) / 5) for n in range(len(turn.words))])

    model = train(map(blurred, hummed(30, 0)), segmenter="prosody")
    turns = [turn for dialog in map(blurred, hummed(20, 1)) for turn in dialog.turns]
    found = model.pipeline.segmenter.segment([TurnView.of(turn) for turn in turns])
    assert sum(p[:-1].sum() for p in found) == pytest.approx(2 * len(turns), rel=0.2)
    assert {p[-1] for p in found} == {1}


def test_a_gap_without_times_is_left_to_the_text(timed_model):
    spans = [(0.0, 0.2), (0.7, 0.9), (None, None), (1.1, 1.3), (1.3, 1.5)]
    segment = timed_model.pipeline.segmenter.segment
    timed, text = segment([timed_view(spans), TurnView.of(Turn("la la la la la"))])
    assert timed[1:3].tolist() == text[1:3].tolist()
    assert timed[0] > text[0]
    assert timed[3] < text[3]


@pytest.mark.parametrize("timed", [True, False])
def test_complete_grows_with_the_silence(timed_model, timed):
    words = timed_view([(0.0, 0.18), (0.18, 0.35), (0.35, 0.52)]).timed if timed else None
    peek = DialogActTracker(timed_model).peek
    assert peek("la la la", words=words, silence=0).complete < 0.5
    assert peek("la la la", words=words, silence=0.4).complete > 0.8


def test_both_tiers_train_on_recordings_and_the_turn_picks_one(recorded):
    model, test = recorded
    heard = evaluate(test, model)
    deaf = evaluate([replace(dialog, audio=None) for dialog in test], model)
    assert heard["boundary_f1"] > 0.9 > 0.6 > deaf["boundary_f1"]
    assert heard["accuracy"] > 0.9 > 0.75 > deaf["accuracy"]


def test_prosody_that_does_not_help_the_acts_is_dropped(timed_model):
    assert "not used" in timed_model.describe()["classifier"][0]
    assert not any(
        name.startswith("classifier/") and name.endswith(".onnx") for name in timed_model.contents
    )


def test_live_with_the_audio_so_far_agrees_with_a_batch(recorded, tmp_path):
    model, [dialog, *_] = recorded
    [batch] = model.tag([dialog])
    samples, rate = soundfile.read(dialog.audio, dtype="int16")
    for turn, wanted in zip(dialog.turns, batch.turns):
        # A new tracker each turn: the speaker's statistics must come from the store.
        with DialogActTracker(model, f"sqlite:///{tmp_path}/history.db") as tracker:
            so_far = samples[: round(turn.words[-1].end * rate)], rate
            live = tracker.track(turn.text, "c", turn.speaker, words=turn.words, audio=so_far)
        assert (live.units, live.notes) == (wanted.units, wanted.notes)


def test_a_corpus_without_times(caplog):
    with pytest.raises(InputError, match="word times"):
        train(toy_dialogs(), segmenter="prosody")
    assert evaluate(toy_dialogs(5, 1), train(toy_dialogs(), segmenter="fused"))["boundary_f1"] > 0.9
    assert "text alone" in caplog.text


def test_fused_needs_a_text_segmenter():
    with pytest.raises(SettingsError, match="reads no words"):
        train(toy_dialogs(), segmenter="fused", options={"fused": {"text": "fused"}})


class Undecided:
    context_turns = 0

    def __init__(self, reads_times):
        self.reads_times = reads_times

    def segment(self, turns):
        assert not any(turn.context for turn in turns)
        return [np.full(len(turn.words), 0.1) for turn in turns]


def sentence_and_more(audio):
    """The fourth word falls, fades and is drawn out, and after a pause the voice starts afresh."""
    pitches = [150, 145, 135, (125, 95), 180, 170, 160]
    edges = [(0, 0.2), (0.2, 0.4), (0.4, 0.6), (0.6, 1.0), (1.6, 1.8), (1.8, 2.0), (2.0, 2.2)]
    sounds = [
        (*span, hertz, 0.03 if n == 3 else 0.1)
        for n, (span, hertz) in enumerate(zip(edges, pitches))
    ]
    view = timed_view(edges, (voice(sounds), RATE) if audio else None)
    view.context = [Turn("earlier")]
    return view


@pytest.mark.parametrize("audio", [True, False])
def test_the_shipped_model_fuses_with_any_segmenter(audio):
    fusion = load_model("acoustic").pipeline.segmenter.fuse(Undecided(reads_times=False))
    [boundaries] = fusion.segment([sentence_and_more(audio)])
    assert boundaries[:-1].argmax() == 3
    assert boundaries[3] > 0.1 > boundaries[1]


def test_times_that_a_segmenter_has_read_do_not_count_twice():
    fusion = load_model("acoustic").pipeline.segmenter.fuse(Undecided(reads_times=True))
    timed, heard = fusion.segment([sentence_and_more(False), sentence_and_more(True)])
    assert timed.tolist() == [0.1] * 7
    assert heard[3] > 0.1


def test_fuse_with_is_a_setting(toy_model_folder):
    turn = sentence_and_more(True)

    def complete(**settings):
        tracker = DialogActTracker(toy_model_folder, **settings)
        return tracker.peek(turn.turn.text, words=turn.timed, audio=turn.audio, silence=2).complete

    assert complete(fuse_with="acoustic") > complete()
