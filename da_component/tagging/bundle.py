"""Carry the model that `fuse_with` names inside another's files, to where it is not installed."""

import msgspec
from msgspec.structs import replace

from da_component.contracts.deferred_file import Contents
from da_component.tagging.manifest import Manifest, digests

StoredModel = tuple[Manifest, Contents]
_Packed = tuple[Manifest, dict[str, bytes]]

_FILE = "fuse_with.msgpack"


def bundled(model: StoredModel, name: str | None, fused: StoredModel | None) -> StoredModel:
    if fused is None:
        return model
    manifest, contents = model
    added = {_FILE: msgspec.msgpack.encode((name, fused), enc_hook=bytes)}
    return replace(manifest, files=manifest.files | digests(added)), contents | added


def unbundled(bundle: StoredModel, name: str | None) -> tuple[StoredModel, StoredModel | None]:
    """The model as it was, and the one that it carries if that goes by this name."""
    manifest, contents = bundle
    if _FILE not in contents:
        return bundle, None
    contents, files = dict(contents), dict(manifest.files)
    del files[_FILE]
    carried, fused = msgspec.msgpack.decode(bytes(contents.pop(_FILE)), type=tuple[str, _Packed])
    return (replace(manifest, files=files), contents), (
        fused[0],
        {**fused[1]},
    ) if carried == name else None
