"""A file or stream that a format is asked to recognise and read."""

import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec

from da_component import limits
from da_component.errors import InputError
from da_component.files.encoding import decoded
from da_component.records.jsonl import json_fault

if TYPE_CHECKING:
    from da_component.files.metadata import Metadata

_HEAD_BYTES = 2**14
_SAMPLE_RECORDS = 20
_UTF8 = ("utf-8", "utf-8-sig")
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*["}]|\[\s*\]\s*$')
_COLOUR = re.compile(r"\x1b\[[\d;]{0,30}m")
_STRING_OR_NAN = re.compile(rb'("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity')


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """What a user can say about how to read. Each format heeds those that concern it."""

    format: str | None = None
    """The name of a format. Without it, each file's is recognised."""
    encoding: str | None = None
    """Of text files other than JSON. Without it, each file's is detected."""
    tiers: Sequence[str] = ()
    """The tiers that hold the speech, by name or by a pattern such as `*-utts`."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """For each role a table's header or a path in JSON, such as {"speaker": "author.name"}."""
    speakers: Sequence[str] = ()
    """All the names that begin a turn in plain text or captions."""
    patterns: Sequence[str] = ()
    """How a turn begins in plain text, such as "[{time}] <{speaker}> {text}"."""
    metadata: "Metadata | None" = None
    """Roles and other columns to add. `read_dialogs` takes the path of their CSV file."""
    split: str | None = None
    default_split: str | None = None
    """Training and evaluation give it. It applies to a published corpus without `split`."""
    tagset: str | None = None
    as_spoken: bool = False
    bare: bool = False
    recogniser: str | None = None
    """The plugin that transcribes recordings."""
    recogniser_model: str | None = None
    """The name or folder of its model."""
    speaker_count: int | None = None
    """How many people speak in each recording. Without it, they are counted."""
    spoken_language: str | None = None
    """Of the recordings, such as "de". Without it, it is detected."""

    @property
    def needs_acts(self) -> bool:
        """Whether the dialogs are read to train or to evaluate."""
        return self.default_split is not None


@dataclass(frozen=True)
class Lines:
    """A run of whole lines in a file of a `Splittable` format."""

    format: str
    offset: int
    first: int
    count: int
    first_record: int


class _Malformed(InputError):
    pass


def _raise(error: InputError) -> None:
    raise error


class Source:
    """Views of one input. Recognise it by `suffix`, `head` or `json_keys`, which spoil nothing."""

    def __init__(
        self,
        stream: BinaryIO,
        path: Path | None = None,
        options: ReadOptions | None = None,
        report: Callable[[InputError], None] = _raise,
        lines: Lines | None = None,
    ) -> None:
        self.path = path
        """None for standard input."""
        self.suffix = path.suffix.lower() if path else ""
        self.options = options or ReadOptions()
        self.report = report
        """Call it with the error of one record, and go on to the next if it returns."""
        self._stream, self._run = stream, lines
        if lines:
            stream.seek(lines.offset)
        self._taken = stream.read(_HEAD_BYTES)  # A pipe cannot be read twice.
        self._unicode = "utf-8" if lines else json.detect_encoding(self._taken)
        self.head = self._taken.decode(self._unicode, "replace").lstrip()
        """The first 16 kB, from the first visible character. Only its ASCII can be relied on."""

    @cached_property
    def data(self) -> bytes:
        """All the bytes."""
        known = self.path.stat().st_size if self.path else 0
        pieces, size = [self._taken], len(self._taken)
        while max(size, known) <= limits.WHOLE_FILE_BYTES:
            if not (piece := self._stream.read(max(known - size, 2**16))):
                self._taken = b"".join(pieces)
                return self._taken
            pieces.append(piece)
            size += len(piece)
        raise too_large("the file")

    @cached_property
    def text(self) -> str:
        """All the text, with every line ending in a line feed, and without a terminal's colours."""
        text = decoded(self.data, self.options.encoding).removeprefix("\ufeff")
        text = _COLOUR.sub("", text) if "\x1b" in text else text
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @cached_property
    def is_json(self) -> bool:
        """Whether the file begins as a JSON object does, or an array of them."""
        return bool(_JSON_START.match(self.head))

    @cached_property
    def json_keys(self) -> Mapping[str, msgspec.Raw]:
        """The members of the first JSON record, unparsed. Empty for any other file."""
        try:
            if self.is_json:
                _, first = next(self.json_records())
                return parse_json(first, dict[str, msgspec.Raw])  # type: ignore[no-any-return]
        except (_Malformed, StopIteration):
            pass
        return {}

    @cached_property
    def json_sample(self) -> list[dict[str, Any]]:
        """The objects among the first JSON records, parsed. Empty for any other file."""
        return [value for value in self._parsed_first.values() if type(value) is dict]

    def json_values(self) -> Iterator[tuple[str, Any]]:
        """Each record parsed, with its place. One that is malformed is reported."""
        for number, (place, record) in enumerate(self.json_records()):
            try:
                yield place, self._parsed_first.get(number) or parse_json(record, Any, place)
            except _Malformed as error:
                self.report(error)

    @cached_property
    def _parsed_first(self) -> dict[int, Any]:
        count = _SAMPLE_RECORDS
        if self._in_lines:  # Lines past those that were taken could not be read a second time.
            taken = self._taken.split(b"\n", _SAMPLE_RECORDS)[:-1]
            count = max(1, sum(1 for line in taken if line.strip()))
        parsed = {}
        with suppress(_Malformed):
            for number, (_, record) in enumerate(islice(self.json_records(), count * self.is_json)):
                with suppress(_Malformed):
                    parsed[number] = parse_json(record, Any)
        return parsed

    def json_records(self) -> Iterator[tuple[str, bytes]]:
        """The file's JSON object, those of its array, or the one on each line, all unparsed.

        Each comes with its place, to go before a message. Lines are read one at a time.
        """
        if not self._run and not self._in_lines:
            records = self._whole_records
            for number, record in enumerate(records, 1):
                yield f"item {number}: " if len(records) > 1 else "", record
            return
        number, count = (self._run.first, self._run.count) if self._run else (1, None)
        try:
            for line in islice(self._lines(), count):
                if line.strip():
                    yield f"line {number}: ", line.removeprefix(BOM_UTF8)
                number += 1
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None

    @property
    def splits_at_lines(self) -> bool:
        """Whether `json_records` can begin after any line feed."""
        return self._unicode in _UTF8 and self._in_lines

    @cached_property
    def _in_lines(self) -> bool:
        """Whether the JSON has a record a line. Of one that is spread out, no line is whole."""
        first, line_end, _ = self.head.partition("\n")
        if first.strip() == "{" or first.startswith("["):
            return False
        return not line_end or first.rstrip().endswith("}") or self.suffix in (".jsonl", ".ndjson")

    def _lines(self) -> Iterator[bytes]:
        if self._unicode not in _UTF8:
            yield from io.BytesIO(self._utf8)
            return
        whole = self._taken.rfind(b"\n") + 1
        yield from io.BytesIO(self._taken[:whole].removeprefix(BOM_UTF8))
        self._taken += self._line()  # Recognition reads a first line that reading needs again.
        yield from io.BytesIO(self._taken[whole:])
        yield from iter(self._line, b"")

    @cached_property
    def _whole_records(self) -> list[bytes]:
        whole = self._utf8
        if not self.head.startswith("["):
            return [whole]
        return list(map(bytes, parse_json(whole, list[msgspec.Raw])))

    @cached_property
    def _utf8(self) -> bytes:
        return self.data if self._unicode == "utf-8" else self.data.decode(self._unicode).encode()

    def _line(self) -> bytes:
        pieces, size = [], 0
        for piece in rest_of_line(self._stream):
            pieces.append(piece)
            if (size := size + len(piece)) > limits.WHOLE_FILE_BYTES:
                raise too_large("it")
        return b"".join(pieces)


def rest_of_line(stream: BinaryIO) -> Iterator[bytes]:
    """In pieces, so that a line can be measured before it is held."""
    while piece := stream.readline(2**20):
        yield piece
        if piece.endswith(b"\n"):
            return


def parse_json(record: bytes, shape: Any, place: str = "") -> Any:
    """Parse into a type that msgspec knows. Numbers may be in quotes, as some vendors put them."""
    try:
        return _decoder(shape).decode(record)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        # Python writes NaN for a missing number, though JSON has no such value.
        if (mended := _STRING_OR_NAN.sub(lambda found: found[1] or b"null", record)) != record:
            return parse_json(mended, shape, place)
        raise _Malformed(place + json_fault(error, record)) from None


@cache
def _decoder(shape: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(shape, strict=False)


def too_large(what: str) -> InputError:
    return InputError(
        f"{what} is over {limits.WHOLE_FILE_BYTES // 2**20} MB, the limit for what must be read "
        "whole; split it, or use dialog JSONL with a dialog a line."
    )
