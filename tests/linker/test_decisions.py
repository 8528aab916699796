"""The linker's decisions, with networks whose outputs are set by the test."""

from math import log

import pytest

from da_builtins.linker import candidates
from da_builtins.linker.annotator import Linker
from da_builtins.linker.fitting import fit_terms
from da_builtins.linker.lessons import replay
from da_builtins.linker.lexical import ADDS_NOTHING, NEW, REPLACES, answer_terms
from da_component import Dialog, Link, Turn, Unit, dialog_state
from da_component.plugin import PartFiles, TurnView
from tests.linker.desk import PLACE, WHEN, WHERE

ACTS = {WHERE: "ASK_PLACE", WHEN: "ASK_TIME", PLACE: "PLACE"}


@pytest.fixture
def linker(desk):
    return Linker(PartFiles(desk.contents).folder("annotator_linker"))


def marked(linker, *turns):
    views = []
    for index, texts in enumerate(turns):
        units = [Unit(text, act=ACTS[text]) for text in texts]
        turn = Turn(" ".join(texts), "ab"[index % 2], units=units, index=index)
        views.append(TurnView(turn, [], (), ()))
    return Dialog(turns=replay(linker, views))


@pytest.mark.parametrize(
    ("probability", "links"),
    [(0.5, [True, False]), (0.12, [False, True]), (0.04, [False] * 12)],
)
def test_doubtful_replies_add_up_and_faint_ones_never_do(linker, probability, links):
    logits = iter([log(probability / (1 - probability))] * (1 if links[0] else len(links)))
    linker.pairs.logits = lambda row: [next(logits, -9.0), 0.0, 0.0, 0.0]
    reply = marked(linker, [WHERE], [PLACE] * len(links)).turns[1]
    assert [unit.replies_to == Link(0, 0) for unit in reply.units] == links


@pytest.mark.parametrize(
    ("relation", "left"), [(NEW, [WHERE, WHEN]), (REPLACES, [WHEN]), (ADDS_NOTHING, [WHERE])]
)
def test_one_unit_stands_for_a_question_that_is_put_twice(linker, relation, left):
    linker.restates = lambda view, place, earlier: relation
    dialog = marked(linker, [WHERE, WHEN])
    assert [item.text for item in dialog_state(dialog).open] == left
    remembered = candidates.read(dialog.turns[0].notes[candidates.NOTE], 0)
    assert [candidate.text for candidate in remembered] == [text.lower() for text in left]


def test_to_repeat_one_of_two_questions_keeps_the_other_within_reach(linker):
    linker.restates = lambda view, place, earlier: REPLACES if view.turn.index else NEW
    dialog = marked(linker, [WHERE, WHEN], [], [WHERE])
    remembered = candidates.read(dialog.turns[-1].notes[candidates.NOTE], 2)
    assert [(c.turn, c.unit) for c in remembered] == [(0, 1), (2, 0)]
    assert [(i.turn, i.unit) for i in dialog_state(dialog).open] == [(0, 1), (2, 0)]


def test_the_same_answer_may_mean_yes_or_no():
    pairs = [("are you busy?", 0), ("are you free?", 1)]
    weights = fit_terms(
        [(answer_terms(q, "I work then."), n) for q, n in pairs * 20], (512, 2), 0.1
    )
    for question, wanted in pairs:
        assert weights.probabilities(answer_terms(question, "I work then."))[wanted] > 0.8
