import json

import pytest

from da_component import Entity, InputError, Turn

TALK = [("Anna Lee", "Hello: it is 10:30."), ("Ben", "Hi.")]


@pytest.mark.parametrize(
    "layout",
    [
        "{name}: {text}",
        "{name}:{text}",
        "**{name}:** {text}",
        "{name} :\t{text}\n",
        "{name}:\n{text}\n",
        "{name}\t{text}",
    ],
)
def test_layouts_without_times(said, layout):
    assert said("a.txt", "\n".join(layout.format(name=n, text=t) for n, t in TALK)) == TALK


@pytest.mark.parametrize(
    "layout",
    [
        "[00:{time}] {name}: {text}",
        "{time} {name}: {text}",
        "({time}) - {name}: {text}",
        "[{time} - 09:00] {name}: {text}",
        "{name} ({time}): {text}",
        "{name} [{time}]: {text}",
        "{name}: [{time}] {text}",
        "{name}  {time}\n{text}\n",
        "[{name}] 00:{time}\n{text}\n",
        "{time}\n{name}: {text}",
        "{time} {name}\n{text}\n",
        "00:{time}\t{name}\t{text}",
        "{name}\t{time}\t{text}",
        "{name}\t{time}\n{text}",
    ],
)
def test_layouts_with_times(read, layout):
    lines = [layout.format(name=n, text=t, time=f"01:0{p}") for p, (n, t) in enumerate(TALK)]
    turns = read("a.txt", "\n".join(lines))[0].turns
    assert [(turn.speaker, turn.text) for turn in turns] == TALK
    assert [turn.start for turn in turns] == [60, 61]


@pytest.mark.parametrize("stamp", ["[2024-03-12 10:01:02]", "12/03/24, 10:01 -", "[9:05 PM]"])
def test_a_time_of_day_is_kept_as_it_is(read, stamp):
    turns = read("a.txt", f"{stamp} Anna: Hi\n{stamp} Anna: You there?\n")[0].turns
    extra = {"timestamp": stamp.strip("[] -")}
    assert turns == [Turn("Hi", "Anna", extra=extra), Turn("You there?", "Anna", extra=extra)]


def test_wrapped_lines_belong_to_the_turn_above(said):
    text = (
        "Anna: I think\nthe thing is: we meet at\n10:30 or so, see\nhttps://example.org\nBen: Fine"
    )
    first = "I think the thing is: we meet at 10:30 or so, see https://example.org"
    assert said("a.txt", text) == [("Anna", first), ("Ben", "Fine")]


def test_a_sentence_that_ends_in_a_time_is_no_heading(said):
    assert said("a.txt", "Anna: Come on\nFriday 10:30\nBen: Fine") == [
        ("Anna", "Come on Friday 10:30"),
        ("Ben", "Fine"),
    ]


def test_without_speakers_each_line_is_a_turn(said):
    lines = ["I have a question: where is it?", "10:30 works for me", "Thanks"]
    assert said("a.txt", "\n".join(lines)) == [(None, line) for line in lines]


def test_one_label_far_down_a_list_does_not_swallow_the_rest(said):
    lines = ["hello", "i need help", "it is late", "Order ID: 1234", "cancel it", "thanks"]
    assert said("a.txt", "\n".join(lines)) == [(None, line) for line in lines]


@pytest.mark.parametrize("more", ["The thing is: I cannot come", "10:00 intro\n10:30 demo"])
def test_the_further_lines_of_a_message_stay_whole(said, more):
    found = said("a.txt", f"Anna: Listen.\n{more}\n" + "Ben: Yes.\nAnna: Good.\n" * 6)
    assert found[0] == ("Anna", " ".join(["Listen.", *more.split()]))


def test_an_answer_that_looks_like_a_heading_is_not_lost(said):
    text = "Anna  0:03\nWhen?\nBen  0:05\nMonday 10:30\nAnna  0:09\nFine."
    assert said("a.txt", text) == [("Anna", "When?"), ("Ben", "Monday 10:30"), ("Anna", "Fine.")]


@pytest.mark.parametrize(
    "text",
    [
        "Yes:",
        "hello\nYes:",
        "Yes:\nI want it\nthanks",
        "hello\nMy Order:",
        "when can you come\nMonday 10:30\nTuesday 11:00",
        "Monday 10:30\nor else\nTuesday 11:00\nthanks",
        "When\nMonday 10:30\nor else\nMonday 11:00\nthanks",
        "Where\nRoom B 10:30\nor else\nMain Hall 2:15 PM\nthanks",
        "when can you come\n10:30\nor later\n11:00 works too",
    ],
)
def test_lines_that_only_look_like_headings_are_speech(said, text):
    assert said("a.txt", text) == [(None, line) for line in text.split("\n")]


@pytest.mark.parametrize(
    "more",
    ["Yes:", "Like This:", "Apples\t3 kg\nPears\t4 kg", "Room B 10:30\nor\nHall 11:00\nthen"],
)
def test_such_lines_stay_in_their_speakers_turn(said, more):
    found = said("a.txt", f"Anna: Well?\n{more}\nBen: Good.")
    assert found == [("Anna", " ".join(["Well?", *more.split("\n")])), ("Ben", "Good.")]


def test_two_headings_under_a_title_are_no_times_of_day(said):
    text = "Weekly sync\nAnna  1:03\nHello.\nBen  1:09\nHi."
    assert said("a.txt", text) == [("Anna", "Hello."), ("Ben", "Hi.")]


