"""`fused` models for the other recipes, trained once and kept in build/."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from da_component import Dialog, Model, Word, load_model, train
from da_component.records.bare import bare_dialog
from da_component.tagging.manifest import Plugins
from recipes import corpora


def bare_split(corpus: str, split: str, tagset: str | None = None) -> list[Dialog]:
    return [bare_dialog(dialog) for dialog in corpora.load(corpus, split, tagset)]


def fused_model(corpus: str, seed: int = 0) -> Model:
    folder = Path("build", f"{corpus}-fused-{seed}")
    if folder.is_dir():
        return load_model(folder)
    splits = (bare_split(corpus, split) for split in ("train", "dev"))
    return train(*splits, output=folder, segmenter="fused", decoding="threshold", seed=seed)


def chosen_model(name: str | None) -> Model:
    return load_model(name) if name else fused_model("mrda")


def segmenter_alone(model: Model, plugin: str, folder: str = "") -> Model:
    """A model of only the segmenter whose files are in this folder of the model's segmenter."""
    contents = {
        name.replace(f"segmenter/{folder}", "segmenter/", 1): content
        for name, content in model.contents.items()
        if name.startswith(f"segmenter/{folder}")
    }
    return Model(replace(model.manifest, plugins=Plugins(plugin)), contents)


def without_acoustics(dialogs: Iterable[Dialog]) -> list[Dialog]:
    def times(words: list[Word] | None) -> list[Word] | None:
        return words and [Word(word.text, word.start, word.end) for word in words]

    return [
        replace(d, audio=None, turns=[replace(turn, words=times(turn.words)) for turn in d.turns])
        for d in dialogs
    ]
