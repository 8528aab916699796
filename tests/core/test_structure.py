import random
import subprocess
import sys

import pytest
from msgspec.structs import replace

from da_component import Dialog, DialogActTracker, Turn, Unit, evaluate, load_model, train
from da_component.records.view import TurnView
from da_component.tagging.structure.layout import lay_out
from tests.toy import toy_dialogs

STEPS = "Hello.\n1. Open Settings\n2. Click Security\n\n```\nGoodbye. Thanks!\n```"


def blocks(text):
    """Each block as the model is shown it, or its kind if it says nothing."""
    view = TurnView.of(Turn(text))
    if (layout := lay_out(view)) is None:
        return [" ".join(view.words)]
    spans = zip([0, *layout.stops], [*layout.stops, len(view.words)])
    return [layout.unspoken.get(span) or " ".join(view.words[slice(*span)]) for span in spans]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("hi\n\nwhere is it\n \nthanks", ["hi", "where is it", "thanks"]),
        ("Steps:\n1. Open it\n2. Shut it", ["Steps:", "Open it", "Shut it"]),
        ("Steps\n3) Open it\n4) Shut it", ["Steps", "Open it", "Shut it"]),
        ("1.open it\n2.shut it", ["open it", "shut it"]),
        ("a) tea\nb) milk", ["tea", "milk"]),
        ("I need\n• tea\n•milk", ["I need", "tea", "milk"]),
        ("I need\n-tea\n-milk", ["I need", "tea", "milk"]),
        ("✅ tea\n❌ milk", ["tea", "milk"]),
        ("- [x] tea\n  - green\n- milk", ["tea", "green", "milk"]),
        (
            "- tea that is\n  Chinese\n- milk\nIs that all?",
            ["tea that is Chinese", "milk", "Is that all?"],
        ),
        ("Do this: 1. Open it. 2. Shut it.", ["Do this:", "Open it.", "Shut it."]),
        ("**1. Open it.** Now.\n**2. Shut it.**", ["Open it. Now.", "Shut it."]),
        ("1. Run:\n   ```\n   a\n\n   - b\n   ```\n2. Wait", ["Run:", "code", "Wait"]),
        ("## 1. Is it on?\nLook.\n\n**Next:**\nWait.", ["heading", "Look.", "heading", "Wait."]),
        ("Done.\n\n---\n\nBye", ["Done.", "Bye"]),
        ("Thanks\n--\nAnna", ["Thanks", "Anna"]),
        ("> it is\n> late\nnot true", ["it is late", "not true"]),
        ("it says ```a = 1\nb = 2``` why?", ["it says", "code", "why?"]),
        ("Try:\n```py\nprint('hi')", ["Try:", "code"]),
        ("Try:\n~~~\nHi.\n\n- a\n~~~\nOK?", ["Try:", "code", "OK?"]),
        ("Try:\n`ls -l`\nOK?", ["Try:", "code", "OK?"]),
        ("Try:\n\n    x = f(1)\n\nOK?", ["Try:", "code", "OK?"]),
        ("Fees:\n| a | b |\n|---|---|\n| 1 | 2 |\nOK?", ["Fees:", "table", "OK?"]),
        ("a | b\n--|--\n1 | 2", ["table"]),
        ('{"say": "Goodbye. }"}', ["JSON"]),
        ('I got: [{"a": 1}, {"b": [2]}]', ["I got:", "JSON"]),
        ('I got\n{\n  "a": [1,\n\n  2]\n}\nWhy?', ["I got", "JSON", "Why?"]),
        ('{"cut": "sho\n\nWhy?', ["JSON", "Why?"]),
        ("- yes", ["yes"]),
        ("## Fees", ["heading"]),
        ("1. Open it.", ["Open it."]),
        ("**Yes**, it is *very* late", ["Yes, it is very late"]),
        ("**Never share your PIN.**\nOK?", ["Never share your PIN. OK?"]),
    ],
)
def test_structure_is_found(text, wanted, line_break):
    assert blocks(text.replace("\n", line_break)) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "I ordered it on\nMonday and it has\nnot come",
        "1999. That was the year",
        "I was born in\n1999. That was the year",
        "The number was\n12. That is all",
        "2. Can we sit outside?",
        "it cost a lot\n- more than I thought",
        "hello\n    are you there",
        "    where is my order",
        "# of items is wrong\nplease fix it",
        "#1 priority\n#urgent",
        "I want 1) a refund and 2) an apology",
        "-5 degrees\n-3 at noon",
        "e.g. this\ni.e. that",
        "A. Smith called\nabout it",
        "[laughter] card ****1234 or my_user_name 2 * 3 * 4",
        "this | that\nhere | there",
        "hello {name}",
        "*tomorrow",
        "---",
        "hello\n",
    ],
)
def test_plain_text_is_left_as_it_is(text):
    assert blocks(text) == [" ".join(text.split())]


