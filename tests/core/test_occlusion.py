import json

import numpy as np
import pytest

from da_component import DialogActTracker, Turn
from da_component.plugin import TurnView, UnitScores
from da_component.tagging.occlusion import explain_by_occlusion


class Keywords:
    """Says "request" for "please", and more surely after a question. It counts what it reads."""

    labels = ("statement", "request")
    words_read = 0

    def classify(self, turns):
        self.words_read += sum(len(view.words) for view in turns)
        return [UnitScores(np.array([self.row(v, span) for span in v.spans])) for v in turns]

    def row(self, view, span):
        said = view.turn.text[view.starts[span[0]] : view.ends[span[1] - 1]]
        odds = (4 if "please" in said else 0.1) * 2 ** sum("?" in t.text for t in view.context)
        return [1 / (1 + odds), odds / (1 + odds)]


def view_of(text, spans, context=()):
    view = TurnView.of(Turn(text))
    view.spans, view.context = spans, list(map(Turn, context))
    return view


def test_the_word_and_the_turn_that_decide_are_named():
    view = view_of("Hi. Some tea please.", [(0, 1), (1, 4)], ["What now?", "Um."])
    greeting, request = explain_by_occlusion(Keywords(), view)
    assert request.lines == [
        "request at 0.89, which would be (with the change in log odds):",
        '  0.17 without "please" (-3.7), so that statement wins',
        '  0.80 without the turn 2 back, "What now?" (-0.7)',
    ]
    strongest = request.details["removals"][0]
    assert (strongest["start_char"], strongest["end_char"]) == (13, 19)
    assert greeting.details["act"] == "statement"


@pytest.mark.parametrize("unit_words", [1, 10, 3000])
def test_a_long_turn_is_read_a_bounded_number_of_times(unit_words):
    spans = [(first, first + unit_words) for first in range(0, 3000, unit_words)]
    classifier = Keywords()
    reasons = explain_by_occlusion(classifier, view_of("so " * 2999 + "please", spans, "abcd"))
    assert reasons[-1].details["act"] == "request"
    assert classifier.words_read < 3000 * (12 + 80 / unit_words)


def test_the_default_model_explains_words_context_and_structure():
    tracker = DialogActTracker()
    tracker.track("Shall I send you the link?", "c", "bot")
    (reason,) = tracker.explain(tracker.track("okay", "c", "user"), "c")
    assert reason.details["act"] == "accept"
    assert "Shall I send you the link?" in str(reason)
    turn = tracker.track('I am so sorry about that.\n{"a": 1}')
    apology, data = tracker.explain(turn)
    assert 'without "sorry"' in str(apology)
    assert apology.details["probability"] == pytest.approx(turn.units[0].confidence, abs=1e-5)
    assert str(data) == "other, because it is JSON."
    assert json.loads(json.dumps(apology.details)) == apology.details
