"""Details of each vendor's layout, after its documentation or its SDK."""

import json
from base64 import urlsafe_b64encode

import pytest

from da_component import Word


@pytest.mark.parametrize(
    "opening",
    [
        "[04.05.24, 21:10:05] ",
        "\u200e[5/4/24, 9:10:05\u202fPM] ~\u202f",
        "[4.5.2024 klo 21.10.05] ",
        "2024. 5. 4. 오후 9:10 - ",
        "2024/5/4 下午9:10 - ",
        "2024-05-04, 21 h 10 - ",
        "04/05/2024, 9:10 da tarde - ",
        "04.05.24, 9:10 nachm. - ",
        "4.05.24 г., 21:10 ч. - ",
        "٤\u200f/٥\u200f/٢٠٢٤، ٩:١٠ م - ",
        "4/5/24, रात 9:10 - ",
        "[21:10, 04/05/2024] ",
    ],
)
def test_whatsapp_in_any_locale(read, opening):
    messages = [
        "Mira: Details?",
        "+44 7700 900123: Here\nName: Jo\nAge: 4 \u200e<This message was edited>",
        'Mira changed the subject to "Plan: May"',
        "Mira: <Medien ausgeschlossen>",
        "Mira: \u200eimage omitted",
        "Mira: IMG-20240504-WA0001.jpg (file attached)\nLike this?",
    ]
    (dialog,) = read("a.txt", "\n".join(opening + message for message in messages))
    assert [(turn.speaker, turn.text) for turn in dialog.turns] == [
        ("Mira", "Details?"),
        ("+44 7700 900123", "Here Name: Jo Age: 4"),
        ("Mira", "Like this?"),
    ]
    assert len(dialog.extra["unspoken_messages"]) == 5


def test_chatgpt_is_read_along_the_branch_that_was_shown(said):
    def node(parent, role, *parts, kind="text", **more):
        content = {"content_type": kind, "parts": parts}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}

    spoken = {"content_type": "audio_transcription", "text": "Hi"}
    mapping = {
        "root": {"parent": None, "message": None},
        "a": node("root", "user", spoken, kind="multimodal_text"),
        "tried": node("a", "assistant", "Go away"),
        "b": node("a", "assistant", "search it", recipient="web"),
        "c": node("b", "assistant", "Hello"),
    }
    record = [{"mapping": mapping, "current_node": "c"}]
    assert said("a.json", record) == [("user", "Hi"), ("assistant", "Hello")]


def test_thoughts_and_tools_among_the_parts_are_not_said(said):
    parts = [{"type": "thinking", "thinking": "Hm"}, {"type": "tool_result", "content": "4 C"}]
    parts += [{"type": "text", "text": "Cold."}, {"type": "text", "text": "Stay in."}]
    audio = {"role": "assistant", "content": None, "audio": {"data": "UklG", "transcript": "Bye"}}
    found = said("a.json", [{"role": "assistant", "content": parts}, audio])
    assert found == [("assistant", "Cold.\nStay in."), ("assistant", "Bye")]


def test_escapes_of_meta_and_slack(said):
    meta = {"sender_name": "ZoÃ«", "timestamp_ms": 1, "content": "CafÃ©?"}
    assert said("a.json", {"messages": [meta]}) == [("Zoë", "Café?")]
    slack = {"type": "message", "ts": "1.0", "user": "U1", "text": "R&amp;D"}
    assert said("a.json", [slack]) == [("U1", "R&D")]


@pytest.mark.parametrize("key", ["data", "kwargs"])
def test_langchains_wrappers(said, key):
    kinds = {"system": "Be brief.", "human": "Hi", "ai": "Hello"}
    record = [
        {"type": kind if key == "data" else "constructor", key: {"type": kind, "content": text}}
        for kind, text in kinds.items()
    ]
    assert said("a.json", record) == [("human", "Hi"), ("ai", "Hello")]


def test_a_ticket_systems_table_with_the_newest_first(read):
    table = "Ticket ID,Created at,Author name,Comment body\n7,2024-05-04 10:05,Ben,Done.\n"
    table += "8,2024-05-04 10:03,Cem,Help\n7,2024-05-04 10:01,Anna,Please refund it.\n"
    found = [(d.id, [turn.speaker for turn in d.turns]) for d in read("a.csv", table)]
    assert found == [("7", ["Anna", "Ben"]), ("8", ["Cem"])]


def words_of(record, read):
    return [(turn.speaker, turn.words) for turn in read("a.json", record)[0].turns]


HELLO = [Word("Hello", 1, 1.5), Word("there.", 1.5, 2)]


def test_azure_batch_and_fast(read):
    def ticks(word, start):
        return {"word": word, "offsetInTicks": start * 1e7, "durationInTicks": 5e6}

    best = {"display": "Hello there.", "words": [ticks("hello", 1), ticks("there", 1.5)]}
    assert words_of({"recognizedPhrases": [{"speaker": 1, "nBest": [best]}]}, read) == [
        ("1", HELLO)
    ]
    words = [
        {"text": w.text, "offsetMilliseconds": w.start * 1000, "durationMilliseconds": 500}
        for w in HELLO
    ]
    phrases = [{"speaker": 1, "text": "Hello there.", "words": words}]
    assert words_of({"combinedPhrases": [], "phrases": phrases}, read) == [("1", HELLO)]


