"""From a file's stamps to the times of its units."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.formats.turns import Run, join_runs, timed_words
from da_builtins.writers.timing import place_in_time
from da_component import Dialog, load_model
from da_component.plugin import TurnView


def captioned(*captions):
    return join_runs([Run(timed_words(*caption)) for caption in captions])


def test_a_unit_does_not_take_a_captions_inner_edge_for_its_own():
    view = TurnView.of(captioned(("Yes. So we", 0, 2), ("left early. Bye now", 3, 6)))
    assert view.span_times(1, 5) == (None, None)
    assert view.span_times(0, 5) == (0, None)
    assert view.span_times(3, 7) == (3, 6)


@given(
    st.lists(st.tuples(st.integers(1, 4), st.floats(0, 9), st.floats(0, 9)), min_size=1), st.data()
)
def test_start_is_never_after_end(captions, data):
    view = TurnView.of(captioned(*(("so " * words, start, end) for words, start, end in captions)))
    first = data.draw(st.integers(0, len(view.words) - 1))
    start, end = view.span_times(first, data.draw(st.integers(first + 1, len(view.words))))
    assert start is None or end is None or start <= end


@pytest.mark.parametrize("end", [2, None])
@pytest.mark.parametrize(("start", "units"), [(2.5, 1), (400, 2)])
def test_a_long_silence_ends_a_unit(start, end, units):
    turn = captioned(("I would like to", 0, end), ("book a table.", start, start + 2))
    (dialog,) = load_model().tag([Dialog(turns=[turn])])
    assert len(dialog.turns[0].units) == units
    assert max(each.end - each.start for each in place_in_time(dialog)) < 10


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        ("a.txt", "[Anna] 14:30:00\nHi\n[Anna] 14:30:09\nSo\n", "timestamp"),
        ("a.txt", "[14:30] Anna: Hi\n[14:31] Anna: So\n", "timestamp"),
        ("a.csv", "speaker,start,text\nAnna,14:30:00,Hi\nAnna,14:30:09,So\n", "own:start"),
    ],
)
def test_a_time_of_day_is_no_place_in_a_recording(read, name, text, key):
    turns = read(name, text)[0].turns
    assert [(turn.text, turn.start) for turn in turns] == [("Hi", None), ("So", None)]
    assert turns[0].extra[key].startswith("14:30")


def test_a_pattern_says_that_a_late_stamp_is_in_the_recording(read):
    (turn,) = read("a.txt", "[14:30] Anna: Hi", patterns=["[{start}] {speaker}: {text}"])[0].turns
    assert turn.start == 870


@pytest.mark.parametrize(("later", "seconds"), [(2500, 2.5), (25, 25)])
def test_starts_alone_show_their_unit(read, later, seconds):
    turns = read("a.csv", f"speaker,start,text\nA,0,Shall we go?\nB,{later},Yes.\n")[0].turns
    assert turns[1].start == seconds
