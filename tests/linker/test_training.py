"""A linker that a user trains on their own links and tagset."""

import pytest
from msgspec.structs import replace

from da_component import DialogActTracker, InputError, Link, load_model, train
from da_component.testing import check_plugin, toy_dialogs
from tests.command_line import write_jsonl
from tests.linker.desk import CANCEL, OPTIONS, PLACE, PROMISE, WHERE, desk_dialogs, talk


def marks(dialog):
    units = (unit for turn in dialog.turns for unit in turn.units)
    return [(u.text, u.replies_to, u.answer, u.awaits, u.promise, u.repair) for u in units]


def with_units(dialogs, change):
    return [
        replace(d, turns=[replace(t, units=list(map(change, t.units))) for t in d.turns])
        for d in dialogs
    ]


def test_it_learns_every_mark(desk):
    unseen = desk_dialogs(20, seed=1)
    pairs = [p for d, t in zip(unseen, desk.tag(unseen)) for p in zip(marks(d), marks(t))]
    assert sum(wanted == ours for wanted, ours in pairs) > 0.97 * len(pairs)
    assert desk.marks == {"replies_to", "answer", "awaits", "promise", "repair"}


def test_links_alone_are_enough_and_come_from_a_spreadsheet(cli):
    def only_links(unit):
        return replace(unit, answer=None, awaits=False, promise=False, repair=None)

    write_jsonl("desk.jsonl", with_units(desk_dialogs(40), only_links))
    cli("convert desk.jsonl -o desk.csv")
    cli("train desk.csv --annotator linker -o mine")
    tracker = DialogActTracker("mine")
    *_, reply, _, _ = talk(tracker, WHERE, PLACE, PROMISE, CANCEL)
    assert reply.units[0].replies_to == Link(0, 0)
    assert [item.text for item in tracker.state("c").open] == [CANCEL]
    assert tracker.track("Yes.", "c", "agent").units[0].answer is None
    assert tracker.state("c").promises == []
    assert load_model("mine").marks == {"replies_to", "awaits"}


def test_a_corpus_without_links_or_acts_is_refused_by_name():
    with pytest.raises(InputError, match="no unit has a `replies_to`"):
        train(toy_dialogs(8), annotators=["linker"])
    actless = with_units(desk_dialogs(4), lambda unit: replace(unit, act=None))
    with pytest.raises(InputError, match="the linker learns from acts"):
        train(actless, annotators=["linker"])


def test_it_conforms():
    check_plugin("annotator", "linker", dialogs=desk_dialogs(16), options=OPTIONS)
