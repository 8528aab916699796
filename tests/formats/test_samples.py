"""Each sample's words and speakers, against a plain reading of the file that shares no code."""

import json
import re
from xml.etree import ElementTree

import pytest

from da_component import load_model, read_dialogs


def whisper(path):
    return [(None, segment["text"]) for segment in json.loads(path.read_bytes())["segments"]]


def deepgram(path):
    words = json.loads(path.read_bytes())["results"]["channels"][0]["alternatives"][0]["words"]
    return [(word.get("speaker"), word["punctuated_word"]) for word in words]


def assemblyai(path):
    return [("A", json.loads(path.read_bytes())["text"])]


def amazon(path):
    return [(None, json.loads(path.read_bytes())["results"]["transcripts"][0]["transcript"])]


def google(path):
    words = json.loads(path.read_bytes())["results"][-1]["alternatives"][0]["words"]
    return [(word["speakerTag"], word["word"]) for word in words]


def ctm(path):
    return [(None, line.split()[4]) for line in path.read_text().splitlines()]


def captions(path):
    cues = re.findall(r"-->.*\n(?:(\w+ \w+): )?(.*)", path.read_text("utf-8"))
    return [(speaker or None, text) for speaker, text in cues]


def consultation(path):
    speaker = path.stem.rpartition("_")[2].title()
    return [(speaker, untagged(text)) for text in re.findall(r'text = "(.*)"', path.read_text())]


def rhapsodie(path):
    tier = path.read_text("utf-16").split('name = "word"')[1].split("item [")[0]
    return [("$L1", text) for text in re.findall(r'text = "(.*)"', tier) if text != "_"]


def elan(path):
    tiers = {tier.get("TIER_ID"): tier for tier in ElementTree.parse(path).iter("TIER")}
    values = [
        (who, value) for who in "AB" for value in tiers[f"{who}-utts"].iter("ANNOTATION_VALUE")
    ]
    return [(who, untagged(value.text or "")) for who, value in values]


def untagged(text):
    return re.sub(r"<[^<>]*>", "", re.sub(r"<[^<>]*/>", " ", text))


def by_speaker(pairs):
    words = {}
    for speaker, text in pairs:
        pieces = [piece.rstrip(".,") for piece in text.split()]  # A mark may stand after a tag.
        words.setdefault(None if speaker is None else str(speaker), []).extend(filter(None, pieces))
    return words


SAMPLES = {
    "whisper/*.json": whisper,
    "whisper/*.srt": captions,
    "whisper/*.vtt": captions,
    "zoom/*": captions,
    "deepgram/*": deepgram,
    "assemblyai/*": assemblyai,
    "aws/*": amazon,
    "google/*": google,
    "ctm/*": ctm,
    "praat/day1*": consultation,
    "praat/Rhap*.TextGrid": rhapsodie,
    "elan/*": elan,
}


@pytest.mark.parametrize("pattern", SAMPLES)
def test_a_sample_is_tagged_with_its_own_words_and_speakers(data, pattern):
    paths = sorted((data / "samples").glob(pattern))
    assert paths
    for path in paths:
        (dialog,) = load_model().tag(read_dialogs(path))
        tagged = [(turn.speaker, unit.text) for turn in dialog.turns for unit in turn.units]
        assert by_speaker(tagged) == by_speaker(SAMPLES[pattern](path))


def test_the_whole_folder_needs_no_option(data):
    dialogs = {dialog.id: dialog for dialog in read_dialogs(data / "samples")}
    turns = dialogs["praat/day1_consultation01.TextGrid"].turns
    assert [turn.speaker for turn in turns[:4]] == ["Doctor", "Patient", "Doctor", "Patient"]
