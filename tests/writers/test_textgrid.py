import shutil
import subprocess
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from da_builtins.writers.timing import place_in_time
from da_component import Dialog, Turn, Unit
from tests.toy import toy_dialogs

LIST_INTERVALS = """
Read from file: "result.TextGrid"
tiers = Get number of tiers
for tier to tiers
    name$ = Get tier name: tier
    intervals = Get number of intervals: tier
    for interval to intervals
        start = Get start time of interval: tier, interval
        end = Get end time of interval: tier, interval
        label$ = Get label of interval: tier, interval
        appendFileLine: "listed.txt", name$, tab$, start, tab$, end, tab$, label$
    endfor
endfor
"""
times = st.none() | st.sampled_from([0.0, 1e-5, 1.0, 2.5, -1.0]) | st.floats(0, 100)
turns = st.builds(
    Turn,
    st.just('Say "é" ! now'),
    st.sampled_from([None, "A", 'B"']),
    start=times,
    end=times,
    units=st.tuples(
        *(st.builds(Unit, st.just(t), start=times, end=times) for t in ('Say "é"', "! now"))
    ).map(list),
)


@pytest.fixture
def in_praat(written):
    """The labelled intervals of each tier, as Praat itself reads them."""
    if not shutil.which("praat"):
        pytest.skip("needs Praat")

    def read(dialog):
        folder = written("textgrid", [dialog]).parent
        (folder / "listed.txt").unlink(missing_ok=True)
        (folder / "list.praat").write_text(f'Text writing preferences: "UTF-8"{LIST_INTERVALS}')
        subprocess.run(["praat", "--run", "--no-pref-files", folder / "list.praat"], check=True)
        tiers = {}
        for line in (folder / "listed.txt").read_text("utf-8").splitlines():
            name, start, end, label = line.split("\t")
            tiers.setdefault(name, []).append((float(start), float(end), label))
        for intervals in tiers.values():
            assert all(a[0] < a[1] == b[0] for a, b in pairwise(intervals))
        return {name: [each for each in intervals if each[2]] for name, intervals in tiers.items()}

    return read


def test_praat_finds_each_speakers_acts_at_their_times(in_praat, tagged):
    [dialog] = tagged(toy_dialogs(1, timed=True))
    tiers = in_praat(dialog)
    assert list(tiers) == ["user", "user acts", "agent", "agent acts"]
    units = [unit for turn in dialog.turns if turn.speaker == "agent" for unit in turn.units]
    assert tiers["agent acts"] == [(unit.start, unit.end, unit.act) for unit in units]


def test_a_dialog_without_times_is_laid_out_in_order(in_praat, tagged):
    [dialog] = tagged(toy_dialogs(1))
    tiers = in_praat(dialog)
    in_order = [text for *_, text in sorted(tiers["user"] + tiers["agent"])]
    assert in_order == [unit.text for turn in dialog.turns for unit in turn.units]


@settings(max_examples=15)
@given(st.lists(turns, max_size=6))
def test_no_unit_is_lost_whatever_its_times(in_praat, turns):
    texts = [text for tier in in_praat(Dialog(turns=turns)).values() for *_, text in tier]
    assert sorted(texts) == sorted(unit.text for turn in turns for unit in turn.units)


@pytest.mark.parametrize(("end", "cut"), [(11, 10.75), (14, 11.05)])
def test_units_share_their_turns_time_by_their_length_but_not_a_long_silence(end, cut):
    turn = Turn("aaa b", start=10, end=end, units=[Unit("aaa"), Unit("b")])
    placed = place_in_time(Dialog(turns=[turn]))
    assert [(each.start, each.end) for each in placed] == [(10, cut), (cut, end)]
