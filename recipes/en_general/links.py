"""Train the linker on a model's acts and cues, and add it to the model's folder.

    python -m recipes.en_general.links MODEL_FOLDER

A model that lies inside that folder gets the same linker.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from random import Random

import msgspec
from msgspec.structs import replace

from da_builtins.linker.lessons import Lesson
from da_builtins.linker.training import Options, train_linker
from da_component import Dialog, Model, load_model
from da_component.plugin import PartFiles
from da_component.records.bare import bare_dialog
from da_component.tagging.manifest import FORMAT_VERSION, MANIFEST, Manifest, digests, read_folder
from da_component.tagging.model import model_folder
from recipes.corpora import load
from recipes.en_general.link_data import (
    at_once,
    in_a_row,
    meetings,
    observed,
    said_again,
    with_our_links,
    with_repairs,
)
from recipes.en_general.link_variants import (
    after_a_receipt,
    around_two_questions,
    cut_in_two,
    put_off,
    restated,
    turned_round,
    two_questions,
)
from recipes.en_general.written_text import LANGUAGES, held_out, without_held_out, written_scenes

_NAME, _FOLDER = "linker", "annotator_linker/"
_LONG_TALKS, _CHAT_ROOMS, _REPEATS = 120, 300, 600


def lessons(model: Model) -> Iterator[Lesson]:
    draw = Random(0)
    scenes = [with_repairs(written_scenes(language)) for language in ("en", *LANGUAGES)]
    train, dev = (
        [d for each in scenes for d in part(each)] for part in (without_held_out, held_out)
    )
    english = without_held_out(scenes[0])
    long = [in_a_row(draw.sample(english, 5)) for _ in range(_LONG_TALKS)]
    rooms = [at_once(draw.sample(english, 2), draw) for _ in range(_CHAT_ROOMS)]
    repeats = said_again(draw.sample(english, _REPEATS), draw)
    taught = [*train, *long, *rooms, *repeats, *_variants(english, draw)]
    yield Lesson(observed(model, taught), observed(model, dev), copies=2)
    yield Lesson(*(observed(model, load("replies/circa", split)) for split in ("train", "dev")))
    # In these, a reply often has no link: a third of AMI's questions lack one.
    yield Lesson(observed(model, load("replies/minecraft", "train")), [], unlinked_weight=0.3)
    for name in ("ami", "mrda"):
        dialogs = list(map(with_our_links, meetings(name, "train")))
        dialogs += map(bare_dialog, list(around_two_questions(dialogs)))
        yield Lesson(observed(model, dialogs), [], unlinked_weight=0.3)


def _variants(scenes: list[Dialog], draw: Random) -> Iterator[Dialog]:
    """Each kind, with how many are shown as written and how many without punctuation."""
    for dialogs, written, bare in (
        (scenes, 0, 1200),
        (list(two_questions(scenes, draw)), 900, 300),
        (list(cut_in_two(scenes, draw)), 0, 1200),
        (list(restated(scenes, draw)), 100, 150),
        (list(put_off(scenes, draw)), 500, 0),
        (list(after_a_receipt(scenes, draw)), 150, 150),
        (list(turned_round(scenes, draw)), 600, 200),
    ):
        yield from draw.sample(dialogs, min(written, len(dialogs)))
        yield from map(bare_dialog, draw.sample(dialogs, min(bare, len(dialogs))))


def add_linker(folder: Path, contents: dict[str, bytes]) -> None:
    """Inner models first, since the manifest of an outer one may vouch for their files."""
    for path in sorted(folder.rglob(MANIFEST), key=lambda path: -len(path.parts)):
        manifest = msgspec.json.decode(path.read_bytes(), type=Manifest)
        for name, content in contents.items():
            (path.parent / name).parent.mkdir(exist_ok=True)
            (path.parent / name).write_bytes(content)
        inner = [p.relative_to(path.parent).as_posix() for p in path.parent.rglob(f"{_FOLDER}*")]
        names = {*manifest.files, *inner}
        annotators = list(dict.fromkeys([*manifest.plugins.annotators, _NAME]))
        manifest = replace(
            manifest,
            format_version=FORMAT_VERSION,
            plugins=replace(manifest.plugins, annotators=annotators),
            files=digests({name: (path.parent / name).read_bytes() for name in names}),
        )
        path.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def load_without_linker(model: str | Path) -> Model:
    manifest, contents = read_folder(model_folder(model))
    others = [name for name in manifest.plugins.annotators if name != _NAME]
    return Model(replace(manifest, plugins=replace(manifest.plugins, annotators=others)), contents)


def main(folder: Path) -> None:
    model = load_without_linker(folder)
    files = PartFiles(prefix=_FOLDER)
    train_linker(list(lessons(model)), model.labels, files, Options())
    add_linker(folder, files.contents)
    print(f"Added the linker to {load_model(folder).id}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
