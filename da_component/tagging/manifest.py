"""A model folder on disk: its manifest, and the files that the manifest vouches for."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from da_component import limits
from da_component.atomic import atomic_folder
from da_component.contracts.deferred_file import CAN_DEFER, Contents, DeferredFile
from da_component.contracts.settings_check import named_parts
from da_component.errors import ModelError
from da_component.paths import MANIFEST
from da_component.records.word_breaks import WordBreaks
from da_component.settings import Decoding, Probability, Settings

FORMAT_VERSION = 2
_PLAIN_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")


class Plugins(Struct, frozen=True):
    segmenter: str
    classifier: str | None = None
    sequence_model: str | None = None
    normaliser: str | None = None
    annotators: Sequence[str] = ()
    language_identifier: str | None = None

    def parts(self) -> Iterator[tuple[str, str, str]]:
        """Each part's kind, name and folder, in the order of training."""
        for kind, name in named_parts(self):
            yield kind, name, f"{kind}_{name}" if kind == "annotator" else kind.replace(" ", "_")


class TaggingDefaults(Struct, frozen=True):
    """What the settings of the same names are, unless the user sets them."""

    threshold: Probability = 0.5
    decoding: Decoding = "threshold"
    rescore: bool = False
    reject_below: Probability = 0.0
    structure: bool = False
    courtesy_acts: Sequence[str] = ("greeting", "goodbye", "thanks", "apology")
    filler_acts: Sequence[str] = ("acknowledge", "hold", "abandoned", "other")


class Manifest(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    name: str
    plugins: Plugins
    base: str | None = None
    """The id of the model that this one was built on, and holds."""
    inherited: list[str] = []
    """The folders of those parts that are the base's own."""
    settings: TaggingDefaults = TaggingDefaults()
    word_breaks: WordBreaks = "spaces"
    languages: list[str] = []
    """ISO 639 codes. Units in any other language get no act, unless the list is empty."""
    labels: list[str] = []
    dimensions: dict[str, list[str]] = {}
    options: dict[str, dict[str, Any]] = {}
    data: dict[str, Any] = {}
    scores: dict[str, Any] = {}
    report: dict[str, Any] = {}
    """What training chose and why, and how well each label is learnt."""
    files: dict[str, str] = {}
    """The SHA-256 digest of each file."""


class _Versioned(Struct):
    format_version: int


def tagging_choices(settings: Settings) -> dict[str, Any]:
    """Those of the `TaggingDefaults` that the user has set."""
    keys = TaggingDefaults.__struct_fields__
    return {key: value for key in keys if (value := getattr(settings, key)) is not None}


def digests(contents: Mapping[str, bytes | DeferredFile]) -> dict[str, str]:
    return {name: hashlib.sha256(bytes(contents[name])).hexdigest() for name in sorted(contents)}


def read_folder(folder: Path) -> tuple[Manifest, Contents]:
    """The files of a nested model are only opened, since many programs never need them."""
    try:
        manifest = _read_manifest(folder)
        paths = {name: _inside(folder, name) for name in manifest.files}
        if sum(path.stat().st_size for path in paths.values()) > limits.MODEL_BYTES:
            raise ModelError(f"{folder}: the model is over the limit of {limits.MODEL_BYTES:,} B.")
        nested = tuple(n.removesuffix(MANIFEST) for n in paths if n.endswith(f"/{MANIFEST}"))
        contents: Contents = {
            name: DeferredFile(path, manifest.files[name])
            if CAN_DEFER and name.startswith(nested)
            else path.read_bytes()
            for name, path in paths.items()
        }
    except OSError as error:
        raise ModelError(f"{error.filename}: {error.strerror}; copy the model again.") from None
    read = {name: content for name, content in contents.items() if isinstance(content, bytes)}
    for name, digest in digests(read).items():
        if digest != manifest.files[name]:
            raise ModelError(f"{folder / name} is damaged; copy or train the model again.")
    return manifest, contents


def write_folder(
    folder: Path, manifest: Manifest, contents: Mapping[str, bytes | DeferredFile]
) -> None:
    check_replaceable(folder)
    with atomic_folder(folder) as draft:
        for name, content in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(bytes(content))
        (draft / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")


def check_replaceable(folder: Path) -> None:
    """Refuse a place that holds anything but an earlier model, or that cannot be written."""
    above = next(filter(os.path.exists, folder.resolve().parents), folder)
    if not (above.is_dir() and os.access(above, os.W_OK | os.X_OK)):
        raise ModelError(f"{above} is no folder that you may write in; name another place.")
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ModelError(f"{folder} is a file; name a new folder for the model.")
    try:
        ours = {MANIFEST, *_read_manifest(folder).files}
    except ModelError:
        ours = set()
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if name not in ours and (path.is_symlink() or not path.is_dir()):
            raise ModelError(f"{folder} holds {name}, which is no model's; name a new folder.")


def _read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        raise ModelError(f"{folder} has no {MANIFEST}, so it is not a model folder.")
    if path.stat().st_size > limits.WHOLE_FILE_BYTES:
        raise ModelError(f"{path} is too large to be a manifest.")
    try:
        content = path.read_bytes()
        version = msgspec.json.decode(content, type=_Versioned).format_version
        if version > FORMAT_VERSION:
            raise ModelError(
                f"{folder} has model format {version}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade da-component."
            )
        return msgspec.json.decode(content, type=Manifest)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise ModelError(f"{path} is damaged ({error}); copy or train the model again.") from None


def _inside(folder: Path, name: str) -> Path:
    path = folder / name
    if not _PLAIN_PATH.fullmatch(name) or not path.resolve().is_relative_to(folder.resolve()):
        raise ModelError(f"{folder / MANIFEST} names {name!r}, which is outside the model folder.")
    if not path.is_file():
        raise ModelError(f"{path} is missing; copy or train the model again.")
    return path
