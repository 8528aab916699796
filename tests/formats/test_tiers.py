import pytest

from da_component import InputError, Word, read_dialogs
from tests.formats.files import elan_of, textgrid_of

ANNA = [(0, 2, "Shall we go?"), (5, 7, 'Say "yes" then.')]
BEN = [(2.5, 4.5, "I might."), (7.5, 8, "Yes.")]
TALK = [("Anna", "Shall we go?"), ("Ben", "I might."), ("Anna", 'Say "yes" then.'), ("Ben", "Yes.")]
WORDS = [(0, 0.5, "shall"), (0.5, 1, "we"), (1, 1.2, "sp"), (1.2, 2, "go")]


@pytest.fixture(params=["long", "short", "elan"])
def written(request):
    def written(tiers):
        if request.param == "elan":
            return "a.eaf", elan_of(tiers)
        return "a.TextGrid", textgrid_of(tiers, short=request.param == "short")

    return written


def test_a_tier_for_each_speaker_beside_annotations(said, written):
    tiers = {
        "Anna": ANNA,
        "Anna acts": [(0, 2, "suggestion")],
        "Ben": BEN,
        "notes": [(9, 10, "a door")],
    }
    assert said(*written(tiers)) == TALK


def test_words_give_times_to_sentences(read, written):
    tiers = {"Anna - utterances": ANNA[:1], "Anna - words": WORDS, "Anna - phones": [(0, 1, "S")]}
    (turn,) = read(*written(tiers))[0].turns
    assert turn.speaker == "Anna"
    assert turn.words == [Word("Shall", 0, 0.5), Word("we", 0.5, 1), Word("go?", 1.2, 2)]


def test_a_tier_of_speakers_names_the_words(said, written):
    tiers = {"words": WORDS, "speaker": [(0, 1, "Anna"), (1, 2, "Ben")]}
    assert said(*written(tiers)) == [("Anna", "shall we"), ("Ben", "go")]


def test_a_listener_who_only_backchannels_is_a_speaker(said, written):
    found = said(*written({"Anna": ANNA, "Ben": [(1, 1.3, "mhm")]}))
    assert [speaker for speaker, _ in found] == ["Anna", "Ben", "Anna"]


@pytest.mark.parametrize(
    "tiers",
    [
        {"Anna": ANNA, "French": [(0, 2, "On y va ?"), (5, 7, "Dis oui.")]},
        {"transcript": ANNA, "Ben": BEN},
        {"Anna": ANNA, "DA": BEN},
        {"Anna": ANNA, "Da Silva": BEN},
    ],
)
def test_doubt_is_an_error_that_lists_the_tiers_and_the_option(said, written, tiers):
    first, second = tiers
    with pytest.raises(InputError, match=f"'{first}', '{second}'.*--tier"):
        said(*written(tiers))
    assert len(said(*written(tiers), tiers=[first])) == 1


def test_tiers_by_pattern_and_a_misspelt_one(said, written):
    file = written({"Anna-utts": ANNA, "Ben-utts": BEN, "Cy": [(9, 10, "Bye.")]})
    assert said(*file, tiers=["*-utts"]) == TALK
    with pytest.raises(InputError, match="did you mean 'Ben-utts'"):
        said(*file, tiers=["Ben-utt"])


def test_tags_of_a_transcriber_are_not_words(said, written):
    tiers = {"Anna": [(0, 1, "<UNIN/>"), (1, 2, "<UNSURE>Oh</UNSURE>, <very slow> there")]}
    assert said(*written(tiers)) == [("Anna", "Oh, <very slow> there")]


def test_a_textgrid_with_comments_and_a_point_tier(said):
    text = '"ooTextFile"\n"TextGrid"\n0 2 <exists> 2 ! 2 tiers\n"TextTier" "bell" 0 2 1\n1 "ding"\n'
    text += '"IntervalTier" "Mary" 0 2 2\n0 1e-1 "" ! interval 1\n1e-1 2 "two\nlines"\n'
    assert said("a.TextGrid", text) == [("Mary", "two lines")]


def test_a_textgrid_that_was_cut_short_is_an_error(read):
    whole = textgrid_of({"Anna": ANNA, "Ben": BEN})
    for cut in whole.index(b"Say"), whole.index(b"Yes."):
        with pytest.raises(InputError, match="save"):
            read("a.TextGrid", whole[:cut])


def test_elan_text_on_a_dependent_tier_with_its_participant(said):
    children = "".join(
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="r{word}" ANNOTATION_REF="a0">'
        f"<ANNOTATION_VALUE>{word}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
        for word in ("we", "are")
    )
    more = f'<TIER TIER_ID="tx@A" PARTICIPANT="Anna" PARENT_REF="ref@A">{children}</TIER>'
    assert said("a.eaf", elan_of({"ref@A": [(1, 2, "001")]}, more)) == [("Anna", "we are")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("entity", ['"expanded"', 'SYSTEM "other.txt"'])
def test_elan_expands_no_entities(read, encoding, entity):
    text = elan_of({"Anna": [(0, 1, "HERE")]}).decode().replace("HERE", "&e;")
    text = text.replace("?>", f"?><!DOCTYPE a [<!ENTITY e {entity}>]>")
    with pytest.raises(InputError, match="entities"):
        read("a.eaf", text.encode(encoding))


def folder_of(tmp_path, grids):
    for name, (tiers, length) in grids.items():
        (tmp_path / f"{name}.TextGrid").write_bytes(textgrid_of(tiers, length))
    return {d.id: [(t.speaker, t.text) for t in d.turns] for d in read_dialogs(tmp_path)}


@pytest.mark.parametrize("names", [("Anna", "Ben"), ("text", "text")])
def test_a_file_for_each_speaker_is_one_dialog(tmp_path, names):
    grids = {"call_Anna": ({names[0]: ANNA}, 8), "call_Ben": ({names[1]: BEN}, 8)}
    assert folder_of(tmp_path, grids) == {"call.TextGrid": TALK}


@pytest.mark.parametrize(
    "grids",
    [
        {"call_1": ({"text": ANNA}, 8), "call_2": ({"text": BEN}, 8)},
        {"story_anna": ({"Anna": ANNA}, 8), "story_ben": ({"Ben": ANNA}, 8)},
        {"story_anna": ({"Anna": ANNA}, 8), "story_ben": ({"Ben": BEN}, 20)},
    ],
)
def test_files_that_are_only_named_alike_stay_apart(tmp_path, grids):
    assert len(folder_of(tmp_path, grids)) == 2
