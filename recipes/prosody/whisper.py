"""Boundaries in real whisper-tiny output for the AMI clips, stripped of its punctuation.

Run `recipes.prosody.transcribe` first. Each channel of a clip is one turn, as Whisper knows no
speakers. The reference is the transcribers' sentences, laid over Whisper's words by alignment.
"""

import json
import sys
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import click
import numpy as np
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from da_builtins.corpora import nxt
from da_builtins.corpora.turns import Said, as_turn
from da_component import Dialog, Word
from da_component.plugin import bare_word
from recipes.conditions import untimed
from recipes.corpora import data_folder
from recipes.prosody.gaps import compare
from recipes.prosody.models import chosen_model, without_acoustics
from recipes.prosody.transcribe import TRANSCRIPTS

# Below this share of matching words, Whisper has made a channel up or heard the other one.
_LEAST_MATCH = 0.4


def sentences(clip: dict[str, Any], speakers: str) -> list[list[Word]]:
    found: list[list[Word]] = []
    for path in data_folder().glob(f"ami/words/{clip['meeting']}.[{speakers}].words.xml"):
        found.append([])
        for word in nxt.parse(path).iter("w"):
            start, end = (float(word.get(key, "nan")) for key in ("starttime", "endtime"))
            if word.text in (".", "?", "!"):
                found.append([])
            elif not word.get("punc") and clip["start"] <= start < clip["end"]:
                found[-1].append(Word(bare_word(word.text or ""), start, end))
    return sorted(filter(None, found), key=lambda sentence: sentence[0].start or 0)


def clips() -> Iterator[Dialog]:
    if not TRANSCRIPTS.is_file():
        sys.exit("Run python -m recipes.prosody.transcribe first.")
    transcripts, folder = json.loads(TRANSCRIPTS.read_text()), data_folder() / "ami-audio"
    for clip in json.loads((folder / "clips.json").read_text()):
        for channel, speakers in enumerate(clip.get("channels", [clip["speakers"]])):
            chunks = transcripts[clip["file"]][channel]
            heard = [
                Word(t, *c["timestamp"]) for c in chunks if (t := bare_word(c["text"].strip()))
            ]
            said = [
                (n, word) for n, words in enumerate(sentences(clip, speakers)) for word in words
            ]
            texts = [word.text for word in heard], [word.text for _, word in said]
            if len(heard) < 2 or Levenshtein.normalized_similarity(*texts) < _LEAST_MATCH:
                continue
            sentence = np.zeros(len(heard), int)
            for tag, first, stop, said_first, _ in Levenshtein.opcodes(*texts):
                for place, (number, _) in zip(range(first, stop), said[said_first:]):
                    sentence[place] = 0 if tag == "delete" else number
            # A word that nobody said goes with the sentence before it.
            runs = groupby(zip(np.maximum.accumulate(sentence), heard), lambda pair: pair[0])
            turn = as_turn([Said("", [word for _, word in run], None) for _, run in runs])
            turns = [replace(turn, channel=channel)]
            yield Dialog(audio=str(folder / clip["file"]), turns=turns)


@click.command(help=__doc__)
@click.option("--model", "name", help="A name or a folder. By default `fused`, trained on MRDA.")
def main(name: str | None) -> None:
    model = chosen_model(name)
    dialogs = list(clips())
    compare(
        [
            ("text alone", model, untimed(dialogs)),
            ("Whisper's times", model, without_acoustics(dialogs)),
            ("times and audio", model, dialogs),
            ("fused with `acoustic`", model.with_settings(fuse_with="acoustic"), dialogs),
        ]
    )


if __name__ == "__main__":
    main()
