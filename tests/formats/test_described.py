"""What is refused, and the option that then reads it."""

import pytest

from da_component import InputError, SettingsError, Turn, read_dialogs
from tests.formats.files import csv_of, textgrid_of

TALK = [("Mira", "Is it booked?"), ("Tom", "Yes."), ("Mira", "Who drives?"), ("Tom", "I do.")]


def lines(layout):
    return "\n".join(layout.format(n=n, name=name, text=t) for n, (name, t) in enumerate(TALK))


@pytest.mark.parametrize(
    ("layout", "pattern"),
    [
        ("21h1{n} {name}: {text}", "{timestamp} {speaker}: {text}"),
        ("{n}. {name}: {text}", "{line}. {speaker}: {text}"),
        ("{name} - {text}", "{speaker} - {text}"),
        ("{name}\n{text}", r"{speaker}\n{text}"),
        ("{name}: {text} #00:00:0{n}#", "{speaker}: {text} #{timestamp}#"),
        ("{name}> {text}", r"(?P<speaker>\w+)> "),
    ],
)
def test_an_unknown_layout_is_refused_until_a_pattern_describes_it(said, layout, pattern):
    with pytest.raises(InputError, match="--pattern"):
        said("a.txt", lines(layout))
    assert said("a.txt", lines(layout), patterns=[pattern]) == TALK


@pytest.mark.parametrize(
    "layout", ["{name} - {text}", "{name}\n{text}", "[0:0{n}] {name}: {text}", "{name} | {text}"]
)
def test_a_list_of_speakers_is_enough(said, layout):
    assert said("a.txt", lines(layout), speakers=["mira", "Tom"]) == TALK


def test_labels_that_may_be_speakers_or_details(said):
    text = "Mira: Which car?\nTom: This one.\nMake: Opel\nColour: red\nMira: Good.\nTom: Bye."
    with pytest.raises(InputError, match=r"line 3: 'Make' may be a speaker.*--speaker"):
        said("a.txt", text)
    assert said("a.txt", text, speakers=["Mira", "Tom"])[1][1] == "This one. Make: Opel Colour: red"


def test_a_patterns_own_fields_are_carried_through(read):
    pattern = "{dialog};{mood};{speaker};{text}"
    first, second = read("a.log", "7;glad;Mira;Hi\n8;sad;Tom;Oh\n", patterns=[pattern])
    assert (first.id, second.turns) == ("7", [Turn("Oh", "Tom", extra={"mood": "sad"})])


def test_a_pattern_that_is_wrong_says_so(read):
    with pytest.raises(InputError, match="no line begins"):
        read("a.txt", lines("{name}: {text}"), patterns=["<{speaker}> {text}"])
    with pytest.raises(SettingsError, match="pattern"):
        read("a.txt", "Hi", patterns=["(?P<speaker>"])


def test_a_whole_conversation_in_a_cell(read):
    table = csv_of([("call id", "transcript"), *((id, lines("{name}: {text}")) for id in "78")])
    with pytest.raises(InputError, match=r"row 2: .*--speaker"):
        read("a.csv", table)
    dialogs = read("a.csv", table, speakers=["Mira", "Tom"])
    assert [(d.id, [(t.speaker, t.text) for t in d.turns]) for d in dialogs] == [
        ("7", TALK),
        ("8", TALK),
    ]


NESTED = [{"by": {"nick": name}, "payload": {"plain": text}} for name, text in TALK]
PATHS = {"speaker": "by.nick", "text": "payload.plain"}


@pytest.mark.parametrize("record", [NESTED, {"messages": NESTED}, {"data": {"items": NESTED}}])
def test_paths_describe_any_json(said, record):
    with pytest.raises(InputError, match=r"--column '?text="):
        said("a.json", record)
    with pytest.raises(InputError, match=r"--column 'speaker=by\.nick'"):
        said("a.json", record, columns={"text": "payload.plain"})
    assert said("a.json", record, columns=PATHS) == TALK


def test_a_path_that_leads_nowhere_is_named(read):
    with pytest.raises(InputError, match=r"no message has `by\.name`"):
        read("a.json", NESTED, columns=PATHS | {"speaker": "by.name"})


def test_two_lists_that_could_be_the_messages(said):
    talk = [{"speaker": name, "text": text} for name, text in TALK]
    record = {"draft": talk[:2], "final": talk}
    with pytest.raises(InputError, match="--column messages="):
        said("a.json", record)
    assert said("a.json", record, columns={"messages": "final"}) == TALK


def test_an_id_that_may_tell_conversations_apart(read):
    table = csv_of([("Contact ID", "speaker", "text"), *((n // 2, *t) for n, t in enumerate(TALK))])
    with pytest.raises(InputError, match="--column 'dialog=Contact ID'"):
        read("a.csv", table)
    assert len(read("a.csv", table, columns={"dialog": "Contact ID"})) == 2
    assert len(read("a.csv", table, columns={"dialog": ""})) == 1


def test_a_column_that_may_say_who_speaks(said):
    table = csv_of([("Von", "text"), *TALK])
    with pytest.raises(InputError, match="--column 'speaker=Von'"):
        said("a.csv", table)
    assert said("a.csv", table, columns={"speaker": ""}) == [(None, text) for _, text in TALK]


@pytest.mark.parametrize(
    "record", [{"error": {"message": "No credit"}}, {"err_code": "X", "err_msg": "No credit"}]
)
def test_a_vendors_error_is_passed_on(read, record):
    with pytest.raises(InputError, match=r"reports an error \(No credit\)"):
        read("a.json", record)


def test_a_label_joins_no_rows_unless_acts_are_needed(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,speaker,text,label\n1,A,Late,neg\n2,A,Why,neg\n")
    turns = next(read_dialogs(path)).turns
    assert [(t.id, t.text, t.extra) for t in turns] == [
        ("1", "Late", {"label": "neg"}),
        ("2", "Why", {"label": "neg"}),
    ]
    (turn,) = next(read_dialogs(path, default_split="train")).turns
    assert [unit.act for unit in turn.units] == ["neg", "neg"]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "It costs £20 a month."),
        ("cp1252", "Is Mr Muñoz there?"),
        ("cp1250", "Łukasz, proszę czekać."),
        ("cp1251", "Привет, как дела?"),
        ("gbk", "你好，请问有什么事"),
    ],
)
@pytest.mark.parametrize("plain_rows", [1, 60])
def test_one_line_shows_the_code_page(said, encoding, text, plain_rows):
    table = f"speaker,text\nAnna,{text}\n" + "Ben,Okay thanks.\n" * plain_rows
    assert said("a.csv", table.encode(encoding))[0] == ("Anna", text)


def test_bytes_that_leave_doubt_name_the_option(said):
    with pytest.raises(InputError, match=r"may be .*1252.*--encoding"):
        said("a.csv", "speaker,text\nAnna,½ price\n".encode("cp1252"))


def test_a_stripped_tag_leaves_no_mark_behind(said):
    spans = [(0, 1, "<UNIN/>."), (1, 2, "Fine. <UNIN/>. And you <UNIN/>?")]
    assert said("a.TextGrid", textgrid_of({"Anna": spans})) == [("Anna", "Fine. And you?")]


def test_a_name_in_another_case_is_the_same_speaker(said):
    found = said("a.txt", "Doctor: Well?\nPatient: Fine.\ndoctor: Good.\nDoctor: Bye.")
    assert {speaker for speaker, _ in found} == {"Doctor", "Patient"}
