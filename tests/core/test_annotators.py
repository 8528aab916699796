import pytest
from msgspec.structs import replace

from da_component import Dialog, DialogActTracker, Plugin, Turn, Unit, hookimpl, load_model, train
from da_component.contracts.registry import installed
from da_component.testing import ConformanceError, check_plugin, toy_dialogs


class Questions:
    """Counts the conversation's questions in its notes, and writes the count on each unit."""

    context_turns = 1

    def __init__(self, files):
        self.acts = files.read_json("acts.json", list[str])

    @classmethod
    def train(cls, job):
        units = [unit for view in job.train for unit in view.turn.units]
        job.files.write_json("acts.json", [a for u in units if "?" in u.text for a in u.acts])

    def annotate(self, turns):
        return [self._annotated(view) for view in turns]

    def _annotated(self, view):
        assert len(view.spans) == len(view.turn.units)
        assert not any(turn.reference_units for turn in (*view.context, view.turn))
        asked = view.context[-1].notes.get("asked", 0) if view.context else 0
        view.notes["asked"] = asked = asked + sum(u.act in self.acts for u in view.turn.units)
        return replace(
            view.turn, units=[replace(unit, extra={"asked": asked}) for unit in view.turn.units]
        )


class Doubter(Questions):
    def _annotated(self, view):
        units = [replace(u, act=None) if u.extra["asked"] > 1 else u for u in view.turn.units]
        return replace(view.turn, units=units)


class Cutter(Questions):
    def _annotated(self, view):
        return replace(view.turn, units=view.turn.units[:1])


class Hooks:
    @hookimpl
    def register_annotators(self):
        return [Plugin(each.__name__.lower(), each) for each in (Questions, Doubter, Cutter)]


@pytest.fixture(scope="module", autouse=True)
def annotators():
    installed().add(Hooks(), __name__)
    yield
    installed.cache_clear()


def test_annotators_are_stored_and_run_in_order_on_every_turn(tmp_path):
    train(toy_dialogs(8), output=tmp_path / "model", annotators=["questions", "doubter"])
    model = load_model(tmp_path / "model")
    turns = [
        Turn("Is the room ready?"),
        Turn(""),
        Turn("Yes.", units=[Unit("Yes.", act="wh_question")]),
        Turn("And you?", known_act="wh_question"),
    ]
    batch = next(model.tag([Dialog(turns=turns)])).turns
    assert [turn.notes["asked"] for turn in batch] == [1, 1, 1, 2]
    assert [turn.main_act for turn in batch] == ["yes_no_question", None, "accept", None]
    tracker = DialogActTracker(model)
    live = [tracker.track(turn.text, "a", act=turn.known_act) for turn in turns]
    assert [turn.units for turn in live] == [turn.units for turn in batch]
    assert tracker.history("a") == live


def test_the_conformance_check_takes_annotators():
    check_plugin("annotator", "questions", dialogs=toy_dialogs(16))
    with pytest.raises(ConformanceError, match="same text and cuts"):
        check_plugin("annotator", "cutter", dialogs=toy_dialogs(16))
