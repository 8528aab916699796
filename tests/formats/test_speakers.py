"""Speakers are found wherever a file keeps them, or the file is refused."""

import json

import pytest

from da_component import InputError
from tests.formats.files import csv_of

TEXTS = ["Is the van booked?", "Yes, for Friday.", "Who is driving?", "I can do it."]
NAMES = ["Anna", "Ben"]
TALK = list(zip(NAMES * 2, TEXTS))
NOBODYS = [(None, text) for text in TEXTS]


def whisper_cpp(line):
    texts = (line.format(n=n % 2, name=name, text=text) for n, (name, text) in enumerate(TALK))
    return {
        "transcription": [
            {"offsets": {"from": 1000 * n, "to": 1000 * n + 900}, "text": f" {text}"}
            for n, text in enumerate(texts)
        ]
    }


def dialog_line(key, values, **more):
    turns = [{key: value, "text": text} | more for value, text in zip(values, TEXTS)]
    return json.dumps({"turns": turns})


@pytest.mark.parametrize("key", ["type", "label", "tag"])
@pytest.mark.parametrize(
    "names",
    [
        "Anna Ben Anna Ben",
        "anna ben anna ben",
        "A B A B",
        "Customer Customer Mira Mira",
        "José José Oyelaran Oyelaran",
    ],
)
def test_speakers_under_a_key_for_classes(said, key, names):
    talk = list(zip(names.split(), TEXTS))
    messages = [{key: name, "text": text} for name, text in talk]
    with pytest.raises(InputError, match=f"--column 'speaker={key}'"):
        said("a.json", messages)
    assert said("a.json", messages, columns={"speaker": key}) == talk


@pytest.mark.parametrize(
    "labels",
    [
        ["Positive", "Negative"] * 2,
        ["Question", "Statement"] * 2,
        ["Sports", "Sports", "World", "World"],
        [0, 1] * 2,
    ],
)
def test_classes_are_no_speakers(said, labels):
    assert said("a.json", [{"label": e, "text": t} for e, t in zip(labels, TEXTS)]) == NOBODYS


@pytest.mark.parametrize("key", ["author", "from", "senderName"])
def test_dialog_jsonl_with_a_chats_key_for_the_speaker(read, said, key):
    line = dialog_line(key, NAMES * 2)
    assert said("a.jsonl", line) == TALK
    assert read("a.jsonl", line)[0].turns[0].extra == {key: "Anna"}
    assert said("a.jsonl", line, columns={"speaker": ""}) == NOBODYS
    assert said("a.jsonl", dialog_line(key, NAMES * 2, speaker="x")) == [("x", t) for t in TEXTS]


def test_dialog_jsonl_with_any_other_key_for_the_speaker(said):
    line = dialog_line("by", NAMES * 2)
    with pytest.raises(InputError, match="--column 'speaker=by'"):
        said("a.jsonl", line)
    assert said("a.jsonl", line, columns={"speaker": "by"}) == TALK
    assert said("a.jsonl", dialog_line("name", "abcd")) == NOBODYS
    assert said("a.jsonl", dialog_line("role", ["caller", "agent"] * 2, user="u7")) == NOBODYS


def test_a_tagged_dialog_opens_again_as_it_is(said):
    turns = [{"by": n, "text": t, "units": [{"text": t, "act": "statement"}]} for n, t in TALK]
    assert said("a.jsonl", json.dumps({"turns": turns})) == NOBODYS


@pytest.mark.parametrize("key", ["message", "query"])
@pytest.mark.parametrize("latest", ["Thanks", TEXTS[0]])
def test_the_message_beside_a_history_is_the_last_turn(read, said, key, latest):
    talk = list(zip(["USER", "CHATBOT"], TEXTS))
    request = {"chat_history": [{"role": r, "message": t} for r, t in talk], key: latest}
    assert said("a.json", request) == [*talk, ("USER", latest)]
    assert [len(each.turns) for each in read("a.json", {"calls": [request] * 2})] == [3, 3]
    assert said("a.json", request, columns={"messages": "chat_history"}) == talk


def test_a_message_beside_a_history_is_not_repeated_nor_given_to_anyone(said):
    history = [{"role": name, "message": text} for name, text in TALK]
    assert said("a.json", {"chat_history": history, "text": TEXTS[-1]}) == TALK
    with pytest.raises(InputError, match=r"`message` .* outside the list"):
        said("a.json", {"chat_history": history, "message": "Thanks"})


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("(speaker {n}) {text}", ["speaker 0", "speaker 1"]),
        ("[SPEAKER_0{n}] {text}", ["SPEAKER_00", "SPEAKER_01"]),
        ("{text} [SPEAKER_TURN]", [None, None]),
        (">> {text}", [None, None]),
    ],
)
def test_marks_of_voices_in_a_segments_text(said, line, names):
    assert said("a.json", whisper_cpp(line)) == list(zip(names * 2, TEXTS))


@pytest.mark.parametrize("line", ["[{name}] {text}", "{name} - {text}", "{name}: {text}"])
def test_names_in_a_segments_text_are_refused_until_they_are_given(read, line):
    with pytest.raises(InputError, match="--speaker"):
        read("a.json", whisper_cpp(line))
    (dialog,) = read("a.json", whisper_cpp(line), speakers=NAMES)
    assert [(t.speaker, t.text) for t in dialog.turns] == TALK
    assert [turn.start for turn in dialog.turns] == [0, 1, 2, 3]
    (dialog,) = read("a.json", whisper_cpp(line), patterns=["{text}"])
    assert dialog.turns[0].text.startswith(line.format(name="Anna", text=TEXTS[0]))


def test_a_change_of_voice_inside_a_segment_is_refused(read):
    with pytest.raises(InputError, match=r"segment 1: .*in the middle"):
        read("a.json", whisper_cpp("{text} [SPEAKER_TURN] Right."))


@pytest.mark.parametrize("spellings", [("bot", "BOT"), ("ai", "AI")])
def test_short_names_that_differ_in_case_are_one_speaker(said, spellings):
    talk = list(zip([spellings[0], "user", spellings[1], "user"], TEXTS))
    segments = [
        {"speaker": who, "text": t, "start": n, "end": n + 1} for n, (who, t) in enumerate(talk)
    ]
    for name, content in [
        ("a.txt", "".join(f"{who}: {text}\n" for who, text in talk)),
        ("a.csv", csv_of([("speaker", "text"), *talk])),
        ("a.json", [{"speaker": who, "text": text} for who, text in talk]),
        ("a.json", {"segments": segments}),
    ]:
        assert said(name, content) == list(zip([spellings[0], "user"] * 2, TEXTS))
