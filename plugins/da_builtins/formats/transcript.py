"""Plain transcripts."""

from collections.abc import Iterator

from da_component.plugin import Dialog, Source, Turn


class Transcript:
    loose = True

    def recognises(self, source: Source) -> bool:
        return "\0" not in source.head

    def read(self, source: Source) -> Iterator[Dialog]:
        lines = [line.partition(": ") for line in source.text.split("\n") if line.strip()]
        yield Dialog(turns=[Turn(text, name) if text else Turn(name) for name, _, text in lines])
