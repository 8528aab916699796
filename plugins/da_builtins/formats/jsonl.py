"""Dialog JSONL, a line at a time."""

from da_builtins.formats.records import JsonFormat
from da_component.plugin import Dialog, Source, decode_dialog


class DialogLines(JsonFormat):
    # It takes any JSON that no other format wants, so that the user hears what is wrong with it.
    loose = True

    def recognises(self, source: Source) -> bool:
        return source.suffix in (".json", ".jsonl", ".ndjson") or source.is_json

    def dialogs(self, record: bytes) -> list[Dialog]:
        return [decode_dialog(record)]
