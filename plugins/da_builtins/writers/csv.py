"""A row for each unit, as Excel opens it and as the table reader reads it back."""

import codecs
import csv
import re
from collections.abc import Iterable
from typing import Any, BinaryIO

import msgspec

from da_builtins.writers.rows import unit_table
from da_builtins.writers.summary import whole_summary
from da_component.plugin import WriteRequest

# Apostrophes that were there already get one more, so that a reader can always take one off.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class CsvWriter:
    suffixes = (".csv",)

    def write(self, request: WriteRequest) -> None:
        with unit_table(request.dialogs) as (header, rows):
            _write_table(request.stream, header, rows)

    def write_summary(self, request: WriteRequest) -> None:
        rows = whole_summary(request).rows
        _write_table(request.stream, rows[0] if rows else [], (row.values() for row in rows))


def _write_table(stream: BinaryIO, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    table = csv.writer(codecs.getwriter("utf-8-sig")(stream))
    table.writerow(map(_cell, header))
    table.writerows(map(_cell, row) for row in rows)


def _cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return msgspec.json.encode(value).decode()
    if isinstance(value, str):
        # Spreadsheets stop reading at a NUL.
        return "'" * bool(_FORMULA.match(value)) + value.replace("\0", "\ufffd")
    return value
