"""What the formats that are made of JSON records share."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from da_component.plugin import JSONL_KEYS, Dialog, InputError, ReadOptions, Source, Turn, Unit

_TAKEN_KEYS = JSONL_KEYS[Turn] | JSONL_KEYS[Unit]


class Shape(Struct, gc=False):
    """The part of a vendor's record that we read. The parser skips the rest."""


class JsonFormat:
    """A file holds one record, an array of them, or one on each line."""

    def recognises(self, source: Source) -> bool:
        return "turns" not in source.json_keys and self.fits(source.json_keys)

    def read(self, source: Source) -> Iterator[Dialog]:
        for place, record in source.json_records():
            try:
                yield from self.dialogs(record, source.options)
            except InputError as error:
                source.report(InputError(f"{place}{error}"))

    def fits(self, members: Mapping[str, Any]) -> bool:
        """Whether a record with these members, each still unparsed, is of this format."""
        raise NotImplementedError

    def dialogs(self, record: bytes, options: ReadOptions) -> Iterable[Dialog]:
        raise NotImplementedError


def opening(member: Any, size: int = 400) -> bytes:
    """The first bytes of an unparsed member."""
    return bytes(memoryview(member or b"")[:size])


def own_key(name: str) -> str:
    """The key for a user's own column or field, which must not pass for one of ours."""
    return f"own:{name}" if name in _TAKEN_KEYS else name


def is_dialog_jsonl(source: Source) -> bool:
    """Other programs also have `turns`, but with their words under another key than `text`."""
    if b'"text"' in opening(source.json_keys.get("turns"), 2000):
        return True
    found = [each["turns"] for each in source.json_sample if "turns" in each]
    keys = {k for own in found if type(own) is list for t in own if type(t) is dict for k in t}
    foreign = keys & {"utterance", "content", "message", "value"} or source.options.columns
    return bool(found) and ("text" in keys or not foreign)
