import re

import pytest

from da_builtins.corpora.mapping import default_acts
from da_builtins.corpora.swda import clean
from da_component import InputError, load_model, read_dialogs
from da_component.files.reading import read_for_training
from da_component.training.examples import labelled_views

SWDA = """act_tag,caller,text
qy^d,A,"{D So, } [ you, + you ] keep bees --"
b,B,# Uh-huh. # /
+,A,-- on the roof? <laughter> /
x,B,<noise>. /
ny^e,B,"Two hives, -/ *[[check]]"
"""
MRDA_TIMES = """\
1.0,2.0,m-1,A,1.0+1.2+o_k|1.3+1.5+we|1.5+2.0+start,fg|s^co,c0,anna
0.2,0.6,m-0,A,XXXX+XXXX+{ready},qy,c1,ben
2.1,2.4,m-2,A,2.1+2.4+but,%--,c1,ben
3.0,3.4,m-3,A,3.0+3.4+seven,z,c1,ben
"""
MRDA_TEXT = "m-1,,o_k | we - start .\nm-0,,{ready} ?\nm-2,,but - ==\nm-3,,seven .\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def units(folder, **options):
    (dialog,) = read_dialogs(folder, **options)
    return [[(unit.text, unit.act) for unit in turn.units] for turn in dialog.turns]


@pytest.fixture
def swda(tmp_path):
    return write(tmp_path, {"sw00utt/sw_0001_9000.utt.csv": SWDA})


@pytest.fixture
def mrda(tmp_path):
    basic = "fg|s^co\tS\nqy\tQ\n%--\tD\nz\tZ\n"
    files = {"database/m.dadb": MRDA_TIMES, "transcripts/m.trans": MRDA_TEXT}
    return write(tmp_path, files | {"basic_da_map.txt": basic})


def test_a_swda_continuation_joins_its_unit(swda):
    assert units(swda) == [
        [("So, you, you keep bees on the roof?", "qy^d")],
        [("Uh-huh.", "b"), ("Two hives,", "na")],
    ]


def test_swda_as_spoken_leaves_it_in_place(swda):
    assert units(swda, as_spoken=True, bare=True) == [
        [("so you you keep bees", "qy^d")],
        [("uh-huh", "b")],
        [("on the roof", "qy^d")],
        [("two hives", "na")],
    ]


def test_the_two_sides_of_a_timed_call_are_merged_by_time(tmp_path):
    side_a = [
        "0.0,0.2,y[ou]-,O,,",
        "0.2,0.4,you,B,qy^d,u-1",
        "0.4,0.8,[laughter-keep],I,qy^d,u-1",
        "0.8,1.0,[laughter],O,,",
        "1.0,1.3,[beads/bees],I,qy^d,u-1",
        "2.5,2.7,there,B,+,u-3",
        "6.0,6.2,um-hum,O,,",
    ]
    side_b = ["1.5,1.9,uh-huh,B,b,u-2", '3.0,3.4,them_1,B,"sd,o@",u-4']
    sides = {"A": side_a, "B": side_b}
    files = {f"test/sw1{s}-word-da.csv": "".join(f"id,{r}\n" for r in sides[s]) for s in sides}
    folder = write(tmp_path, files)
    assert units(folder, tagset="default") == [
        [("y- you keep bees there", "yes_no_question")],
        [("uh-huh", "acknowledge"), ("them", "statement")],
        [("um-hum", None)],
    ]
    assert units(folder, as_spoken=True)[2] == [("there", "qy^d")]
    (dialog,) = read_dialogs(folder, split="test")
    assert [(word.start, word.end) for word in dialog.turns[1].words] == [(1.5, 1.9), (3.0, 3.4)]


def test_punctuation_after_a_noise_stays_with_the_word():
    assert clean("it rained <laughter>. /") == "it rained."


def test_an_mrda_row_is_one_unit_of_five_classes(mrda):
    assert units(mrda) == [[("ready?", "Q")], [("okay we-- start.", "S")], [("but", "D")]]
    (dialog,) = read_dialogs(mrda)
    assert dialog.turns[0].words is None
    assert [word.start for word in dialog.turns[1].words] == [1.0, 1.3, 1.5]


def test_a_bar_divides_an_mrda_row_for_finer_acts(mrda):
    assert [text for text, _ in units(mrda, tagset="default")[1]] == ["okay", "we-- start."]


def test_an_unknown_tagset_or_a_missing_split_file_is_named(swda):
    with pytest.raises(InputError, match="did you mean 'default'"):
        list(read_dialogs(swda, tagset="defualt"))
    with pytest.raises(InputError, match=r"test_split\.txt is missing"):
        list(read_dialogs(swda, split="test"))


def test_the_first_rule_that_fits_decides():
    assert default_acts("oasis", "answ", "form=no") == ["reject"]
    assert default_acts("oasis", "answ", "form=decl") == ["statement"]
    assert default_acts("oasis", "thirdParty", "form=decl") == []


@pytest.mark.parametrize(
    ("corpus", "split", "dialogs", "timed"),
    [
        ("swda", "test", 19, False),
        ("swda-timed", "test", 19, True),
        ("mrda", "test", 12, True),
        ("ami", "test", 20, True),
        ("oasis", "test", 64, False),
        ("miam/loria", "test", 119, False),
        ("miam/dihana", "test", 98, False),
        ("multidogo", "dev", 1186, False),
        ("clinc150", "dev", 3000, False),
        ("persuasion", "dev", 30, False),
        ("sgd", "dev", 836, False),
    ],
)
def test_a_real_split_maps_to_the_default_tagset(data, corpus, split, dialogs, timed):
    read = list(read_dialogs(data / corpus, split=split, tagset="default"))
    views = labelled_views(read)
    acts = {act for view in views for unit in view.reference for act in unit.acts}
    assert len(read) == dialogs
    assert any(view.timed for view in views) == timed
    assert len(acts) > 5
    assert acts <= set(load_model().labels)


@pytest.mark.parametrize("corpus", ["swda", "mrda"])
def test_no_markup_gives_a_boundary_away(data, corpus):
    text = " ".join(t.text for d in read_dialogs(data / corpus, split="test") for t in d.turns)
    assert not re.search(r"[/{}\[\]+#|=<>]| - ", text)


def test_oasis_splits_share_no_call(data):
    names = [d.id for s in ("train", "dev", "test") for d in read_dialogs(data / "oasis", split=s)]
    assert len(names) == len(set(names)) == 572


@pytest.mark.parametrize(
    "files",
    [
        {"sw00utt/sw_0001_9000.utt.csv": "act_tag,caller,text\nsd"},
        {"data/data_full.json": '{"train": [', "data/domains.json": "{}"},
        {"data/AnnotatedData/300_dialog.xlsx": "not a workbook"},
    ],
)
def test_a_damaged_corpus_is_named(tmp_path, files):
    with pytest.raises(InputError, match=f"{tmp_path.name}.*(is damaged|cannot be opened)"):
        list(read_dialogs(write(tmp_path, files)))


def test_a_corpus_under_the_home_folder_brings_its_development_split(swda, monkeypatch):
    write(swda, {"splits/train_split.txt": "9000"})
    monkeypatch.setenv("HOME", str(swda.parent))
    _, dev = read_for_training(f"~/{swda.name}")
    assert [dialog.id for dialog in dev] == ["sw9000"]
