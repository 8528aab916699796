"""Dialog JSONL."""

import msgspec

from da_builtins.writers.summary import whole_summary
from da_component.plugin import WriteRequest, encode_dialog


class JsonlWriter:
    suffixes = (".jsonl", ".ndjson")
    concatenates = True
    default_for = "programs"

    def write(self, request: WriteRequest) -> None:
        for dialog in request.dialogs:
            request.stream.write(encode_dialog(dialog) + b"\n")

    def write_summary(self, request: WriteRequest) -> None:
        request.stream.write(msgspec.json.Encoder().encode_lines(whole_summary(request).rows))