@pytest.fixture(scope="module")
def tracker():
    return DialogActTracker()


@pytest.mark.parametrize("decoding", ["threshold", "joint"])
def test_items_keep_their_markers_and_code_is_other(decoding):
    turn = DialogActTracker(decoding=decoding, rescore=True).track(STEPS)
    texts = ["Hello.", "1. Open Settings", "2. Click Security", "```\nGoodbye. Thanks!\n```"]
    assert [unit.text for unit in turn.units] == texts
    assert (turn.units[-1].act, turn.units[-1].confidence) == ("other", 1)


def test_json_within_a_sentence_is_part_of_it(tracker):
    inner = '{"error": "Sorry. Is it you? No. Goodbye."}'
    units = tracker.track(f"It returns {inner} every time.").units
    assert any(inner in unit.text and unit.act != "other" for unit in units)


def test_a_known_act_and_given_units_stand(tracker):
    assert [unit.text for unit in tracker.track(STEPS, act="request").units] == [STEPS]
    given = ["Hello.\n1.", "Open Settings", "2.", "Click Security\n\n```\nGoodbye.", "Thanks!\n```"]
    dialog = Dialog(turns=[Turn(STEPS, units=[Unit(text, act="request") for text in given])])
    (tagged,) = tracker.model.tag([dialog], keep_units=True)
    assert [unit.text for unit in tagged.turns[0].units] == given
    assert sum(evaluate([dialog], tracker.model)["boundaries"].values()) == len(STEPS.split()) - 1


def test_a_turn_in_progress_has_its_items(tracker):
    turn = tracker.peek("1. Open Settings.\n2. Click on the")
    assert [unit.text for unit in turn.units] == ["1. Open Settings.", "2. Click on the"]
    assert turn.complete < 0.5


def test_an_item_has_the_times_of_its_marker(tracker):
    text = "- tea\n- milk"
    words = [{"text": word, "start": n, "end": n + 1} for n, word in enumerate(text.split())]
    units = tracker.track(text, words=words).units
    assert [(unit.start, unit.end) for unit in units] == [(0, 2), (2, 4)]


def test_units_cover_any_markup_once_and_in_order(tracker):
    pieces = [*'\n\n\n\r   -*>#|`{}[]":•_', "```", "~~~", "1.", "2)", "**", "---", "===", '{"a":']
    pieces += ["Yes.", "go", "好", "## ", "- ", "✅ ", "\u2028", "\x00", "\x0c"]
    draw = random.Random(0)
    for _ in range(1500):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 14)))
        units = tracker.track(text).units
        assert "".join("".join(unit.text for unit in units).split()) == "".join(text.split())
        assert all(unit.text == text[unit.start_char : unit.end_char] for unit in units)


@pytest.mark.parametrize("piece", ["[", '{"a":', "> ", "- ", "*", "`a", "|", "1. "])
def test_deep_nesting_is_no_error(piece):
    assert blocks(f"x\n\n{piece * 5000}y\n\nz")[::2] == ["x", "z"]


def test_a_plain_turn_does_not_import_the_parser():
    code = (
        "import sys, da_component; da_component.DialogActTracker().track('Hi (again). Is it on?');"
        "assert 'markdown_it' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_stored_model_keeps_its_cuts_unless_it_is_asked():
    text = "where is\n\nmy order"
    assert len(DialogActTracker("en-damsl").track(text).units) == 1
    assert len(DialogActTracker(load_model("en-damsl", structure=True)).track(text).units) == 2


def test_a_new_model_follows_structure_and_keeps_to_its_own_acts(toy_model_folder):
    model = load_model(toy_model_folder)
    units = DialogActTracker(model).track(STEPS).units
    assert units[-1].text.startswith("```")
    assert units[-1].act in set(model.labels) - {"other"}


@pytest.mark.parametrize(
    "units", [["Please\n\ncancel it."], ["1.", "Cancel it.\n2.", "Refund it."], ["```a.", "b.```"]]
)
def test_a_corpus_that_contradicts_the_structure_turns_it_off(units):
    turn = Turn(" ".join(units), units=[Unit(text, act="request") for text in units])
    assert not train([*toy_dialogs(12), Dialog(turns=[turn])]).manifest.settings.structure


def test_a_model_of_whole_turns_keeps_them_whole():
    dialogs = toy_dialogs(12)
    whole = [
        replace(d, turns=[Turn(turn.text, known_act=turn.units[0].act) for turn in d.turns])
        for d in dialogs
    ]
    assert len(DialogActTracker(train(dialogs, segmenter="none")).track(STEPS).units) == 1
    assert not train(whole, classifier="polygram").manifest.settings.structure
