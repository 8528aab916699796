"""What is written for Praat and ELAN comes back, with the corrections that were made there."""

import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_component import Dialog, Turn, Unit, read_dialogs, summarise
from tests.command_line import write_jsonl
from tests.toy import toy_dialogs

both = pytest.mark.parametrize("format", ["textgrid", "elan"])


def turn(speaker, *units):
    units = [Unit(text, act=act, start=start, end=end) for text, act, start, end in units]
    return Turn(" ".join(unit.text for unit in units), speaker, units=units)


CALL = Dialog(
    turns=[
        turn("Ann", ("Hello.", "greet", 0, 1), ("Right so where is it?", "question", 1, 4)),
        turn("Bob", ("On the way.", "statement", 5, 6), ("To you.", "statement", 6, 7)),
    ]
)


def units_of(dialog):
    return [(t.speaker, unit.text, unit.act) for t in dialog.turns for unit in t.units]


@both
def test_a_tagged_dialog_comes_back_whole(written, tagged, format):
    [dialog] = tagged(toy_dialogs(1, timed=True))
    [again] = read_dialogs(written(format, [dialog]))
    assert [(t.speaker, t.text) for t in again.turns] == [(t.speaker, t.text) for t in dialog.turns]
    assert units_of(again) == units_of(dialog)
    times = [
        [x for t in d.turns for u in t.units for x in (u.start, u.end)] for d in (dialog, again)
    ]
    assert times[1] == pytest.approx(times[0], abs=1e-3)


units = st.tuples(
    st.sampled_from(
        ["Yes", 'Say "é" <b>now</b> & go.', "42", "a_b = c", "请问几点开门？", "- ..."]
    ),
    st.sampled_from(["sd", "qy^d", ["accept", "thanks"], None]),
)
speakers = st.sampled_from([None, "Speaker 1", "Notes", "DA", "A-turn", 'B"', "B\" acts'"])


@both
@given(st.lists(st.tuples(speakers, st.lists(units, min_size=1, max_size=3)), max_size=5))
def test_no_unit_or_act_is_lost_whatever_the_names_and_words(written, format, turns):
    turns = [turn(speaker, *((*unit, None, None) for unit in said)) for speaker, said in turns]
    dialog = Dialog(turns=[*turns, Turn("Bye", "Z", known_act="bye")])
    [again] = read_dialogs(written(format, [dialog]))
    assert units_of(again) == [*units_of(dialog), ("Z", "Bye", "bye")]
    assert units_of(*read_dialogs(written(format, [again]))) == units_of(again)


@pytest.mark.skipif(not shutil.which("praat"), reason="needs Praat")
@pytest.mark.parametrize(
    ("edits", "changed"),
    [
        (['Set interval text: 2, 1, "thanks"'], {0: [("Ann", "Hello.", "thanks")]}),
        (['Set interval text: 2, 1, ""'], {0: [("Ann", "Hello.", None)]}),
        (
            [
                *("Insert boundary: 1, 3", "Insert boundary: 2, 3"),
                *('Set interval text: 1, 2, "Right"', 'Set interval text: 1, 3, "so where is it?"'),
                *('Set interval text: 2, 2, "accept"', 'Set interval text: 2, 3, "question"'),
            ],
            {1: [("Ann", "Right", "accept"), ("Ann", "so where is it?", "question")]},
        ),
        (
            ["Insert boundary: 2, 2.2", 'Set interval text: 2, 3, "check"'],
            {1: [("Ann", "Right so", "question"), ("Ann", "where is it?", "check")]},
        ),
        (
            ["Remove boundary at time: 4, 6", 'Set interval text: 4, 2, "answer"'],
            {2: [("Bob", "On the way. To you.", "answer")], 3: []},
        ),
        (
            [
                *("Remove boundary at time: 2, 1", "Insert boundary: 2, 1.4"),
                *('Set interval text: 2, 1, "greet"', 'Set interval text: 2, 2, "question"'),
            ],
            {},
        ),
        (['Insert interval tier: 5, "comments"', 'Set interval text: 5, 1, "a bad line"'], {}),
    ],
    ids=["relabel", "unlabel", "cut", "cut the acts alone", "join", "drag", "comment"],
)
def test_corrections_in_praat_are_read(written, edits, changed):
    path = written("textgrid", [CALL])
    script = [f'Read from file: "{path.name}"', *edits, f'Save as text file: "{path.name}"']
    path.with_name("edit.praat").write_text("\n".join(script))
    subprocess.run(["praat", "--run", "--no-pref-files", path.with_name("edit.praat")], check=True)
    expected = [new for n, old in enumerate(units_of(CALL)) for new in changed.get(n, [old])]
    assert units_of(*read_dialogs(path)) == expected


def test_another_library_reads_and_corrects_our_elan_file(written):
    pympi = pytest.importorskip("pympi")
    path = written("elan", [Dialog(turns=CALL.turns, audio="/calls/a b.wav")])
    document = pympi.Eaf(str(path))
    assert document.get_annotation_data_for_tier("Bob acts") == [
        (5000, 6000, "statement", "On the way."),
        (6000, 7000, "statement", "To you."),
    ]
    assert document.media_descriptors[0]["MEDIA_URL"] == "file:///calls/a%20b.wav"
    assert len(document.get_cv_entries("acts")) == 3
    document.remove_ref_annotation("Ann acts", 500)
    document.add_ref_annotation("Ann acts", "Ann", 500, "thanks")
    document.to_file(str(path))
    assert units_of(*read_dialogs(path)) == [("Ann", "Hello.", "thanks"), *units_of(CALL)[1:]]


@both
def test_a_folder_of_them_trains_a_model(cli, format):
    write_jsonl("calls.jsonl", toy_dialogs(12, timed=True))
    cli(f"convert calls.jsonl --format {format} -o tiers/")
    cli("train tiers -o model --segmenter lm --classifier polygram")
    acts = {unit.act for d in read_dialogs("calls.jsonl") for t in d.turns for unit in t.units}
    assert all(act in cli("info --model model").stdout for act in acts)


@both
@pytest.mark.parametrize("starts", [[None, None], [2, 10]])
def test_times_that_were_only_laid_out_do_not_come_back(written, format, starts):
    said = [("Ann", "Where is it?", "question"), ("Bob", "On the way.", "statement")]
    turns = [Turn(text, who, start=at, known_act=act) for (who, text, act), at in zip(said, starts)]
    [again] = read_dialogs(written(format, [Dialog(turns=turns)]))
    assert units_of(again) == said
    assert [(t.start, t.end) for t in again.turns] == [(start, None) for start in starts]
    assert [row["talk_seconds"] for row in summarise(again).rows] == [None, None]
