"""The built-in writers."""

from da_component.plugin import Plugin, hookimpl


@hookimpl
def register_writers() -> list[Plugin]:
    return [
        Plugin(
            "table", f"{__name__}.table:TableWriter", "A table to read, in colour on a terminal."
        ),
        Plugin("jsonl", f"{__name__}.jsonl:JsonlWriter", "Dialog JSONL."),
        Plugin("csv", f"{__name__}.csv:CsvWriter", "A row for each unit, for spreadsheets."),
        Plugin("xlsx", f"{__name__}.xlsx:XlsxWriter", "A workbook with a summary and the units."),
        Plugin("html", f"{__name__}.html:HtmlWriter", "One page that works offline."),
        Plugin("textgrid", f"{__name__}.textgrid:TextGridWriter", "Tiers of acts for Praat."),
        Plugin("elan", f"{__name__}.elan:ElanWriter", "Tiers of acts for ELAN."),
        Plugin("parquet", f"{__name__}.parquet:ParquetWriter", "A row for each unit, in Parquet."),
    ]
