"""The suites and their scoring are sound, whatever the shipped model does."""

from collections import Counter

import pytest

from da_component import Unit, load_model
from recipes.en_general.fresh_figures import FRESH, figure, is_right
from recipes.en_general.written_text import read_written
from tests.behaviour.cases import dialog_of, read_suite
from tests.behaviour.floors import FLOORS
from tests.behaviour.invariances import INVARIANCES
from tests.behaviour.run import LANGUAGES, run

EXPECTED = [Unit("Okay,", act=["accept", "acknowledge"]), Unit("book it.", act="request")]


@pytest.fixture(scope="module")
def acts():
    return set(load_model("en-general").labels)


@pytest.mark.parametrize(
    ("got", "right"),
    [
        ([("OKAY ,", "acknowledge"), ("book  it.", "request")], True),
        ([("Okay,", "reject"), ("book it.", "request")], False),
        ([("Okay,", None), ("book it.", "request")], False),
        ([("Okay, book", "accept"), ("it.", "request")], False),
        ([("Okay,", "accept")], False),
    ],
)
def test_a_turn_is_right_only_with_every_cut_and_act(got, right):
    assert is_right(EXPECTED, [Unit(text, act=act) for text, act in got]) is right


def test_a_figure_counts_turns():
    right, wrong = (EXPECTED[1:], EXPECTED[1:]), (EXPECTED, [])
    assert figure([[right, right, right], [wrong]]) == " 75.0% (0% to 100%) of 4 turns"


def test_a_script_gives_speakers_and_pauses():
    turns = dialog_of("Shall I? >> um ++ yes // do").turns
    assert [(t.speaker, t.text) for t in turns] == [("A", "Shall I?"), ("B", "um"), ("B", "yes do")]
    yes, do = turns[-1].words
    assert do.start - yes.end == pytest.approx(0.7)


def test_every_kind_has_a_floor_and_every_act_a_kind(acts):
    suites = [read_suite(language, 1) for language in LANGUAGES]
    assert {kind for suite in suites for kind in suite.cases} | set(INVARIANCES) == set(FLOORS)
    cases = [case for suite in suites for cases in suite.cases.values() for case in cases]
    assert {act for case in cases for unit in case.expected for act in unit.acts} == acts
    assert acts <= set(FLOORS)


def test_a_model_that_minds_case_fails_that_invariance_alone():
    class MindsCase:
        def tag(self, dialogs):
            for dialog in dialogs:
                text = dialog.turns[-1].text
                act = "request" if text.isupper() else "statement"
                dialog.turns[-1].units.append(Unit(text, 0, len(text), act))
                yield dialog

    holds = {result.kind: result.holds for result in run(MindsCase(), "de")}
    assert not holds["same in any case"] and not holds["questions"]
    assert holds["same with any spacing"] and holds["same with other names"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_fresh_text_is_labelled_and_balanced(language, acts):
    folder = FRESH if language == "en" else FRESH / language
    files = {path.stem: read_written(path) for path in folder.glob("*.txt")}
    for turn in (turn for dialogs in files.values() for d in dialogs for turn in d.turns):
        assert turn.units and all(u.text in turn.text and set(u.acts) <= acts for u in turn.units)
    moments = [dialog.turns[-1] for dialog in files["hard_moments"]]
    unfinished = Counter(len(t.text) in (t.extra or {}).get("pauses", []) for t in moments)
    interrupts = Counter(dialog.turns[-1].extra["interrupts"] for dialog in files["overlaps"])
    assert unfinished[True] == unfinished[False] and interrupts[True] == interrupts[False]
