"""Talk share from `summarise`, beside the sum of the source's own intervals.

    python -m recipes.talk_share [STEREO_FOLDER]

The intervals are read here, apart from our readers. The folder is the one of that name that
`benchmarks.recordings` makes of the Harper Valley calls; it needs the `speech` extra.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from da_component import read_dialogs, summarise
from recipes.corpora import data_folder

Talk = Iterable[tuple[str | None, float]]
"""A speaker and a number of seconds, for each interval."""


def textgrids(paths: list[Path]) -> Talk:
    for path in paths:
        text = path.read_text("utf-8")
        [name] = re.findall(r'name = "(.*)"', text)
        for start, end in re.findall(r'xmin = (\S+)\s+xmax = (\S+)\s+text = "[^"]', text):
            yield name, float(end) - float(start)


def captions(path: Path) -> Talk:
    def seconds(time: str) -> float:
        return sum(float(part) * size for part, size in zip(time.split(":"), (3600, 60, 1)))

    for start, end, name in re.findall(r"(\S+) --> (\S+)\n(?:(.*?): )?", path.read_text("utf-8")):
        yield name or None, seconds(end) - seconds(start)


def elan(path: Path) -> Talk:
    root = ElementTree.parse(path).getroot()
    times = {slot.get("TIME_SLOT_ID"): slot.attrib["TIME_VALUE"] for slot in root.iter("TIME_SLOT")}
    for name in "AB":
        for each in root.iterfind(f"TIER[@TIER_ID='{name}-utts']//ALIGNABLE_ANNOTATION"):
            start, end = (int(times[each.get(f"TIME_SLOT_REF{number}")]) for number in (1, 2))
            if (each[0].text or "").strip():
                yield name, (end - start) / 1000


def deepgram(path: Path) -> Talk:
    for each in json.loads(path.read_bytes())["results"]["utterances"]:
        yield str(each["speaker"]), each["end"] - each["start"]


def ami(corpus: Path, meeting: object) -> Talk:
    """The transcribers' segments, without those that hold only a laugh or a noise."""
    for path in corpus.glob(f"segments/{meeting}.*"):
        words = (corpus / "words" / path.name.replace("segments", "words")).read_text("latin-1")
        spoken = set(map(int, re.findall(r'<w nite:id="[^"]*words(\d+)"', words)))
        for segment in ElementTree.parse(path).getroot():
            ids = [int(id) for id in re.findall(r"words(\d+)\)", segment[0].attrib["href"])]
            if ids and not spoken.isdisjoint(range(ids[0], ids[-1] + 1)):
                start, end = (float(segment.attrib[f"transcriber_{s}"]) for s in ("start", "end"))
                yield path.name.split(".")[1], end - start


def harper_valley(path: Path) -> Talk:
    for each in json.loads(path.read_bytes()):
        if re.sub(r"\[.*?\]|<.*?>", "", each["human_transcript"]).strip():
            yield f"Speaker {1 + (each['speaker_role'] == 'caller')}", each["duration_ms"] / 1000


def samples(folder: Path) -> Iterator[tuple[str, Any, Talk]]:
    grids = sorted(folder.glob("praat/day1_*"))
    yield "A consultation, a TextGrid for each speaker", grids, textgrids(grids)
    for name, file, read in (
        ("A Zoom meeting's captions", "zoom/meeting001_transcript.vtt", captions),
        ("An ELAN file", "elan/r1.eaf", elan),
        ("Deepgram's words, against its utterances", "deepgram/dg_speakers.json", deepgram),
    ):
        yield name, folder / file, read(folder / file)


def differences(source: Any, talk: Talk) -> list[float]:
    """For each speaker, in percentage points."""
    seconds: dict[str | None, float] = defaultdict(float)
    for speaker, length in talk:
        seconds[speaker] += length
    ours = {row["speaker"]: row["talk_share"] for row in summarise(source)}
    total = sum(seconds.values())
    return [100 * abs(ours.get(name, 0) - seconds[name] / total) for name in {*ours, *seconds}]


def report(name: str, points: list[float]) -> None:
    within = f"{sum(each <= 2 for each in points)} of {len(points)}"
    print(f"| {name} | {within} | {sum(points) / len(points):.1f} | {max(points):.1f} |")


def main(recordings: list[Path]) -> None:
    data = data_folder()
    print("| Input | Speakers within 2 points | Mean difference | Largest |\n" + "| --- " * 4 + "|")
    for name, source, talk in samples(data / "samples"):
        report(name, differences(source, talk))
    meetings = read_dialogs(data / "ami", split="test", as_spoken=True)
    report(
        "AMI's test meetings: words, against the transcribers' segments",
        [each for one in meetings for each in differences(one, ami(data / "ami", one.id))],
    )
    if recordings:
        heard = data / "harper-valley/transcript"
        calls = [(call, harper_valley(heard / f"{call.stem}.json")) for call in recordings]
        report(
            "Harper Valley's calls: stereo audio, against the corpus's segments",
            [each for call in calls for each in differences(*call)],
        )


if __name__ == "__main__":
    main([call for folder in sys.argv[1:] for call in sorted(Path(folder).glob("*.wav"))])
