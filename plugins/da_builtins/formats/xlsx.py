"""Excel workbooks. Each visible sheet that has a column of text is a table."""

import io
import re
from collections.abc import Iterator
from inspect import signature
from typing import Any

from msgspec.structs import replace

from da_builtins.formats.columns import HEADER_WITHIN, find_header, is_text_name, rows_below
from da_builtins.formats.rows import Table
from da_component.plugin import Dialog, InputError, Source, limits, located

_EMPTY_CELL = re.compile(rb"<(?:c|row) [^<>]*/>")  # It is only formatted, and takes no memory.
_ROW = re.compile(rb"""r\s*=\s*["'][A-Za-z]*(\d{4,})""")
_FAR_COLUMN = re.compile(rb"""r\s*=\s*["']([A-Za-z]{2,})\d""")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]{0,99}>\s*<(?:\w+:)?v>(\d{1,9})""")
_CLAIMED_TEXTS = re.compile(rb"""uniqueCount\s*=\s*["']\d{9}""")


class Xlsx:
    def recognises(self, source: Source) -> bool:
        zipped = source.head.startswith("PK\3\4")
        return source.suffix in (".xlsx", ".xlsm") or (zipped and "xl/" in source.head)

    def read(self, source: Source) -> Iterator[Dialog]:
        wanted = source.options.columns
        sheets = [
            (name, rows, find_header(rows[:HEADER_WITHIN], wanted))
            for name, rows in visible_sheets(source.data)
        ]
        for weak in False, True:
            with_text = [
                s for s in sheets if any(is_text_name(c, wanted, weak) for c in s[1][s[2]])
            ]
            if with_text:
                break
        for name, rows, top in with_text or sheets[:1]:
            with located(f"sheet '{name}'"):
                numbered = rows_below(rows[top + 1 :], rows[top], top + 2)
                dialogs = Table(rows[top], numbered, source.options).dialogs()
            for dialog in dialogs:
                yield replace(dialog, extra={"sheet": name}) if len(with_text) > 1 else dialog


def visible_sheets(data: bytes) -> list[tuple[str, list[list[str]]]]:
    """The name and the rows of each that is not empty."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    # Later releases ask to be told this, and none of them runs on Python 3.10.
    known = signature(CalamineWorkbook.get_sheet_by_name).parameters
    options = dict.fromkeys(known.keys() & {"load_merged_cells"}, False)
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets: list[tuple[str, list[list[Any]]]] = [
            (
                sheet.name,
                book.get_sheet_by_name(sheet.name, **options).to_python(skip_empty_area=False),
            )
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    except (InputError, KeyboardInterrupt, MemoryError, SystemExit):
        raise
    except BaseException as error:  # A panic in the library's Rust is no Exception.
        raise InputError(
            f"the workbook cannot be opened ({error}); save it again as xlsx, without a password."
        ) from None
    for _, rows in sheets:
        for row in rows:
            row[:] = [cell if type(cell) is str else _shown(cell) for cell in row]
    return [(name, rows) for name, rows in sheets if rows]


def _shown(cell: Any) -> str:
    """As Excel shows it: a whole number has no decimals."""
    return str(cell).removesuffix(".0")


def _check_size(data: bytes) -> None:
    """A small file can stand for a huge table: by packing, by one far cell, or by shared texts."""
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _within(sum(entry.file_size for entry in archive.infolist()), limits.UNPACKED_BYTES)
        parts = {e.filename.lower(): archive.read(e) for e in archive.infolist()}
    shared = b"".join(part for name, part in parts.items() if "sharedstrings" in name)
    if _CLAIMED_TEXTS.search(shared):
        raise ValueError("it claims more texts than a workbook can hold")
    lengths = list(map(len, shared.split(b"si>")[1::2]))
    longest, cells, characters = max(lengths, default=0), 0, 0
    for part in parts.values():
        if b"sheetData" not in part:
            continue
        part = _EMPTY_CELL.sub(b"", part)
        columns = max(map(_column_number, set(_FAR_COLUMN.findall(part))), default=26)
        rows = max((int(number[:12]) for number in set(_ROW.findall(part))), default=0)
        cells += columns * max(rows, part.count(b"<row"))
        if longest * len(part) > limits.UNPACKED_BYTES:
            places = map(int, _SHARED_TEXT.findall(part))
            characters += sum(lengths[place] for place in places if place < len(lengths))
    _within(cells, limits.TABLE_CELLS)
    _within(characters, limits.UNPACKED_BYTES)


def _column_number(name: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(name.upper()[:9][::-1]))


def _within(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            f"the workbook is over the limit of {limits.UNPACKED_BYTES // 2**20:,} MB unpacked or "
            f"{limits.TABLE_CELLS:,} cells; clear any stray cells, or save the sheet as CSV."
        )
