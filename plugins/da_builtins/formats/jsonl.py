"""Dialog JSONL, a line at a time."""

from da_builtins.formats.records import JsonFormat, is_dialog_jsonl
from da_component.plugin import Dialog, Source, decode_dialog


class DialogLines(JsonFormat):
    # It also takes JSON that is broken, so that the user hears where.
    loose = True
    splittable = True

    def recognises(self, source: Source) -> bool:
        if is_dialog_jsonl(source):
            return True
        if source.suffix in (".jsonl", ".ndjson"):
            return not any(source.json_sample)  # Other records need their layout described.
        return (source.is_json or source.suffix == ".json") and not source.json_keys

    def dialogs(self, record: bytes) -> list[Dialog]:
        return [decode_dialog(record)]
