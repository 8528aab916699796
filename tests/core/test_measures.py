import pytest
from msgspec.structs import replace

from da_component import Dialog, InputError, Turn, Unit, evaluate
from da_component.evaluation.measures import ActCounts, SegmentCounts
from da_component.records.reference import place_units
from da_component.records.view import TurnView
from tests.toy import toy_dialogs


def segment_measures(reference, tagged):
    view = TurnView.of(Turn(" ".join(text for text, _ in reference)))
    placed = [
        place_units(view, [Unit(t, act=a) for t, a in each])[1] for each in (reference, tagged)
    ]
    counts = SegmentCounts()
    counts.add(*placed, len(view.words))
    return counts.measures()


def act_counts(*rows):
    counts = ActCounts()
    for wanted, got, confidence in rows:
        counts.add(Unit("", act=wanted), Unit("", act=got, confidence=confidence))
    return counts


def test_boundaries_and_units_of_a_worked_case():
    measures = segment_measures(
        [("a b", "x"), ("c", "y"), ("d e f", "z")], [("a b", "y"), ("c d e f", "z")]
    )
    assert measures["dser"] == pytest.approx(2 / 3)
    assert measures["der"] == 1
    assert measures["boundary_accuracy"] == pytest.approx(4 / 5)
    assert measures["never_split_baseline"] == pytest.approx(3 / 5)
    assert measures["boundary_f1"] == pytest.approx(2 / 3)
    assert measures["units_per_turn"] == 3
    third = pytest.approx(1 / 3)
    assert measures["aligned"] == {"acc": 2 / 3, "corr": 2 / 3, "sub": 0, "del": third, "ins": 0}


def test_end_to_end_a_unit_gets_the_act_of_most_of_its_letters():
    measures = segment_measures(
        [("a ... b cdef", "x"), ("gh i jk lmn", "x"), ("o", ["z", "y"]), ("p", "z"), ("q", None)],
        [("a ... b", "y"), ("cdef gh", "x"), ("i", "y"), ("jk", "x"), ("lmn o p q", "y")],
    )
    # The second unit is a tie of four letters each, which the earlier act wins.
    assert measures["end_to_end_accuracy"] == 3 / 4
    assert measures["end_to_end_mean_recall"] == pytest.approx(2 / 3)


def test_end_to_end_a_rejected_unit_is_wrong():
    measures = segment_measures([("a bc", "x")], [("a", "x"), ("bc", None)])
    assert measures["end_to_end_accuracy"] == 0


def test_an_insertion_lowers_accuracy_but_not_correctness():
    aligned = segment_measures([("a b", ["w", "x"])], [("a", "y"), ("b", "x")])["aligned"]
    assert aligned == {"acc": 0, "corr": 1, "sub": 0, "del": 0, "ins": 1}


def test_a_measure_with_nothing_to_count_is_none():
    assert segment_measures([("a", None)], [("a", "x")])["boundary_f1"] is None
    assert ActCounts().measures()["accuracy"] is None


def test_any_listed_act_counts_and_else_the_first():
    counts = act_counts((["a", "b"], "b", 1), (["a", "b"], "c", 1), ("b", "b", 1), (None, "a", 1))
    assert counts.confusions == {("b", "b"): 2, ("a", "c"): 1}
    measures = counts.measures()
    assert measures["accuracy"] == pytest.approx(2 / 3)
    assert measures["macro_f1"] == measures["mean_recall"] == 0.5
    assert counts.with_several_acts == 2
    assert measures["majority_baseline"] == 1


def test_calibration_error_of_a_worked_case():
    counts = act_counts(("a", "a", 0.95), ("a", "b", 0.95), ("a", "a", 0.55), ("a", "a", 0.55))
    assert counts.measures()["calibration_error"] == pytest.approx(0.45)


def test_a_turns_known_act_is_hidden_from_the_model(toy_model_folder):
    wrongly_labelled = Dialog(turns=[Turn("Where is my order?", known_act="goodbye")])
    assert evaluate([wrongly_labelled], toy_model_folder)["accuracy"] == 0


def test_the_interval_over_dialogs_holds_the_figure(toy_model_folder):
    dialogs = toy_dialogs(12, seed=4)
    dialogs[0] = replace(dialogs[0], turns=[Turn("Hello.", known_act="reject")] * 20)
    result = evaluate(dialogs, toy_model_folder, thresholds=[1.0])
    for key in ("accuracy", "mean_recall", "end_to_end_accuracy", "end_to_end_mean_recall"):
        low, high = result["intervals"][key]
        assert low < result[key] < high
    assert result["sweep"][0]["dser"] == result["never_split_dser"]


def test_a_corpus_without_labels_is_refused(toy_model_folder):
    with pytest.raises(InputError, match="nothing to measure"):
        evaluate([Dialog(turns=[Turn("hello")])], toy_model_folder)
