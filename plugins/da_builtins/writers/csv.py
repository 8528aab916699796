"""A row for each unit, as Excel opens it and as the table reader reads it back."""

import codecs
import csv
import re
import tempfile
from typing import Any

import msgspec

from da_builtins.writers.rows import Row, unit_rows
from da_component.plugin import WriteRequest

_FIXED = Row._fields[:-2]
_IN_MEMORY_BYTES = 2**22
# Apostrophes that were there already get one more, so that a reader can always take one off.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class CsvWriter:
    suffixes = (".csv",)

    def write(self, request: WriteRequest) -> None:
        # The header needs every dialog's columns, so the rows wait in a temporary file.
        dimensions: dict[str, Any] = {}
        own: dict[str, Any] = {}
        with tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES) as waiting:
            for row in unit_rows(request.dialogs):
                dimensions |= row.dimensions
                own |= row.extra
                waiting.write(msgspec.json.encode(row) + b"\n")
            waiting.seek(0)
            table = csv.writer(codecs.getwriter("utf-8-sig")(request.stream))
            header = [*_FIXED, *(f"dimension:{name}" for name in dimensions)]
            table.writerow(map(_cell, header + _apart(list(own), header)))
            for line in waiting:
                *fixed, tags, extra = msgspec.json.decode(line)
                table.writerow(
                    map(_cell, [*fixed, *map(tags.get, dimensions), *map(extra.get, own)])
                )


def _apart(names: list[str], header: list[str]) -> list[str]:
    """A user's column that is named like one of ours gets a prefix."""
    return [f"input:{name}" if name.strip().lower() in header else name for name in names]


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return msgspec.json.encode(value).decode()
    if isinstance(value, str):
        # Spreadsheets stop reading at a NUL.
        return "'" * bool(_FORMULA.match(value)) + value.replace("\0", "\ufffd")
    return value
