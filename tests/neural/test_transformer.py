import pytest

from da_component import Dialog, DialogActTracker, SettingsError, Turn, evaluate, train
from tests.toy import toy_dialogs

pytest.importorskip("transformers")


@pytest.fixture(scope="module")
def model(tiny_transformer):
    dialogs = toy_dialogs(40, timed=True)
    return train(
        dialogs, segmenter="transformer", classifier="transformer", options=tiny_transformer
    )


def test_learns_the_toy_corpus(model):
    assert evaluate(toy_dialogs(10, seed=5), model)["der"] < 0.05


def test_a_turn_does_not_depend_on_its_neighbours_in_a_batch(model):
    dialogs = toy_dialogs(4, seed=3)
    assert list(model.tag(dialogs)) == [next(model.tag([dialog])) for dialog in dialogs]


@pytest.mark.parametrize("text", ["[SEP] [CLS]", "\u200b", "!" * 5000, "a.b.c.d.e.f.g.h " * 400])
def test_odd_words_fit_the_encoder(model, text):
    units = DialogActTracker(model).track(text).units
    assert " ".join(unit.text for unit in units) == text.strip()


def test_with_fill_to_only_a_short_turn_is_read_after_the_earlier_words(tiny_transformer):
    options = {"transformer": tiny_transformer["transformer"] | {"fill_to": 4, "epochs": 1}}
    model = train(toy_dialogs(), segmenter="transformer", classifier="transformer", options=options)

    def boundaries(earlier, text):
        dialog = Dialog(turns=[Turn(earlier, "A"), Turn(text, "B")])
        [(_, steps)] = model.tag_steps([dialog])
        return steps[1].boundaries.tolist()

    long, short = "yes where do we meet", "yes thanks"
    assert boundaries("where do we meet", long) == boundaries("thanks", long)
    assert boundaries("where do we meet", short) != boundaries("thanks", short)
    assert boundaries("where do we meet", short) == boundaries("thanks we meet", short)


def test_a_compact_network_learns_from_a_teacher_and_its_vectors(tiny_transformer):
    student = {"distil": True, "embeddings": tiny_transformer["transformer"]["encoder"]}
    student |= {"epochs": 16, "width": 24, "learning_rate": 0.01}
    model = train(
        toy_dialogs(60),
        segmenter="neural",
        classifier="neural",
        options=tiny_transformer | {"neural": student},
    )
    assert evaluate(toy_dialogs(10, seed=5), model)["der"] < 0.05
    assert not any("transformer" in name for name in model.contents)


def test_a_folder_that_is_no_encoder_is_named(tmp_path):
    with pytest.raises(SettingsError, match="cannot be loaded"):
        train(
            toy_dialogs(),
            segmenter="transformer",
            options={"transformer": {"encoder": str(tmp_path)}},
        )
