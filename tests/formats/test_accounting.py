"""An unforeseen variant is read right or refused, and the refusal's option settles it."""

import json

import pytest

from da_component import InputError
from tests.formats.files import csv_of

TEXTS = ["Is the van booked?", "Yes, for Friday.", "Who is driving?", "I can do it."]
NAMES = ["Mira Holt", "Tomas Reyl"]
TALK = list(zip(NAMES * 2, TEXTS))
CHAT = list(zip(["user", "assistant"] * 2, TEXTS))
MESSAGES = [{"role": role, "content": text} for role, text in CHAT]


def written(line, talk=TALK):
    return "".join(line.format(n=n, name=name, text=t) + "\n" for n, (name, t) in enumerate(talk))


def captions(cue):
    timing = "00:00:0{n}.000 --> 00:00:0{n}.900"
    return "WEBVTT\n\n" + written(cue.replace("{timing}", timing) + "\n")


def lines(records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize(
    "line",
    [
        "[04/05, 21:1{n}] {name}: {text}",
        "May 4, 9:1{n} PM - {name}: {text}",
        "[Sat May 4 21:1{n}:00 2024] <{name}>: {text}",
        "[{name}] [오후 9:1{n}] {text}",
        "{name} — Today at 9:1{n} PM\n{text}",
        "[{name}] 02:30:0{n}\n{text}",
        "10:00:0{n} Van {name} aan Iedereen:\n\t{text}\n\tBo Li:👍",
        "{name} said:\n{text}",
        "*{name}:* {text}",
    ],
)
def test_messages_without_a_place_in_a_recording(read, line):
    (dialog,) = read("a.txt", written(line))
    assert [(t.speaker, t.text, t.start) for t in dialog.turns] == [(*t, None) for t in TALK]


@pytest.mark.parametrize("name", ["SAM", "PM", "Mark 1"])
def test_a_name_is_no_part_of_a_stamp(said, name):
    talk = list(zip([name, "Ben"] * 2, TEXTS))
    assert said("a.txt", written("{name} 0:0{n}\n{text}", talk)) == talk


@pytest.mark.parametrize(
    ("line", "notice"),
    [
        ("{name}: {text}", "Tomas Reyl has left the chat."),
        ("{name}: {text}", "[End of recording]"),
        ("{name}: {text}", "System: You are a helpful bot."),
        ("[21:1{n}] <{name}> {text}", "[21:19] *** Tomas Reyl has quit (Ping timeout)"),
        ("(09:1{n}:00 PM) {name}: {text}", "(09:19:00 PM) *** Bo Li joined the chat ***"),
        ("4/5/24, 21:1{n} - {name}: {text}", "4/5/24, 21:19 - Bo: a.pdf (Datei angehängt)\na.pdf"),
        (
            "10:00:0{n} Von {name} an Alle:\n\t{text}",
            '10:00:09 Von Bo an Alle:\n\tHat auf "I can do it." mit 👍 reagiert',
        ),
    ],
)
def test_a_notice_is_kept_aside(read, line, notice):
    (dialog,) = read("a.txt", written(line) + notice)
    assert [(turn.speaker, turn.text) for turn in dialog.turns] == TALK
    assert len(dialog.extra["unspoken_messages"]) == 1


def test_what_people_say_of_others_is_no_notice(said):
    talk = [*TALK, ("Mira Holt", "Tomas Reyl left the meeting.")]
    assert said("a.txt", written("{name}: {text}", talk)) == talk


@pytest.mark.parametrize("key", ["role", "speaker"])
def test_system_speaks_only_where_it_is_the_other_party(said, key):
    party = list(zip(["user", "system"] * 2, TEXTS))
    assert said("a.json", [{key: who, "text": text} for who, text in party]) == party
    prompted = [("system", "Be kind."), *CHAT]
    assert said("a.json", [{key: who, "text": text} for who, text in prompted]) == CHAT
    assert said("a.csv", csv_of([(key, "text"), *prompted])) == CHAT


@pytest.mark.parametrize(
    "text",
    [
        written("<p><b>{name}:</b> {text}</p>"),
        str(MESSAGES),
        "From: Mira\nTo: Tomas\nMIME-Version: 1.0\n\nIs the van booked?",
        written("Turn {n} - {name}: {text}"),
        written("{n}\t{name}:\t{text}"),
        written("{text} ({name})"),
        written("10:00:0{n} 開始 {name} に 全員:\n\t{text}"),
    ],
)
def test_a_foreign_text_is_refused(read, text):
    with pytest.raises(InputError, match=r"--from|--pattern|--speaker"):
        read("a.txt", text)


@pytest.mark.parametrize(
    "cue",
    [
        '{n} "{name}" (123)\n{timing}\n{text}',
        "{name}\n{timing}\n{text}",
        "{timing}\n- {name}: {text}",
        '{timing}\n<v {name}><span class="a"><em>{text}</em></span><br>',
    ],
)
def test_where_captions_keep_their_names(said, cue):
    assert said("a.vtt", captions(cue)) == TALK


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vtt", captions("{timing}\n[{name}] {text}")),
        ("a.vtt", captions("{timing}\n{name}\n{text}")),
        ("a.csv", csv_of([["text"], *([f"{name}: {text}"] for name, text in TALK)])),
        ("a.csv", csv_of([["text"], [written("{name}: {text}").replace("\n", " ")]])),
        ("a.json", [{"text": f"{name}: {text}"} for name, text in TALK]),
        ("a.json", [{"text": written("{name}: {text}")}]),
    ],
)
def test_names_left_in_the_text_are_refused_until_they_are_given(said, name, content):
    with pytest.raises(InputError, match="--speaker"):
        said(name, content)
    assert said(name, content, speakers=NAMES) == TALK


