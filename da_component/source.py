"""A file or stream that a format is asked to recognise and read."""

import io
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from da_component import limits
from da_component.errors import InputError

_HEAD_BYTES = 2**14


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
    """The header of the column for each role, such as {"text": "Answer"}."""
    split: str | None = None
    default_split: str | None = None
    """Applies only to a published corpus, and only without `split`."""
    tagset: str | None = None
    as_spoken: bool = False
    bare: bool = False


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
    ) -> None:
        self.path = path
        """None for standard input."""
        self.suffix = path.suffix.lower() if path else ""
        self.options = options or ReadOptions()
        self.report = report
        """Call it with the error of one record, and go on to the next if it returns."""
        self.head_bytes = stream.read(_HEAD_BYTES)
        self._stream = stream
        self._unicode = json.detect_encoding(self.head_bytes)

    @cached_property
    def head(self) -> str:
        """The first 16 kB, from the first visible character. Only its ASCII can be relied on."""
        return self.head_bytes.decode(self._unicode, "replace").lstrip()

    @cached_property
    def data(self) -> bytes:
        """All the bytes."""
        size = self.path.stat().st_size if self.path else 0
        if size <= limits.WHOLE_FILE_BYTES:
            pieces, size = [self.head_bytes], len(self.head_bytes)
            while size <= limits.WHOLE_FILE_BYTES and (piece := self._stream.read(2**20)):
                pieces.append(piece)
                size += len(piece)
        if size > limits.WHOLE_FILE_BYTES:
            raise InputError(
                f"the file is over {limits.WHOLE_FILE_BYTES // 2**20} MB, the limit for one that "
                "must be read whole; split it, or use dialog JSONL."
            )
        return b"".join(pieces)

    @cached_property
    def text(self) -> str:
        """All the text, with every line ending in a line feed."""
        from charset_normalizer import from_bytes

        named = self.options.encoding
        found = from_bytes(self.data, cp_isolation=[named] if named else None).best()
        if found is None:
            raise InputError("this is not text in a known encoding; save it as UTF-8.")
        return str(found).replace("\r\n", "\n").replace("\r", "\n")

    def json_lines(self) -> Iterator[str]:
        """The lines of a JSONL file of any size, one at a time."""
        whole = "data" in self.__dict__
        raw = io.BytesIO(self.data) if whole else _Rewound(self.head_bytes, self._stream)
        lines = io.TextIOWrapper(raw, self._unicode, "surrogateescape")  # type: ignore[type-var]
        while line := lines.readline(limits.WHOLE_FILE_BYTES):
            if len(line) == limits.WHOLE_FILE_BYTES:
                raise InputError(
                    f"a line is over {limits.WHOLE_FILE_BYTES // 2**20} MB, which is the limit; "
                    "put each dialog on a line of its own."
                )
            yield line

    def json(self, shape: Any = Any) -> Any:
        """The whole file as one JSON value of a type that msgspec knows."""
        return parse_json(self._json_text, shape)

    @cached_property
    def json_keys(self) -> Mapping[str, msgspec.Raw]:
        """The members of the JSON object that the file is. Empty for any other file."""
        return self.json(dict[str, msgspec.Raw]) if self.head.startswith("{") else {}

    @cached_property
    def _json_text(self) -> bytes | str:
        return self.data if self._unicode == "utf-8" else self.data.decode(self._unicode)


def parse_json(text: bytes | str | msgspec.Raw, shape: Any = Any) -> Any:
    """Numbers may be written as strings, as some vendors write them."""
    try:
        return msgspec.json.decode(text, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{error}; compare the file with a fresh export.") from None
    except msgspec.DecodeError as error:
        raise InputError(f"{error}; mend the file or export it again.") from None
    except RecursionError:
        raise InputError(f"the JSON is nested more than {limits.NESTING} deep.") from None


class _Rewound(io.RawIOBase):
    """A stream from its start again, which a pipe cannot give by seeking."""

    def __init__(self, taken: bytes, rest: BinaryIO) -> None:
        self._taken = io.BytesIO(taken)
        self._rest = rest

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        return self._taken.read(size) or self._rest.read(-1 if size is None else size)
