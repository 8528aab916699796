"""The files of one part of a model. A plugin asks for them by name, and never handles a path."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import msgspec
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from da_component.contracts.deferred_file import Contents
from da_component.errors import ModelError

T = TypeVar("T")


@dataclass(frozen=True)
class PartFiles:
    contents: Contents = field(default_factory=dict)
    prefix: str = ""
    threads: int = 1
    """How many threads the part may use for one call."""
    _loaded: dict[str, Any] = field(default_factory=dict)
    _root: str = ""

    def __contains__(self, name: str) -> bool:
        return self.prefix + name in self.contents

    def folder(self, name: str) -> "PartFiles":
        """A folder inside this one."""
        return replace(self, prefix=f"{self.prefix}{name}/")

    def common(self, name: str) -> "PartFiles":
        """A folder that every part of the model can reach, such as for a shared encoder."""
        return replace(self, prefix=f"{self._root}common/{name}/")

    def nested_model(self, name: str) -> "PartFiles":
        """The folder of a model inside this one. Its files are read only when a part asks."""
        root = f"{self._root}{name}/"
        return replace(self, prefix=root, _root=root)

    def load_once(self, load: Callable[["PartFiles"], T]) -> T:
        """Call `load` on this folder, and give every later caller the same object."""
        if self.prefix not in self._loaded:
            self._loaded[self.prefix] = load(self)
        loaded: T = self._loaded[self.prefix]
        return loaded

    def write_bytes(self, name: str, content: bytes) -> None:
        self.contents[self.prefix + name] = content

    def read_bytes(self, name: str) -> bytes:
        if name not in self:
            raise ModelError(f"the file {self.prefix}{name} is missing")
        return bytes(self.contents[self.prefix + name])

    def write_json(self, name: str, value: Any) -> None:
        self.write_bytes(name, msgspec.json.encode(value))

    def read_json(self, name: str, schema: type[T]) -> T:
        return msgspec.json.decode(self.read_bytes(name), type=schema)

    def write_arrays(self, name: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        packed = {key: np.ascontiguousarray(array) for key, array in arrays.items()}
        self.write_bytes(name, safetensors.numpy.save(packed))

    def read_arrays(self, name: str) -> dict[str, NDArray[Any]]:
        return safetensors.numpy.load(self.read_bytes(name))
