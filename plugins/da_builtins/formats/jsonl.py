"""Dialog JSONL, a line at a time."""

from collections.abc import Iterator

from da_component.plugin import Dialog, InputError, Source, decode_dialog


class DialogLines:
    def recognises(self, source: Source) -> bool:
        return source.suffix == ".jsonl" or source.head.startswith("{")

    def read(self, source: Source) -> Iterator[Dialog]:
        for number, line in enumerate(source.json_lines(), 1):
            if line.strip():
                try:
                    yield decode_dialog(line)
                except InputError as error:
                    source.report(InputError(f"line {number}: {error}"))
