"""The prompt, the cues, and words that are written without spaces."""

from random import Random

import numpy as np
import pytest

from da_builtins.neural.prompt import find_prompt
from da_builtins.neural.windows import Window
from da_component import Dialog, DialogActTracker, Turn, Unit, evaluate, train
from tests.toy import toy_dialogs

pytest.importorskip("torch")

QUICK = {"epochs": 8, "width": 24, "learning_rate": 0.01}
NETWORK = {"segmenter": "neural", "classifier": "neural", "rescore": False}


def said(speaker, text, act, **cues):
    return Turn(text, speaker, units=[Unit(text, act=act, extra={"cues": cues})])


def test_a_filler_does_not_hide_the_prompt():
    question, filler = said("bot", "Book it?", "offer"), said("user", "um", "hold")
    answer, now = said("user", "yes", "accept"), Turn("okay", "user")
    assert find_prompt([question, filler], now, {"hold"}) == (question.units[0], False)
    assert find_prompt([question, answer, filler], now, {"hold"}) == (question.units[0], True)
    assert find_prompt([answer], now, {"hold"}) == (None, False)


@pytest.fixture(scope="module")
def prompted():
    """Only a word in the middle of the question tells what "four" is."""
    dialogs = []
    for topic in Random(0).choices(["count", "code"], k=300):
        reply = said("B", "four", topic, complete=topic == "count")
        question = said("A", f"tell the {topic} to me", "request")
        dialogs.append(Dialog(turns=[question, said("B", "um", "hold"), reply]))
    return train(dialogs, **NETWORK, options={"neural": QUICK | {"prompt_words": 6}})


@pytest.mark.parametrize("topic", ["count", "code"])
def test_acts_and_cues_follow_the_words_of_the_prompt(prompted, topic):
    tracker = DialogActTracker(prompted)
    tracker.track(f"tell the {topic} to me", "c", "A")
    tracker.track("um", "c", "B")
    assert (tracker.peek("four", "c", "B").complete > 0.5) == (topic == "count")
    assert tracker.track("four", "c", "B").act == topic


def test_a_narrowed_network_starts_near_the_wide_one(tmp_path):
    dialogs = toy_dialogs(40)
    train(dialogs, output=tmp_path, **NETWORK, options={"neural": QUICK | {"width": 32}})
    frozen = {"start_from": str(tmp_path), "narrow_to": 28, "epochs": 1, "learning_rate": 1e-9}
    narrow = train(dialogs, **NETWORK, options={"neural": frozen})
    encoder = "common/neural/encoder.onnx"
    assert len(narrow.contents[encoder]) < (tmp_path / encoder).stat().st_size
    assert evaluate(toy_dialogs(10, seed=5), narrow)["der"] < 0.1


def test_characters_of_one_piece_can_end_a_unit_only_at_the_last():
    from tokenizers import Tokenizer, models, processors

    from da_builtins.neural.pieces import Pieces

    vocabulary = ["<s>", "</s>", "a", ".", "谢谢", "谢", "好"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in vocabulary], 3))
    tokenizer.post_processor = processors.BertProcessing(("</s>", 1), ("<s>", 0))
    inputs = Pieces(tokenizer.to_str()).inputs(Window(["好", "谢", "谢"], None))
    np.testing.assert_equal(inputs["pieces"], [0, 6, 4, 1])
    np.testing.assert_equal([inputs["firsts"], inputs["lasts"]], [[1, 2, 2], [1, 0, 2]])
