"""Words, speakers, acts and cost on the Harper Valley calls, as stereo files and as mono mixes.

python -m benchmarks.recordings DATA/harper-valley MODEL_FOLDER [--keep FOLDER]
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
from itertools import permutations
from pathlib import Path

import click
import numpy as np
import soundfile
from rapidfuzz.distance import LCSseq, Levenshtein

from da_component import Dialog, Turn, load_model, read_dialogs

SIDES = ("agent", "caller")
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
RECOGNISER_ALONE = """
import sys, faster_whisper
model = faster_whisper.WhisperModel(sys.argv[1], device="cpu", compute_type="int8")
for path in sys.argv[3:]:
    sound = faster_whisper.decode_audio(path, split_stereo=sys.argv[2] == "stereo")
    for channel in sound if sys.argv[2] == "stereo" else [sound]:
        list(model.transcribe(channel, word_timestamps=True, vad_filter=True)[0])
"""


def write_calls(corpus: Path, folder: Path) -> dict[str, Dialog]:
    """Put the two sides of each call on one clock, and give what people heard in it."""
    heard = {}
    for path in sorted((corpus / "transcript").glob("*.json")):
        segments, sides = json.loads(path.read_bytes()), []
        for side in SIDES:
            samples, rate = soundfile.read(corpus / "audio" / side / f"{path.stem}.wav")
            own = [s["offset_ms"] - s["start_ms"] for s in segments if s["speaker_role"] == side]
            delay = round(np.median(own) * rate / 1000)
            sides.append(np.pad(samples[max(0, -delay) :], (max(0, delay), 0)))
        length = max(map(len, sides))
        stereo = np.column_stack([np.pad(side, (0, length - len(side))) for side in sides])
        for kind, sound in (("stereo", stereo), ("mono", stereo.mean(1))):
            (folder / kind).mkdir(parents=True, exist_ok=True)
            soundfile.write(folder / kind / f"{path.stem}.wav", sound, rate)
        turns: list[Turn] = []
        for segment in sorted(segments, key=lambda segment: segment["offset_ms"]):
            text = " ".join(re.sub(r"\[.*?\]|<.*?>|\S*~", "", segment["human_transcript"]).split())
            if text and turns and turns[-1].speaker == segment["speaker_role"]:
                text = f"{turns.pop().text} {text}"
            if text:
                turns.append(Turn(text, segment["speaker_role"]))
        heard[f"{path.stem}.wav"] = Dialog(turns=turns)
    return heard


def spoken(dialog: Dialog, speaker: str | None) -> list[tuple[str, object]]:
    """Each word with its act. Digits are spelt out one by one, as the people wrote them."""
    return [
        (DIGITS[int(word)] if word.isdigit() else word, unit.act)
        for turn in dialog.turns
        for unit in (turn.units if turn.speaker == speaker else ())
        for word in re.findall(r"[a-z']+|\d", unit.text.lower())
    ]


def counts(reference: Dialog, found: Dialog) -> np.ndarray:
    """Words, right words, errors and agreeing acts, with the best pairing of the speakers."""
    names = [*{turn.speaker for turn in found.turns}, "nobody"]
    said = sum(len(spoken(found, name)) for name in names)
    best = np.zeros(4)
    for chosen in permutations(names, 2):
        total = np.array([0, 0, said, 0])
        for side, name in zip(SIDES, chosen):
            wanted, got = spoken(reference, side), spoken(found, name)
            texts = [word for word, _ in wanted], [word for word, _ in got]
            blocks = LCSseq.editops(*texts).as_matching_blocks()
            same = [wanted[b.a + n] == got[b.b + n] for b in blocks for n in range(b.size)]
            total += [len(wanted), len(same), Levenshtein.distance(*texts) - len(got), sum(same)]
        best = total if total[1] >= best[1] else best
    return best


def processor_seconds(*arguments: object) -> float:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([sys.executable, *map(str, arguments)], check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure(corpus: Path, model: Path, folder: Path) -> None:
    os.environ |= {"DA_COMPONENT_CACHE": str(folder / "cache"), "OMP_NUM_THREADS": "1"}
    heard = write_calls(corpus, folder)
    references = dict(zip(heard, load_model().tag(list(heard.values()))))
    acts = [act for d in references.values() for side in SIDES for _, act in spoken(d, side)]
    commonest = max(map(acts.count, set(acts))) / len(acts)
    print(f"{len(acts)} words, of which {commonest:.1%} have the commonest act")
    for kind in ("stereo", "mono"):
        calls, result = sorted((folder / kind).iterdir()), folder / f"{kind}.jsonl"
        tag = ["-m", "da_component", "tag", folder / kind, "-o", result, "-j", 1, "--force"]
        transcribed_before = result.exists()
        ours = processor_seconds(*tag, "--recogniser-model", model)
        words, right, errors, agreeing = sum(
            counts(references[str(dialog.id)], dialog) for dialog in read_dialogs(result)
        )
        voices = [len({turn.speaker for turn in each.turns}) for each in read_dialogs(result)]
        print(
            f"{kind}: {right / words:.1%} of the words right and with the right speaker, "
            f"{errors / words:.1%} word errors, {agreeing / right:.1%} of the right words with the "
            f"same act, speakers found {voices}",
            flush=True,
        )
        if not transcribed_before:
            alone = processor_seconds("-c", RECOGNISER_ALONE, model, kind, *calls)
            audio = sum(soundfile.info(call).duration for call in calls)
            print(f"  {audio:.0f} s of audio: {ours:.1f} s, and the recogniser alone {alone:.1f} s")


@click.command(help=__doc__)
@click.argument("corpus", type=Path)
@click.argument("model", type=Path)
@click.option("--keep", type=Path, help="A later run reuses the transcripts, and gives no times.")
def main(corpus: Path, model: Path, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        measure(corpus, model, keep or Path(scratch))


if __name__ == "__main__":
    main()
