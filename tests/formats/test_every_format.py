import io
import json
import random
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from da_component import InputError, Turn, Word, limits, read_dialogs
from da_component.plugin import TurnView, decode_dialog, encode_dialog
from tests.formats import files
from tests.toy import toy_dialogs

every_format = pytest.mark.parametrize("write", files.WRITERS, ids=lambda write: write.__name__)
TURNS = [Turn(t.text, t.speaker, words=t.words) for t in toy_dialogs(1, timed=True)[0].turns]
WORDS = [
    "yes",
    "Café",
    "naïve",
    "it’s",
    "£20",
    '"so"',
    "R&D",
    "1,000",
    "3.50",
    "=1+1",
    "привет",
    "👍",
]
SNIPPETS = b'" "" , ; : \n \r \0 \xff \xef\xbb\xbf { } [ ] < > & - --> null NaN 1e999 -1'.split(
    b" "
)
SNIPPETS += [b"9" * 5000, b"[" * 3000, b"\\ud800", "²".encode(), b" ", b"\t", b"nan"]
VALUES = [None, [], {}, "", " ", "a b", "nan", -1, 0, 1e308, 10**30, True, [None], [[]], {"a": 1}]


def spoken(sentences):
    turns, clock = [], 1
    for number, sentence in enumerate(sentences):
        texts = [*sentence, "end."]
        words = [Word(text, (clock + n) / 4, (clock + n + 1) / 4) for n, text in enumerate(texts)]
        clock += len(words) + 1
        turns.append(Turn(" ".join(texts), ("Anna", "Ben")[number % 2], words=words))
    return turns


def check_usable_or_refused(read, name, content):
    """What is read can be tagged, written, and read again."""
    with suppress(InputError):
        for dialog in read(name, content):
            for turn in dialog.turns:
                TurnView.of(turn)
            line = encode_dialog(dialog)
            try:
                assert len(decode_dialog(line).turns) == len(dialog.turns)
            except InputError as error:
                pytest.fail(f"our own output is refused: {error}")


@every_format
@settings(max_examples=8)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=20), min_size=2, max_size=5))
def test_no_word_is_lost_or_doubled_and_the_speakers_stay_apart(said, write, sentences):
    turns = spoken(sentences)
    found = said("call" + files.WRITERS[write], write(turns))
    assert [text for _, text in found] == [turn.text for turn in turns]
    first, second = found[0][0], found[1][0]
    assert None not in (first, second) and first != second
    assert [speaker for speaker, _ in found] == [(first, second)[n % 2] for n in range(len(turns))]


@pytest.mark.parametrize(
    "name", ["jsonl", "whisper", "deepgram", "assemblyai", "amazon", "google", "ctm"]
)
def test_word_times_are_kept(read, name):
    write = getattr(files, name)
    (dialog,) = read("call" + files.WRITERS[write], write(TURNS))
    assert [turn.words for turn in dialog.turns] == [turn.words for turn in TURNS]


@every_format
def test_the_format_is_recognised_without_a_file_name(write, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(write(TURNS))))
    (dialog,) = read_dialogs("-")
    assert [turn.text for turn in dialog.turns] == [turn.text for turn in TURNS]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("write", [w for w in files.WRITERS if w not in (files.xlsx, files.docx)])
def test_files_as_windows_saves_them(said, write, encoding):
    turns, name = spoken([WORDS, WORDS]), "call" + files.WRITERS[write]
    text = write(turns).decode().replace("\r\n", "\n").replace("\n", "\r\n")
    assert said(name, text.encode(encoding)) == said(name, write(turns))


@every_format
def test_an_empty_file_is_an_error(read, write):
    with pytest.raises(InputError, match=r"call.*no text"):
        read("call" + files.WRITERS[write], b"")


@every_format
def test_a_file_past_the_limit_is_refused(read, write, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 100)
    with pytest.raises(InputError, match="the limit"):
        read("call" + files.WRITERS[write], write(TURNS * 20))


@every_format
@given(seed=st.integers(0, 10**9))
def test_damaged_bytes_give_a_result_or_our_error(read, write, seed):
    draw, data = random.Random(seed), write(TURNS[:3])
    for _ in range(draw.randint(1, 3)):
        start = draw.randrange(len(data) + 1)
        stop = start + draw.choice([0, 1, 1, 3, 30, 300, len(data)])
        data = data[:start] + draw.choice([*SNIPPETS, b"", data[start:stop] * 2]) + data[stop:]
    check_usable_or_refused(read, "call" + files.WRITERS[write], data)


@pytest.mark.parametrize("write", [w for w, suffix in files.WRITERS.items() if "json" in suffix])
@given(seed=st.integers(0, 10**9))
def test_any_value_anywhere_in_json_gives_a_result_or_our_error(read, write, seed):
    def places(value):
        keys = (
            range(len(value)) if isinstance(value, list) else value if type(value) is dict else ()
        )
        for key in keys:
            yield value, key
            yield from places(value[key])

    draw, record = random.Random(seed), json.loads(write(TURNS[:2]))
    parent, key = draw.choice(list(places(record)))
    parent[key] = draw.choice(VALUES)
    if draw.random() < 0.2:
        del parent[key]
    check_usable_or_refused(read, "call.json", record)


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 100_000])
@pytest.mark.parametrize(
    "record",
    [
        '{"turns": [{"text": "hi", "x": %s}]}',
        '{"messages": [{"role": "user", "content": "hi", "x": %s}]}',
    ],
)
def test_deep_nesting_is_refused(read, record, depth):
    with pytest.raises(InputError, match="nested more than"):
        read("deep.jsonl", record % ("[" * depth + "]" * depth))
