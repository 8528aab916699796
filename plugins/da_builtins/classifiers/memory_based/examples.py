"""A table of stored examples, indexed by the value in each column.

A set of rows is a Python integer with one bit a row, so that narrowing it is one `&`.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from da_builtins.classifiers.memory_based.weights import Integers
from da_component.plugin import Floats, PartFiles

UNKNOWN = -1
_INDEX_BYTES = 64 * 2**20


class Examples:
    def __init__(self, values: list[list[str]], columns: Integers, counts: Floats) -> None:
        self.values = values
        """Each column's values in the order first seen. `columns` holds places in these lists."""
        self.columns = columns
        self.counts = counts
        self.codes = [{value: code for code, value in enumerate(column)} for column in values]
        self._set_bytes = len(counts) // 8 + 1
        self.rows_with = lru_cache(_INDEX_BYTES // self._set_bytes)(self._rows_with)

    @classmethod
    def of(cls, counted_rows: Mapping[tuple[str, ...], float]) -> "Examples":
        values, columns = [], []
        for column in zip(*counted_rows):
            codes: dict[str, int] = {}
            columns.append([codes.setdefault(value, len(codes)) for value in column])
            values.append(list(codes))
        counts = np.array(list(counted_rows.values()), float)
        return cls(values, np.array(columns, np.min_scalar_type(-max(map(len, values)))), counts)

    @classmethod
    def read(cls, files: PartFiles) -> "Examples":
        arrays = files.read_arrays("examples.safetensors")
        return cls(files.read_json("values.json", list[list[str]]), **arrays)

    def write(self, files: PartFiles) -> None:
        files.write_json("values.json", self.values)
        files.write_arrays("examples.safetensors", {"columns": self.columns, "counts": self.counts})

    def encode(self, values: Sequence[str]) -> tuple[int, ...]:
        """The codes of values for the first columns."""
        return tuple([codes.get(value, UNKNOWN) for codes, value in zip(self.codes, values)])

    def mask(self, column: int, value: str) -> NDArray[np.bool_]:
        return np.equal(self.columns[column], self.codes[column].get(value, UNKNOWN))

    def listed(self, rows: int) -> Integers:
        packed = np.frombuffer(rows.to_bytes(self._set_bytes, "little"), np.uint8)
        return np.unpackbits(packed, bitorder="little").view(bool).nonzero()[0]

    def _rows_with(self, column: int, code: int) -> int:
        return as_set(self.columns[column] == code)


def as_set(mask: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")
