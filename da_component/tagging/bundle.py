"""Carry the model that `fuse_with` names inside another's files, to where it is not installed."""

import msgspec
from msgspec.structs import replace

from da_component.tagging.manifest import Manifest, digests

StoredModel = tuple[Manifest, dict[str, bytes]]

_FILE = "fuse_with.msgpack"


def bundled(model: StoredModel, name: str | None, fused: StoredModel | None) -> StoredModel:
    if fused is None:
        return model
    manifest, contents = model
    added = {_FILE: msgspec.msgpack.encode((name, fused))}
    return replace(manifest, files=manifest.files | digests(added)), contents | added


def unbundled(bundle: StoredModel, name: str | None) -> tuple[StoredModel, StoredModel | None]:
    """The model as it was, and the one that it carries if that goes by this name."""
    manifest, contents = bundle
    if _FILE not in contents:
        return bundle, None
    contents, files = dict(contents), dict(manifest.files)
    del files[_FILE]
    carried, fused = msgspec.msgpack.decode(contents.pop(_FILE), type=tuple[str, StoredModel])
    return (replace(manifest, files=files), contents), fused if carried == name else None
