"""What a program adds to a chat is set aside, and speech that looks like it is not."""

from unicodedata import normalize

import pytest

from da_component import InputError
from tests.formats.files import csv_of
from tests.formats.test_accounting import TALK, TEXTS, captions, written


@pytest.mark.parametrize(
    ("line", "more"),
    [
        ("[21:1{n}] {name}: {text}", "[21:19] and Bo can help"),
        ("[21:1{n}] {name}: {text}", "[21:19] The van is big."),
        ("[21:1{n}] {name}: {text}", "10:30 Loading"),
        ("[00:1{n}] {name}: {text}", "[00:19] Both Days"),
        ("{name}: {text}", "We stopped transcription"),
        ("{name}: {text}", "*** Friday only ***"),
        ("4/5/24, 21:1{n} - {name}: {text}", "[10:00] Anna: Hi\n[10:01] Ben: Yo"),
    ],
)
def test_speech_that_looks_like_a_notice(said, line, more):
    spoken = " ".join(text for _, text in said("a.txt", written(line) + more))
    assert spoken.endswith(" ".join(more.split()[-2:]))


def test_names_after_unknown_stamps_are_not_lost_under_fields(read):
    fields = "Chat Started: Saturday\nChat Origin: Support\n"
    with pytest.raises(InputError, match="--pattern"):
        read("a.txt", fields + written("<{n} ticks> {name}: {text}"))


@pytest.mark.parametrize("second", ["Note", "the thing is"])
def test_a_label_in_the_text_is_no_part_of_the_name(said, second):
    talk = [(name, f"{second}: {text}") for name, text in TALK]
    assert said("a.txt", written("{name}: {text}", talk)) == talk


def test_a_sound_in_brackets_is_no_speaker(said):
    cues = captions("{timing}\n{text}").replace(TEXTS[1], f"(Applause)\n{TEXTS[1]}")
    assert [speaker for speaker, _ in said("a.vtt", cues)] == [None]


def test_decomposed_accents_are_read_as_composed(said):
    talk = list(zip(["Renée", "José"] * 2, TEXTS))
    text, names = normalize("NFD", written("{name} - {text}", talk)), ["Renée", "Jose\u0301"]
    assert said("a.txt", text, speakers=names) == talk


@pytest.mark.parametrize(
    ("kind", "spoken"),
    [("Reply", 4), ("Defaul", 4), (19, 4), ("ChannelPinnedMessage", 3), ("46", 3), (7, 3)],
)
def test_only_a_known_kind_makes_a_message_of_discord_a_notice(said, kind, spoken):
    messages = [
        {"type": each, "timestamp": "", "content": text, "author": {"name": name, "isBot": False}}
        for each, (name, text) in zip([*["Default"] * 3, kind], TALK)
    ]
    assert said("a.json", messages) == TALK[:spoken]


def test_a_parent_that_is_no_message_tells_conversations_apart(read, said):
    def table(parents):
        rows = ((f"c{n}", parent, *turn) for n, (parent, turn) in enumerate(zip(parents, TALK)))
        return csv_of([("Id", "ParentId", "Author", "Body"), *rows])

    with pytest.raises(InputError, match="dialog=ParentId"):
        read("a.csv", table(["t7", "t7", "t8", "t8"]))
    assert said("a.csv", table(["t7", "t7", "t1_c0", "t1_c0"])) == TALK


def test_a_direction_is_the_speaker_and_a_phone_number_the_conversation(read):
    rows = [
        (phone, way, text) for phone in "78" for way, text in zip(["inbound", "outbound"], TEXTS)
    ]
    table = csv_of([("Phone", "Direction", "Body"), *rows])
    with pytest.raises(InputError, match="dialog=Phone"):
        read("a.csv", table)
    assert read("a.csv", table, columns={"dialog": "Phone"})[1].turns[0].speaker == "inbound"


@pytest.mark.parametrize(
    ("line", "odd"),
    [
        ("[04.05.2024 21:1{n}] {name}: {text}", "[04.05.2024 21:19 / 21:20] Mira Holt: Good."),
        ("May 04, 2024  9:1{n} PM\n{name}\n{text}", "May 04, 2024  9:19 PM (seen)\nBo Li\nGood."),
    ],
)
def test_one_message_with_another_stamp_is_neither_dropped_nor_merged(read, line, odd):
    with pytest.raises(InputError, match="--pattern"):
        read("a.txt", written(line) + odd)
