"""CSV and TSV, with any usual separator."""

import csv
import io
from collections.abc import Iterator, Mapping
from itertools import islice

from da_builtins.formats.columns import (
    HEADER_WITHIN,
    find_header,
    is_text_name,
    likeness,
    rows_below,
)
from da_builtins.formats.notation import is_foreign
from da_builtins.formats.rows import Table
from da_component.plugin import Dialog, InputError, Source, limits

_SEPARATORS = ",\t;|"


class Delimited:
    loose = True

    def recognises(self, source: Source) -> bool:
        if source.suffix in (".csv", ".tsv", ".tab", ".psv"):
            return True
        if source.is_json or source.options.patterns or is_foreign(source.head):
            return False
        known, cells, _, _ = _layout(source.head.replace("\r", "\n"), source.options.columns)
        return known > 1 and known >= cells / 3 and "\0" not in source.head

    def read(self, source: Source) -> Iterator[Dialog]:
        text, wanted = source.text, source.options.columns
        _, _, separator, line = _layout(text, wanted)
        lines = io.StringIO(text)
        above = "".join(islice(lines, line))
        header, *rows = _rows(text[len(above) :], separator, line) or [[]]
        if not any(header):
            return
        numbered = rows_below(rows, header, line + 2)
        for number, row in numbered.items():
            if len(row) != len(header):
                _fit(row, header, separator, number, wanted)
        if all(cell[:1] == " " for cell in header[1:]):  # Typed as `speaker, text`.
            numbered = {n: [cell.lstrip(" ") for cell in row] for n, row in numbered.items()}
        yield from Table(header, numbered, source.options).dialogs()


def _layout(text: str, wanted: Mapping[str, str]) -> tuple[int, int, str, int]:
    """The separator that makes the best header: its known cells, all its cells, and its line."""
    lines = [line[:4000] for line in text[: 2**14].replace("\0", "").split("\n")[:HEADER_WITHIN]]
    found = []
    for separator in [mark for mark in _SEPARATORS if any(mark in line for line in lines)] or ",":
        rows = [[] if line.startswith("sep=") else line.split(separator) for line in lines] or [[]]
        place = find_header(rows, wanted)
        found.append((likeness(rows[place], wanted), len(rows[place]), separator, place))
    return max(found, key=lambda layout: layout[:2])


def _rows(text: str, separator: str, lines_above: int) -> list[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 4 * limits.TURN_CHARACTERS))
    spaced = f"{separator} " in text[: text.find("\n")] and f'{separator} "' in text
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=spaced, strict=True
    )
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"row {lines_above + len(rows) + 1}: a cell is far over a turn's limit of "
                f"{limits.TURN_CHARACTERS:,} characters; close its quotes, or cut it into rows."
            ) from None
        if separator == "\t":
            return _unquoted(text)
        raise InputError(
            f"row {lines_above + len(rows) + 1}: a cell cannot be read ({error}); put it in double "
            "quotes, and double each quote inside it."
        ) from None
    # If every line is a whole row, a quotation that ran over several of them was no cell.
    if separator == "\t" and reader.line_num > len(rows):
        lines = _unquoted(text)
        if all(len(line) == len(rows[0]) for line in lines if any(line)):
            return lines
    return rows


def _unquoted(text: str) -> list[list[str]]:
    """Many programs write tabs and no quoting, so a quote is just text."""
    return [line.split("\t") for line in text.split("\n")]


def _fit(
    row: list[str], header: list[str], separator: str, number: int, wanted: Mapping[str, str]
) -> None:
    width = len(header)
    if any(map(str.strip, row[width:])):
        # Text in the last column may hold separators without quotes. Elsewhere it is ambiguous.
        if not is_text_name(header[-1], wanted):
            raise InputError(
                f"row {number} has {len(row)} cells and the header {width}; put any text that "
                f"holds {separator!r} in double quotes."
            )
        row[width - 1 :] = [separator.join(row[width - 1 :])]
    row[width:] = []
    row += [""] * (width - len(row))