def test_punctuation_of_rev_and_speechmatics(read):
    items = [("Hello", 1, 1.5), ("there", 1.5, 2), (".", 2, 2)]
    elements = [
        {"type": "punct" if text == "." else "text", "value": text, "ts": start, "end_ts": end}
        for text, start, end in items
    ]
    elements.insert(1, {"type": "punct", "value": " "})
    assert words_of({"monologues": [{"speaker": 0, "elements": elements}]}, read) == [("0", HELLO)]
    results = [
        {
            "type": "punctuation" if text == "." else "word",
            "start_time": start,
            "end_time": end,
            "alternatives": [{"content": text, "speaker": "UU"}],
        }
        for text, start, end in items
    ]
    assert words_of({"results": results}, read) == [(None, HELLO)]


def test_a_sound_that_elevenlabs_heard_is_no_word(read):
    words = [{"text": w.text, "start": w.start, "end": w.end, "type": "word"} for w in HELLO]
    words.append({"text": "(laughs)", "start": 2, "end": 3, "type": "audio_event"})
    assert words_of({"text": "Hello there. (laughs)", "words": words}, read) == [(None, HELLO)]


def test_deepgrams_interim_results_are_not_read_twice(said):
    def result(text, final):
        return {"is_final": final, "channel": {"alternatives": [{"transcript": text}]}}

    stream = [{"type": "SpeechStarted", "channel": [0]}, result("So", False), result("So we", True)]
    stream.append({"type": "Metadata", "duration": 2.0})
    assert said("a.jsonl", "\n".join(map(json.dumps, stream))) == [(None, "So we")]


def test_a_vcons_encoded_text_and_its_transcript(read):
    body = urlsafe_b64encode("Café?".encode()).decode().rstrip("=")
    record = {
        "vcon": "0.3.0",
        "parties": [{"tel": "+1"}, {"name": "Tom"}],
        "dialog": [{"type": "text", "parties": [1, 0], "encoding": "base64url", "body": body}],
        "analysis": [{"type": "transcript", "body": {"segments": [{"text": "Hi", "speaker": 0}]}}],
    }
    found = [(t.speaker, t.text) for dialog in read("a.json", record) for t in dialog.turns]
    assert found == [("Tom", "Café?"), ("0", "Hi")]


def test_the_codes_and_bullets_of_chat(read):
    text = "@Begin\n*CHI:\t<I want> [/] &-um I want\n\t(be)cause (.) &=laughs tea@f +... "
    (turn,) = read("a.cha", text + "\x151000_2500\x15\n*MOT:\t0 .\n@End\n")[0].turns
    assert (turn.text, turn.start, turn.end) == ("I want um I want because tea ...", 1, 2.5)


def test_the_labels_and_gaps_of_stm(said):
    text = ";; note\nr 1 a 0 1 <o,f0,male> so we\nr 1 x 1 2 ignore_time_segment_in_scoring\n"
    assert said("a.stm", text) == [("a", "so we")]


@pytest.mark.parametrize(
    "text",
    [
        "Mon, 01/20/2020\n9:00 AM   Anna   Up?\nTue, 01/21/2020\n8:00 AM   Ben   Yes.",
        "00:05:32  Anna  Up?\n00:05:40  Ben  Yes.",
        "Anna 0 minutes 3 seconds\nUp?\nBen 1 minute\nYes.",
        "Call\nSUMMARY KEYWORDS\nvan, friday\n\nAnna  00:01\nUp?\n\nBen  00:02\nYes.",
        "### 00:00:00 {#00:00:00}\n**Anna:** Up?\n### 00:01:05 {#00:01:05}\n**Ben:** Yes\\.",
        "[5/4/2024 9:10 PM] Anna\nUp?\n[5/4/2024 9:11 PM] Ben\nYes.\n"
        "==========\nExported 2 message(s)\n==========",
        "15.04.16, 15:04 - Trip: Messages and calls are end-to-end encrypted.\n"
        "15.04.16, 15:05 - Anna: Up?\n15.04.16, 15:06 - Ben: Yes.",
    ],
    ids=["line", "krisp", "teams", "otter", "meet", "discord", "whatsapp"],
)
def test_what_programs_write_around_the_words(said, text):
    assert said("a.md", text) == [("Anna", "Up?"), ("Ben", "Yes.")]


def test_what_meta_writes_in_a_persons_name_is_no_speech(said):
    texts = ["Anna left the group.", "Ben left the group.", "Liked a message"]
    messages = [{"sender_name": "Anna Lee", "timestamp_ms": 1, "content": text} for text in texts]
    assert said("a.json", {"messages": messages}) == [("Anna Lee", "Ben left the group.")]


def test_replies_inside_a_comment_are_turns(said):
    comment = {"author": "A", "text": "Why?", "replies": [{"author": "B", "text": "So."}]}
    assert said("a.json", {"comments": [comment]}) == [("A", "Why?"), ("B", "So.")]


def test_whisper_cpps_marks_in_plain_text(said):
    text = "[00:00.000 --> 00:01.000]  Up? [SPEAKER_TURN]\n[00:01.000 --> 00:02.000]  Yes.\n"
    text += "[00:02.000 --> 00:09.000]  [BLANK_AUDIO]"
    assert said("a.txt", text) == [(None, "Up?"), (None, "Yes.")]
