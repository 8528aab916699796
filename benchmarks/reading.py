"""The time to read each format, beside the time to tag what was read.

The same AMI meeting is written in every format. The sample files follow as they are.
"""

import argparse
import tempfile
from pathlib import Path

from msgspec.structs import replace

from benchmarks.timing import seconds
from da_component import Model, Turn, load_model, read_dialogs
from da_component.files.inputs import list_inputs
from recipes.corpora import data_folder
from tests.formats.files import WRITERS


def meeting(data: Path) -> list[Turn]:
    """Laid end to end, since not every format can hold overlaps."""
    turns, clock = [], 0.0
    for turn in next(read_dialogs(data / "ami", split="dev")).turns:
        words = []
        for word in turn.words or ():
            words.append(replace(word, start=round(clock, 2), end=round(clock + 0.25, 2)))
            clock += 0.3
        turns.append(Turn(" ".join(word.text for word in words), turn.speaker, words=words))
    return [turn for turn in turns if turn.words]


def report(name: str, paths: tuple[Path, ...], model: Model) -> None:
    dialogs = list(read_dialogs(paths))
    words = sum(len(turn.text.split()) for dialog in dialogs for turn in dialog.turns)
    reading = seconds(lambda: list(read_dialogs(paths)), 9) / words * 1e6
    tagging = seconds(lambda: list(model.tag(dialogs)), 2) / words * 1e6
    print(f"{name:48} {words:6} {reading:8.2f} {tagging:8.1f} {reading / tagging:7.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="en-general")
    model = load_model(parser.parse_args().model)
    data = data_folder()
    turns = meeting(data)
    print(f"{'microseconds a word':48} {'words':>6} {'reading':>8} {'tagging':>8} {'share':>7}")
    with tempfile.TemporaryDirectory() as folder:
        for write, suffix in WRITERS.items():
            path = Path(folder, write.__name__ + suffix)
            path.write_bytes(write(turns))
            report(path.name, (path,), model)
    for each in list_inputs(data / "samples"):
        report(each.name, each.paths, model)


if __name__ == "__main__":
    main()
