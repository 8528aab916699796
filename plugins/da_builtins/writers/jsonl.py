"""Dialog JSONL."""

from da_component.plugin import WriteRequest, encode_dialog


class JsonlWriter:
    suffixes = (".jsonl", ".ndjson")
    concatenates = True
    default_for = "programs"

    def write(self, request: WriteRequest) -> None:
        for dialog in request.dialogs:
            request.stream.write(encode_dialog(dialog) + b"\n")
