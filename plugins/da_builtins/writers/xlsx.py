"""A workbook: the summary, the open questions, the promises and the units."""

import logging
import tempfile
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

import msgspec

from da_builtins.writers.rows import unit_table
from da_builtins.writers.summary import counted_into, new_summary
from da_component.plugin import WriteRequest

log = logging.getLogger("da_component")

# Excel's limits.
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _LARGEST_WHOLE = 1_048_576, 16_384, 32_767, 10**15
_SAMPLE_ROWS = 200
_WIDEST_COLUMN = 70
_COLUMNS_A_PAGE = 20
_LINE_POINTS, _MOST_LINES = 15, 12
_NUMBER_FORMATS = {"talk_share": "0%", "words_per_minute": "0"}
_NUMBER_FORMATS |= dict.fromkeys(["confidence", "start", "end"], "0.00")
_HEADING = {"bold": True, "bottom": 1, "bg_color": "#E8ECF4"}
_NOTES = [
    ("act:…", "The units that have this act."),
    ("start, end", "Seconds from the start of the recording."),
    ("An empty cell", "The input cannot support this figure. It does not mean 0."),
    ("Acts, questions, promises", "A model finds these, and makes mistakes. Read those you quote."),
]


class XlsxWriter:
    suffixes = (".xlsx",)

    def write(self, request: WriteRequest) -> None:
        import xlsxwriter

        summary = new_summary(request)
        with (
            unit_table(counted_into(summary, request)) as (header, units),
            tempfile.TemporaryDirectory(prefix="da-component-") as folder,
        ):
            totals = summary.totals
            options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
            book = _Book(xlsxwriter.Workbook(request.stream, options))
            book.add_rows("Summary", summary.rows)
            book.add_rows(*(("Speakers", summary.speakers) if summary.by else ("Totals", totals)))
            for name, columns, rows, mark in (
                ("Open questions", summary.open_question_columns, summary.open_questions, "awaits"),
                ("Promises", summary.promise_columns, summary.promises, "promise"),
            ):
                unknown = [["The model does not find these, so this sheet is empty."]]
                cells = (row.values() for row in rows) if mark in summary.marks else unknown
                book.add(name, columns, cells)
            if summary.notes:
                book.add("Notes", ["dialog", "note"], summary.notes, frozen_columns=0)
            book.add("Units", header, units, frozen_columns=0)
            book.add("About", ["column", "meaning"], [*summary.meanings.items(), *_NOTES], 0)
            book.close()

    write_summary = write


class _Book:
    def __init__(self, workbook: Any) -> None:
        self._workbook = workbook
        self._cut_texts = 0

    def add_rows(self, name: str, rows: list[dict[str, Any]]) -> None:
        header = list(rows[0]) if rows else ["dialog", "speaker"]
        named_by = header.index("dialogs") if "dialogs" in header else 2
        self.add(name, header, (row.values() for row in rows), named_by)

    def add(
        self,
        name: str,
        header: Sequence[str],
        rows: Iterable[Iterable[Any]],
        frozen_columns: int = 2,
    ) -> None:
        """What one sheet cannot hold goes on in the next."""
        if len(header) > _MOST_COLUMNS:
            log.warning("The sheet '%s' has room for only its first 16,384 columns.", name)
        rest = (list(islice(row, _MOST_COLUMNS)) for row in rows)
        header, sample, number = header[:_MOST_COLUMNS], list(islice(rest, _SAMPLE_ROWS)), 1
        while sample or number == 1:
            sheet = self._workbook.add_worksheet(name if number == 1 else f"{name} {number}")
            self._lay_out(sheet, header, sample)
            last = 0
            for last, row in enumerate(islice(chain(sample, rest), _MOST_ROWS - 1), 1):
                # LibreOffice does not make room for wrapped text by itself.
                longest = max((len(value) for value in row if type(value) is str), default=0)
                if lines := longest // _WIDEST_COLUMN:
                    sheet.set_row(last, _LINE_POINTS * min(lines + 1, _MOST_LINES))
                for column, value in enumerate(row):
                    if value is not None:
                        self._write(sheet, last, column, value)
            sheet.autofilter(0, 0, last, len(header) - 1)
            sheet.freeze_panes(1, frozen_columns)
            sample, number = list(islice(rest, _SAMPLE_ROWS)), number + 1

    def close(self) -> None:
        from xlsxwriter.exceptions import FileCreateError

        try:
            self._workbook.close()
        except FileCreateError as error:
            raise error.args[0] from None  # The OSError, such as that of a full disk.
        if self._cut_texts:
            log.warning(
                "%d texts are cut short, as a cell holds 32,767 characters; CSV keeps them whole.",
                self._cut_texts,
            )

    def _lay_out(self, sheet: Any, header: Sequence[str], sample: list[list[Any]]) -> None:
        for column, name in enumerate(header):
            values = [row[column] for row in sample if column < len(row)]
            lengths = [len(value) for value in values if type(value) is str]
            longest = max([len(name) + 1, 7, *lengths])
            aligned = {"align": "left", "indent": 1} if lengths else {"align": "right"}
            style: dict[str, Any] = {"valign": "top", "text_wrap": bool(lengths), **aligned}
            if shown := "0.0" if name.endswith("_seconds") else _NUMBER_FORMATS.get(name):
                style["num_format"] = shown
            width = min(longest, _WIDEST_COLUMN) + 4
            sheet.set_column(column, column, width, self._workbook.add_format(style))
            heading = _HEADING | {"indent": 2} | aligned  # The filter's button needs room.
            self._write(sheet, 0, column, name, self._workbook.add_format(heading))
        sheet.set_landscape()
        if len(header) <= _COLUMNS_A_PAGE:
            sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)

    def _write(self, sheet: Any, row: int, column: int, value: Any, *style: Any) -> None:
        """Never `sheet.write`, which would take some texts for formulas or links."""
        if isinstance(value, bool):
            sheet.write_boolean(row, column, value)
        elif isinstance(value, int | float) and abs(value) < _LARGEST_WHOLE:
            sheet.write_number(row, column, value)
        else:
            text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
            if len(data := text.encode("utf-16-le")) > 2 * _LONGEST_TEXT:
                text = data[: 2 * _LONGEST_TEXT - 2].decode("utf-16-le", "ignore") + "…"
                self._cut_texts += 1
            if text.startswith("<r>") and text.endswith("</r>"):
                # The library would take it for its own markup, and not escape it.
                sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
            else:
                sheet.write_string(row, column, text, *style)
