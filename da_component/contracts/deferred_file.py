"""A file of a model that is read and checked only when it is needed."""

import hashlib
import io
import os
import pickle
import weakref
from pathlib import Path
from typing import Any

from da_component.errors import ModelError

# Windows lets nobody replace or remove an open file, and has no `pread`.
CAN_DEFER = hasattr(os, "pread")


class DeferredFile:
    """`bytes(file)` reads it. It stays open, so its folder may be replaced or removed meanwhile."""

    def __init__(self, path: Path, digest: str) -> None:
        self.path, self.digest = path.absolute(), digest
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)
        self._size = os.fstat(self._descriptor).st_size

    def __len__(self) -> int:
        return self._size

    def __bytes__(self) -> bytes:
        # Threads and forked children share the position in the file, so none is used.
        content = b""
        try:
            while block := os.pread(self._descriptor, self._size - len(content), len(content)):
                content += block
        except OSError as error:
            raise ModelError(f"{self.path}: {error.strerror}; load the model again.") from None
        if hashlib.sha256(content).hexdigest() != self.digest:
            raise ModelError(
                f"{self.path} is damaged, or was written over after the model was loaded; copy "
                "the model again, and load it anew."
            )
        return content

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle may go to another machine, so it holds the content."""
        return bytes, (bytes(self),)

    def is_in_place(self) -> bool:
        """Whether its path still leads to it."""
        return self.path.exists() and os.path.samestat(self.path.stat(), os.fstat(self._descriptor))


class _ByPath(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, DeferredFile) and value.is_in_place():
            return DeferredFile, (value.path, value.digest)
        return NotImplemented


def pickled_for_workers(value: object) -> bytes:
    """For processes that start now on this machine, and so can open the deferred files too."""
    stream = io.BytesIO()
    _ByPath(stream).dump(value)
    return stream.getvalue()


Contents = dict[str, bytes | DeferredFile]
"""Every file of a model, by its path inside the model's folder."""