def test_initials_may_spell_an_answer(said):
    assert [who for who, _ in said("a.txt", "OK: Hi.\nAB: Yes?\nOK: Bye.")] == ["OK", "AB", "OK"]


@pytest.mark.parametrize("text", ["1\tHello there.\n2\tHi.", "Hello\tgreeting\nThanks\tthank"])
def test_a_number_or_an_example_before_a_tab_is_no_name(said, text):
    assert said("a.txt", text) == [(None, line) for line in text.split("\n")]


def test_names_in_lower_case_and_other_scripts(said):
    assert said("a.txt", "user: hi\nbot: hello") == [("user", "hi"), ("bot", "hello")]
    assert said("a.txt", "客服：你好\n顾客：谢谢") == [("客服", "你好"), ("顾客", "谢谢")]


MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": [{"type": "text", "text": "Hi"}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": []},
    {"role": "tool", "content": "{}"},
    {"role": "assistant", "content": "Hello", "name": "Bot", "channel": "web"},
]


@pytest.mark.parametrize(
    "content", [MESSAGES, {"messages": MESSAGES}, "\n".join(map(json.dumps, MESSAGES))]
)
def test_only_what_people_would_see_is_a_turn(read, content):
    (dialog,) = read("a.json", content)
    assert dialog.turns == [
        Turn("Hi", "user", role="user"),
        Turn("Hello", "Bot", role="assistant", extra={"own:channel": "web"}),
    ]
    assert len(dialog.extra["unspoken_messages"]) == 3


def test_a_chat_on_each_line(read):
    chats = [{"id": 5, "messages": MESSAGES}, {"conversations": [{"from": "human", "value": "Yo"}]}]
    dialogs = read("a.jsonl", "\n".join(map(json.dumps, chats)))
    assert [(dialog.id, dialog.turns[0].text) for dialog in dialogs] == [
        (5, "Hi"),
        ("a.jsonl#2", "Yo"),
    ]


@pytest.mark.parametrize(
    ("who", "more"),
    [
        ("role", {"start": 0, "end": 1}),
        ("role", {"status": "completed"}),
        ("speaker", {"audio_url": "a.wav"}),
        ("sender", {}),
        ("author", {}),
    ],
)
def test_messages_keep_their_speakers_whatever_else_they_hold(said, who, more):
    assert said("a.json", [{who: name, "text": text, **more} for name, text in TALK]) == TALK


def test_a_speaker_called_system_speaks(said):
    assert said("a.json", [{"speaker": "system", "text": "Hi"}]) == [("system", "Hi")]


def test_a_messages_one_other_key_is_kept(read):
    (dialog,) = read("a.json", {"messages": [{"by": "Anna", "text": "Hi"}]})
    assert dialog.turns == [Turn("Hi", extra={"by": "Anna"})]


@pytest.mark.parametrize("step", [1, -1])
def test_lines_of_text_keep_their_keys_whichever_comes_first(read, step):
    lines = [{"text": "Hi"}, {"text": "Yo", "speaker": "Ben", "id": 2}, {"text": "So", "mood": 1}]
    turns = [Turn("Hi"), Turn("Yo", "Ben", 2), Turn("So", extra={"mood": 1})]
    (dialog,) = read("a.jsonl", "\n".join(map(json.dumps, lines[::step])))
    assert dialog.turns == turns[::step]


def test_a_broken_message_takes_no_other_down(said):
    errors = []
    assert said("a.jsonl", '{"text": "Hi"}\n{"text": so}\n', on_error=errors.append) == [
        (None, "Hi")
    ]
    assert "line 2" in str(errors[0])


def test_a_log_of_several_conversations_gives_a_dialog_for_each(read):
    log = [{"conversation_id": id, "role": "user", "content": "Hi"} for id in (7, 8, 7)]
    assert [(dialog.id, len(dialog.turns)) for dialog in read("a.json", log)] == [(7, 2), (8, 1)]


def test_content_that_is_no_text_is_named(read):
    with pytest.raises(InputError, match="item 2"):
        read("a.json", [MESSAGES[1], {"role": "user", "content": {"a": 1}}])


PARSED = {"intent": {"name": "go"}, "entities": [{"entity": "city", "start": 3, "end": 7}]}
EVENTS = [
    {"event": "session_started"},
    {"event": "user", "text": "/session_start"},
    {"event": "user", "text": "To Rome", "message_id": "m1", "parse_data": PARSED},
    {"event": "slot", "name": "city", "value": "Rome"},
    {"event": "bot", "text": None, "data": {"image": "map.png"}},
    {"event": "bot", "text": "When?", "timestamp": 1.7e9},
]


def test_a_rasa_tracker(read):
    (dialog,) = read("a.json", {"sender_id": "u", "latest_message": {}, "events": EVENTS})
    assert dialog.id == "u"
    assert dialog.turns == [
        Turn(
            "To Rome",
            "user",
            "m1",
            role="user",
            entities=[Entity(3, 7, "city")],
            extra={"intent": "go"},
        ),
        Turn("When?", "bot", role="bot", extra={"timestamp": 1.7e9}),
    ]


def test_events_from_a_broker_are_sorted_into_conversations(read):
    lines = [json.dumps({"sender_id": who, **event}) for event in EVENTS for who in "uv"]
    assert [(d.id, len(d.turns)) for d in read("a.log", "\n".join(lines))] == [("u", 2), ("v", 2)]