@pytest.mark.parametrize("key", ["room", "sessionKey", "dialog_idx", "channel", "episode"])
def test_conversations_are_not_merged_in_silence(read, key):
    log = lines({key: "ab"[n // 2]} | each for n, each in enumerate(MESSAGES))
    with pytest.raises(InputError, match=f"--column 'dialog={key}'"):
        read("a.jsonl", log)
    assert len(read("a.jsonl", log, columns={"dialog": key})) == 2


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.csv", csv_of([("message", "response"), TEXTS[:2], TEXTS[2:]]), {"text": "message"}),
        ("a.json", {"messages": MESSAGES[:2], "response": TEXTS[2]}, {"messages": "messages"}),
        (
            "a.json",
            {"messages": MESSAGES[:2], "choices": [{"message": MESSAGES[3]}]},
            {"messages": "messages"},
        ),
    ],
)
def test_speech_beside_the_turns_is_not_dropped_in_silence(said, name, content, columns):
    with pytest.raises(InputError, match=r"response|choices"):
        said(name, content)
    assert len(said(name, content, columns=columns)) == 2


def test_a_ticket_begins_with_its_own_post_and_loses_its_html(said):
    first, *rest = [{"author": name, "body": f"<div><p>{text}</p></div>"} for name, text in TALK]
    assert said("a.json", first | {"comments": rest}) == TALK
    assert said("a.json", [{"author": "A", "body": "<p>Why?</p>"}]) == [("A", "<p>Why?</p>")]


@pytest.mark.parametrize(
    "date", ["5/4/2024 9:1{} PM", "24.05.2024 21:1{}", "Sat, 04 May 2024 21:1{}:00 +0000"]
)
@pytest.mark.parametrize("way", [1, -1])
def test_dates_in_any_style_give_the_order(said, date, way):
    rows = [(date.format(n), *turn) for n, turn in enumerate(TALK)]
    assert said("a.csv", csv_of([("sent", "sender", "text"), *rows[::way]])) == TALK


def test_dates_that_may_run_either_way_leave_the_order(said):
    rows = [("2/1/2024 9:00", *TALK[0]), ("1/2/2024 9:00", *TALK[1])]
    assert said("a.csv", csv_of([("sent", "sender", "text"), *rows])) == TALK[:2]


@pytest.mark.parametrize(
    "event",
    [
        lambda n, text, final: {"is_final": final, "text": text},
        lambda n, text, final: {
            "results": [{"isFinal": final, "alternatives": [{"transcript": text}]}]
        },
        lambda n, text, final: {
            "result_index": n,
            "results": [{"final": final, "alternatives": [{"transcript": text}]}],
        },
        lambda n, text, final: {
            "message": "AddTranscript" if final else "AddPartialTranscript",
            "results": [{"alternatives": [{"content": word}]} for word in text.split()],
        },
    ],
    ids=["any", "google", "ibm", "speechmatics"],
)
def test_a_stream_is_one_dialog_without_its_interim_results(said, event):
    events = (event(n, text, final) for n, text in enumerate(TEXTS) for final in (False, True))
    assert " ".join(text for _, text in said("a.jsonl", lines(events))) == " ".join(TEXTS)


@pytest.mark.parametrize(
    "record",
    [
        {"status": "error", "text": "Something went wrong"},
        {"name": "BadRequest", "message": "The audio is too short", "code": 400},
        {"messages": [], "error": {"message": "Rate limit"}},
        {"recognizedPhrases": [{"nBest": [{"display": "Hi"}]}, {"recognitionStatus": "Failure"}]},
    ],
)
def test_a_failure_is_no_speech(read, record):
    with pytest.raises(InputError, match="its maker reports"):
        read("a.json", record)


def test_times_that_cannot_be_right(read):
    (dialog,) = read("a.csv", "speaker,start,end,text\nAnna,2.5,1.0,Hello there")
    assert (dialog.turns[0].start, dialog.turns[0].end) == (2.5, None)
    with pytest.raises(InputError, match="neither seconds nor milliseconds"):
        read("a.csv", "speaker,start,end,text\nAnna,0,9000000,Hello there")


def test_a_typed_table_keeps_the_space_after_a_comma(said):
    assert said("a.csv", "speaker, text\nBen, Yes, for Friday.") == [("Ben", TEXTS[1])]


@pytest.mark.parametrize(
    "data", [b"A: It\xe2\x80\x99s fine.\nB: ok\xa0\xff", b"A: Hi\nB: ok \xe2\x80 so"]
)
def test_stray_bytes_do_not_make_utf8_a_code_page(read, data):
    with pytest.raises(InputError, match=r"line 2: the byte .*--encoding"):
        read("a.txt", data)


@pytest.mark.parametrize(
    "line",
    ["21-1{n} {name}: {text}", "[21h1{n}] {name}: {text}", "{name} - {text}", "{name}\n{text}"],
)
def test_two_turns_are_enough_to_show_a_layout(read, line):
    with pytest.raises(InputError, match=r"--pattern|--speaker"):
        read("a.txt", written(line, TALK[:2]))


def test_amounts_are_no_stamps(said):
    talk = list(zip(NAMES * 2, ["3.50 each", "4.20 here", "5.00 then", "6.10 now"]))
    assert said("a.txt", written("{name}: {text}", talk)) == talk


def test_meets_notes_and_its_closing_lines_in_any_language(read):
    notes = "# Notes\n### Summary\nThey agreed on the van.\n* **Van**: booked\n# 📖 Transcript\n"
    closing = "### Transkription nach 00:02:00 beendet\n*Maschinell erstellt.*"
    (dialog,) = read("a.md", notes + written("## Part {n}\n**{name}:** {text}") + closing)
    assert [(turn.speaker, turn.text) for turn in dialog.turns] == TALK
    assert "They agreed on the van." in dialog.extra["heading"]


def test_a_closed_voice_does_not_go_on_in_the_next_cue(said):
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Anna>Up?</v>\n\n00:02.000 --> 00:03.000\nYes."
    assert said("a.vtt", cues) == [("Anna", "Up?"), (None, "Yes.")]


def test_a_terminals_colours_are_not_text(said):
    assert said("a.txt", written("\x1b[32m{name}: {text}\x1b[0m")) == TALK


@pytest.mark.parametrize(
    ("message", "role", "path"),
    [
        (lambda n, who, text: {"sender": who, "content": "text", "body": text}, "text", "body"),
        (
            lambda n, who, text: {"name": f"m/{n}", "by": {"displayName": who}, "text": text},
            "speaker",
            "by.displayName",
        ),
    ],
)
def test_a_usual_key_that_holds_something_else(said, message, role, path):
    messages = [message(n, *turn) for n, turn in enumerate(TALK)]
    with pytest.raises(InputError, match=f"--column '{role}={path}'"):
        said("a.json", messages)
    assert said("a.json", messages, columns={role: path}) == TALK
