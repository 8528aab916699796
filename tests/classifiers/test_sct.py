import json
import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.classifiers.sct.growing import grow_tree
from da_builtins.classifiers.sct.patterns import GAP, Keywords, matches, refine
from da_builtins.classifiers.sct.questions import Texts, answers, refined
from da_component import Dialog, DialogActTracker, Turn, Unit, evaluate, train
from da_component.records.bare import bare_dialog
from tests.toy import toy_dialogs

units = st.text("abc", min_size=1, max_size=8)
patterns = st.text("ab" + GAP, min_size=1, max_size=6).filter(lambda p: GAP * 2 not in p)


@pytest.fixture(scope="module")
def model():
    return train(toy_dialogs(), classifier="sct")


@given(patterns, st.lists(units, min_size=20, max_size=20))
def test_a_pattern_matches_as_its_regular_expression(pattern, texts):
    for text in texts:
        assert matches(pattern, text) == bool(re.fullmatch(pattern.replace(GAP, ".+"), text))


@given(patterns.filter(lambda pattern: GAP in pattern), st.randoms(use_true_random=False))
def test_questions_are_every_refinement_of_every_gap(pattern, draw):
    def filled():
        return "".join(
            "".join(draw.choices("abc", k=draw.randint(1, 4))) if c == GAP else c for c in pattern
        )

    texts = [filled() for _ in range(4)]
    asked = answers(pattern, Texts(texts), np.arange(4))
    gaps = [place for place, element in enumerate(pattern) if element == GAP]
    every = {refine(pattern, gap, form, w) for gap in gaps for form in range(4) for w in "abc"}
    assert {(refined(pattern, int(q)), int(u)) for q, u in zip(*asked)} == {
        (question, n)
        for question in every
        for n, text in enumerate(texts)
        if matches(question, text)
    }


def test_a_gap_becomes_one_of_four_forms():
    keywords = Keywords(["w"])
    shown = [keywords.show(refine(GAP, 0, form, keywords.encode(["w"]))) for form in range(4)]
    assert shown == ["< w >", "< w + >", "< + w >", "< + w + >"]


def test_learns_the_order_of_distant_keywords():
    draw = random.Random(0)

    def example(label):
        first, second = ("xy", "yx")[label]
        a, b, c = ("".join(draw.choices("abcdef", k=draw.randint(1, 5))) for _ in range(3))
        return a + first + b + second + c

    tree = grow_tree({(example(n % 2), n % 2, n // 2 % 2): 1 for n in range(2000)}, ["xy", "yx"])
    right = [tree.answers[tree.leaf(example(n % 2))] == ("xy", "yx")[n % 2] for n in range(200)]
    assert sum(right) > 180


def test_prunes_what_the_other_half_contradicts():
    examples = {("a", 0, 0): 9, ("b", 1, 0): 9, ("a", 1, 1): 9, ("b", 0, 1): 9}
    assert grow_tree(examples, ["one", "two"]).patterns == [GAP]


def test_grows_on_the_second_half_too():
    # The first half is pure, so nothing grows on it.
    tree = grow_tree({("b", 1, 0): 9, ("a", 0, 1): 20, ("b", 1, 1): 1}, ["A", "B"])
    assert [tree.answers[tree.leaf(unit)] for unit in "ab"] == ["A", "B"]


@pytest.mark.parametrize("style", [lambda dialog: dialog, bare_dialog], ids=["marked", "bare"])
def test_learns_acts_and_dimensions_in_both_styles(model, style):
    scores = evaluate(map(style, toy_dialogs(10, seed=1)), model)
    assert scores["accuracy"] > 0.95
    assert scores["dimensions"]["all_right"]["accuracy"] > 0.95


def test_the_path_shows_the_printed_rules(model):
    turn = DialogActTracker(model).track("Where is my giraffe?")
    (reason,) = model.explain(turn)
    details, rules = (
        json.loads(json.dumps(reason.details)),
        "\n".join(model.describe()["classifier"]),
    )
    assert details["act"] == turn.act == "wh_question"
    assert any(step["matched"] for step in details["path"])
    for step in details["path"]:
        tokens = step["pattern"][2:-2].split()
        expression = " ".join(".+" if token == "+" else re.escape(token) for token in tokens)
        assert bool(re.fullmatch(expression, "where is my giraffe ?")) == step["matched"]
        assert f"if {step['pattern']}:" in rules


def test_a_tree_for_each_dialog_state():
    exchanges = [("coming along", "ask", "accept"), ("it rained", "tell", "follow")]
    dialogs = [
        Dialog(
            turns=[Turn(t, units=[Unit(t, act=a)]) for t, a in ((text, first), ("yeah", second))]
        )
        for text, first, second in exchanges * 25
    ]
    model = train(dialogs, dialogs, classifier="sct", options={"sct": {"dialog_states": True}})
    tagged = [dialog.turns for dialog in model.tag(dialogs[:2])]
    reasons = [model.explain(turns[1], turns[:1])[0].details for turns in tagged]
    assert [reason["act"] for reason in reasons] == ["accept", "follow"]
    assert "after a turn that ends in tell" in [reason["state"] for reason in reasons]
