"""Small files in the layouts of real exports, with model-written words, and changes of them."""

import json
import random
import re
from pathlib import Path

import pytest

from da_component import InputError, limits, read_dialogs
from tests.formats.test_every_format import SNIPPETS, VALUES, check_usable_or_refused

EXPORTS = Path(__file__).with_name("exports")
EXPECTED = {
    entry["file"]: entry["dialogs"]
    for entry in map(json.loads, (EXPORTS / "expected.jsonl").read_text("utf-8").splitlines())
}
ERRORS = {
    "google_batch_one_failed.json": r"gs://b/b\.wav: .*could not be decoded",
    "whisper_cpp_bad_byte.vtt": "line 7: the byte 0x98 .*--encoding",
}
IN_JSON = [name for name in EXPECTED if ".json" in name]


def reading(dialogs):
    return [[[t.speaker, " ".join(t.text.split())] for t in dialog.turns] for dialog in dialogs]


def records_of(name):
    text = (EXPORTS / name).read_text("utf-8")
    return list(map(json.loads, text.splitlines())) if name.endswith("l") else json.loads(text)


def members(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from members(value[key])


@pytest.mark.parametrize("name", EXPECTED)
def test_an_export_is_read_right_or_its_fault_is_named(name):
    errors = []
    found = reading(read_dialogs(EXPORTS / name, on_error=errors.append))
    assert found == ([] if "bad_byte" in name else EXPECTED[name])
    assert [bool(re.search(ERRORS[name], str(e))) for e in errors] == [True] * (name in ERRORS)


# Nothing else in these files says what these keys say.
ONLY_SIGNS = {
    "whisper_cpp_tdrz.json": {"speaker_turn_next"},
    "slack_day.json": {"subtype"},
    "thread_id.jsonl": {"conversationId", "role"},
    "aistudio.json": {"isThought"},
    "teams_graph.json": {"displayName"},
    "teams_stream.json": {"speakerDisplayName"},
    "instagram_notices.json": {"timestamp_ms"},
    "messenger_edited.json": {"timestamp_ms"},
    "recall.json": {"name"},
    "vcon.json": {"name", "originator", "parties"},
}


@pytest.mark.parametrize("name", [name for name in IN_JSON if name not in ERRORS])
def test_with_any_key_renamed_the_reading_is_the_same_or_refused(read, name):
    keys = {key for _, key in members(records_of(name)) if isinstance(key, str)}
    misread = []
    for key in sorted(keys.difference(ONLY_SIGNS.get(name, ()))):
        for how_many in None, 1:
            record = records_of(name)
            places = [parent for parent, each in members(record) if each == key]
            for parent in places[::-1][:how_many]:
                parent["other"] = parent.pop(key)
            try:
                if reading(read("a.json", record)) != EXPECTED[name]:
                    misread.append((key, how_many))
            except InputError:
                pass
    assert not misread


TALK = [
    ["Mira Holt", "Is the van booked?"],
    ["Tomas Reyl", "Yes, for Friday."],
    ["Mira Holt", "Who is driving?"],
    ["Tomas Reyl", "I can do it."],
]
DATES = [
    "",
    "",
    "4/5/24, ",
    "2024.05.04 ",
    "Sat 4 May ",
    "4 de mayo de 2024 ",
    "2024年5月4日 ",
    "04_05 ",
]
CLOCKS = [
    "9:1{}",
    "21.1{}",
    "21h1{}",
    "0:00:1{}.5",
    "21-1{}",
    "1{}s",
    "170000001{}",
    "9時1{}分",
    "1'1{}",
]
HALVES = ["", "", " PM", " p. m.", " 下午", " Uhr", " CET"]
BRACKETS = ["{}", "[{}]", "({})", "<{}>", "#{}#", "{} -", "{} |"]
LINES = [
    "{stamp} {name}: {text}",
    "{name} {stamp}: {text}",
    "{name}  {stamp}\n{text}\n",
    "{stamp} {name}\n{text}\n",
    "{stamp}\n{name}: {text}",
    "{name}\n{stamp}\n{text}\n",
    "{name}: {stamp} {text}",
    "{stamp}\t{name}\t{text}",
    "{stamp} {name} - {text}",
    "{stamp} <{name}> {text}",
]


@pytest.mark.parametrize("line", LINES)
def test_with_stamps_in_any_style_the_reading_is_the_same_or_refused(read, line):
    draw, misread = random.Random(line), []
    for _ in range(60):
        style = draw.choice(BRACKETS).format("".join(map(draw.choice, [DATES, CLOCKS, HALVES])))
        text = "\n".join(
            line.format(stamp=style.format(number), name=name, text=words)
            for number, (name, words) in enumerate(TALK)
        )
        try:
            found = reading(read("a.txt", text))
        except InputError as error:
            assert "--pattern" in str(error) or "--speaker" in str(error)
        else:
            misread += [(style, found[0][:2])] * (found != [TALK])
    assert not misread


@pytest.mark.parametrize("name", EXPECTED)
def test_damaged_bytes_give_a_result_or_our_error(read, name):
    draw = random.Random(name)
    for _ in range(8):
        data = (EXPORTS / name).read_bytes()
        start = draw.randrange(len(data))
        stop = start + draw.choice([0, 1, 3, 30])
        patch = draw.choice([*SNIPPETS, b"", data[start:stop] * 2])
        check_usable_or_refused(read, name, data[:start] + patch + data[stop:])


@pytest.mark.parametrize("name", IN_JSON)
def test_any_value_anywhere_gives_a_result_or_our_error(read, name):
    draw = random.Random(name)
    for _ in range(15):
        record = records_of(name)
        parent, key = draw.choice(list(members(record)))
        parent[key] = draw.choice(VALUES)
        check_usable_or_refused(read, "a.json", record)


@pytest.mark.parametrize("name", ["vcon.json", "nist.stm", "talkbank.cha", "meet_chat.sbv"])
def test_a_file_past_the_limit_is_refused(monkeypatch, name):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 50)
    with pytest.raises(InputError, match="the limit"):
        list(read_dialogs(EXPORTS / name))
