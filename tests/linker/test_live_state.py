"""The state of a live conversation, with a model whose links are beyond doubt."""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from da_component import (
    AsyncDialogActTracker,
    Dialog,
    DialogActTracker,
    Item,
    Link,
    State,
    Turn,
    dialog_state,
    limits,
)
from da_component.plugin import decode_dialog, encode_dialog
from da_component.tagging.attempt import stored_form
from tests.linker.desk import (
    CANCEL,
    CHATTER,
    FEE,
    PARDON,
    PLACE,
    PROMISE,
    TIME,
    WAIT,
    WHEN,
    WHERE,
    desk_dialogs,
    talk,
)

FORMAT_1 = Path(__file__).parents[1] / "fixtures/history_format_1.db"
NOTHING = State([], [], [])
OFFER = Item(0, 0, "agent", CANCEL, "offer")


@pytest.fixture
def tracker(desk):
    return DialogActTracker(desk)


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:///{tmp_path}/history.db"


def links(turn):
    return [unit.replies_to for unit in turn.units]


def test_a_question_in_between_and_a_hold_leave_the_offer_open(tracker):
    *_, no, _ = talk(tracker, CANCEL, FEE, "No.", WAIT)
    assert (links(no), no.units[0].answer) == ([Link(1, 0)], "no")
    assert tracker.state("c") == State([OFFER], [], [])
    assert links(tracker.track("Yes.", "c", "caller")) == [Link(0, 0)]
    assert tracker.state("c") == State([], [OFFER], [])


def test_two_questions_are_answered_in_any_order(tracker):
    _, reply = talk(tracker, f"{WHERE} {WHEN}", f"{TIME} {PLACE}")
    assert links(reply) == [Link(0, 1), Link(0, 0)]


def test_nobody_answers_themselves_and_no_id_remembers_nothing(tracker):
    tracker.track(WHERE, "c", "agent")
    assert links(tracker.track(PLACE, "c", "agent")) == [None]
    assert links(talk(tracker, WHERE, PLACE, conversation=None)[1]) == [None]
    assert tracker.state(None) == tracker.state("unknown") == NOTHING
    tracker.forget("c")
    assert tracker.state("c") == NOTHING


def test_repairs_are_counted_while_they_are_recent(tracker):
    talk(tracker, WHERE, PARDON, WHERE, PARDON)
    state = tracker.state("c")
    assert [item.turn for item in state.open] == [2]
    assert [item.speaker for item in state.repairs] == ["caller", "agent", "caller"]
    talk(tracker, *[CHATTER] * limits.REPAIR_TURNS)
    assert tracker.state("c").repairs == []


def test_a_known_act_still_opens_and_a_peek_settles_nothing(tracker):
    tracker.track(CANCEL, "c", "agent", act="offer")
    assert links(tracker.peek("Yes.", "c", "caller")) == [Link(0, 0)]
    assert links(tracker.peek("Yes.", None, "caller", context=[Turn(CANCEL, "agent")])) == [
        Link(0, 0)
    ]
    assert tracker.state("c").open == [OFFER]


def test_it_outlives_the_context_and_the_turns_that_the_store_dropped(desk):
    tracker = DialogActTracker(desk, max_turns=1, history_turns=0)
    *_, yes = talk(tracker, CANCEL, *[CHATTER] * 8, "Yes.")
    kept = tracker.history("c")
    assert kept[0].index > 0 and links(yes) == [Link(0, 0)]
    assert tracker.state("c") == State([], [OFFER], [])
    assert dialog_state(Dialog(turns=kept)) == NOTHING
    assert links(decode_dialog(encode_dialog(Dialog(turns=kept))).turns[-1]) == [None]


def test_a_long_conversation_stores_no_more_for_a_late_turn(tracker):
    turns = talk(tracker, *[f"{WHERE} {PROMISE} {CANCEL}", PARDON, PROMISE] * 200)
    early, late = (max(map(len, map(stored_form, turns[at : at + 50]))) for at in (100, 550))
    assert late < 1.05 * early
    assert len(tracker.state("c").promises) == limits.STATE_ITEMS


def test_workers_that_take_turns_agree_with_a_batch(desk, sqlite):
    [dialog] = desk_dialogs(1, seed=2)
    [batch] = desk.tag([dialog])
    for stop, (turn, wanted) in enumerate(zip(dialog.turns, batch.turns), 1):
        with DialogActTracker(desk, sqlite) as worker:
            assert worker.track(turn.text, "c", turn.speaker).units == wanted.units
            whole = dialog_state(Dialog(turns=batch.turns[:stop]))
            assert (worker.state("c").open, worker.state("c").promises) == (
                whole.open,
                whole.promises,
            )


def test_another_process_goes_on(desk, desk_folder, sqlite):
    with DialogActTracker(desk, sqlite) as tracker:
        talk(tracker, CANCEL, *[CHATTER] * 6)
        program = (
            "import sys, da_component; "
            "da_component.DialogActTracker(*sys.argv[1:]).track('Yes.', 'c', 'caller')"
        )
        subprocess.run([sys.executable, "-c", program, desk_folder, sqlite], check=True)
        assert tracker.state("c") == State([], [OFFER], [])


def test_a_history_of_format_1_goes_on(desk, tmp_path, sqlite):
    shutil.copy(FORMAT_1, tmp_path / "history.db")
    with DialogActTracker(desk, sqlite) as tracker:
        before = tracker.history("order-1")
        assert tracker.state("order-1") == NOTHING
        _, reply = talk(tracker, WHERE, PLACE, conversation="order-1")
        assert links(reply) == [Link(2, 0)]
        assert tracker.history("order-1")[:2] == before


def test_a_question_that_an_older_model_stored_gets_its_answer(toy_model_folder, sqlite):
    with DialogActTracker(toy_model_folder, sqlite) as older:
        older.track("Is the room ready?", "c", "guest")
    with DialogActTracker(store=sqlite) as newer:
        assert links(newer.track("Yes.", "c", "clerk")) == [Link(0, 0)]


def test_a_worker_without_a_linker_loses_nothing(desk, toy_model_folder, sqlite):
    with DialogActTracker(desk, sqlite) as new, DialogActTracker(toy_model_folder, sqlite) as old:
        new.track(CANCEL, "c", "agent")
        old.track("", "c", "caller")
        new.track(CHATTER, "c", "agent")
        assert new.state("c").open == [OFFER]


def test_an_offer_that_nobody_heard_is_no_promise(tracker):
    tracker.track(f"{CHATTER} {CANCEL}", "c", "agent", turn_id=7)
    talk(tracker, "Yes.", *[CHATTER] * 6, first="caller")
    assert [item.text for item in tracker.state("c").promises] == [CANCEL]
    tracker.amend("c", 7, CHATTER)
    assert tracker.state("c") == NOTHING
    assert not any(CANCEL.lower().encode() in stored_form(t).lower() for t in tracker.history("c"))


def test_a_damaged_note_spoils_no_later_turn(tracker):
    [turn] = talk(tracker, CANCEL)
    turn.notes.update(dict.fromkeys(turn.notes, "{"))
    assert tracker.peek(WHERE, None, "caller", context=[turn]).units[0].awaits


def test_the_async_tracker_has_the_state(desk, sqlite):
    async def call():
        async with AsyncDialogActTracker(desk, sqlite) as tracker:
            said = tracker.track(CANCEL, "c", "agent"), tracker.track("Yes.", "c", "caller")
            return (await asyncio.gather(*said, tracker.state("c")))[-1]

    assert asyncio.run(call()) == State([], [OFFER], [])
