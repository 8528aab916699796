"""The IETF's vCon: texts among numbered parties, or a recogniser's JSON as its analysis."""

from base64 import urlsafe_b64decode
from collections.abc import Iterator, Mapping
from typing import Any

from da_builtins.formats import recognisers
from da_builtins.formats.chats import read_chat
from da_builtins.formats.notation import tidy_name
from da_builtins.formats.paths import follow, value_at
from da_builtins.formats.recognised import Recogniser, read_speech
from da_builtins.formats.transcript import read_transcript
from da_component.plugin import Dialog, InputError, ReadOptions, Source, parse_json

_RECOGNISERS = [
    each()
    for each in vars(recognisers).values()
    if isinstance(each, type) and issubclass(each, Recogniser)
]


class Vcon:
    def recognises(self, source: Source) -> bool:
        keys = source.json_keys.keys()
        return "vcon" in keys or keys >= {"parties", "dialog"}

    def read(self, source: Source) -> Iterator[Dialog]:
        for place, record in source.json_values():
            try:
                yield from _dialogs(record, source.options)
            except InputError as error:
                source.report(InputError(f"{place}{error}"))


def _dialogs(record: Any, options: ReadOptions) -> list[Dialog]:
    texts = [
        (f"dialog {number}: ", _message(entry, record))
        for number, entry in enumerate(_objects(record, "dialog"), 1)
        if entry.get("type") not in ("recording", "recording-set", "transfer", "incomplete")
    ]
    dialogs = read_chat(texts, {"id": value_at(record, "uuid")}, options)
    for entry in _objects(record, "analysis"):
        if entry.get("type") in ("transcript", "transcription", "wtf_transcription"):
            dialogs += _transcribed(_body(entry), options)
    if not dialogs:
        raise InputError("the vCon holds neither texts nor a transcript; transcribe it first.")
    return dialogs


def _objects(record: Any, key: str) -> list[dict[str, Any]]:
    found = value_at(record, key)
    return [each for each in found if type(each) is dict] if type(found) is list else []


def _message(entry: dict[str, Any], record: Any) -> dict[str, Any]:
    """Without an originator, the first of a text's parties wrote it."""
    kind = str(value_at(entry, "mediatype|mimetype") or "text/plain")
    if not kind.startswith("text/plain") or "url" in entry:
        raise InputError(f"a text is {kind[:40]} or lies elsewhere; put it inline as text/plain.")
    number = tidy_name(value_at(entry, "originator|parties.0|parties"))
    party = (
        follow(record, ("parties", number))
        if number and number.isdecimal() and not number[9:]
        else None
    )
    name = value_at(party, "name|mailto|tel|role")
    rest = {k: v for k, v in entry.items() if k not in ("body", "encoding", "type", "originator")}
    return rest | {"speaker": number if name is None else name, "body": _body(entry)}


def _body(entry: Mapping[str, Any]) -> Any:
    body, encoding = entry.get("body"), entry.get("encoding")
    try:
        if type(body) is str and encoding == "base64url":
            return urlsafe_b64decode(body + "==").decode()
    except ValueError:
        raise InputError("a body is not the base64url of UTF-8 text; mend it.") from None
    if type(body) is str and encoding == "json":
        return parse_json(body.encode(errors="replace"), Any)
    return body


def _transcribed(body: Any, options: ReadOptions) -> list[Dialog]:
    if type(body) is str:
        return read_transcript(body, options)
    if type(body) is list:
        return read_chat([(f"item {n}: ", each) for n, each in enumerate(body, 1)], {}, options)
    for layout in filter(None, (each.layout_of(body) for each in _RECOGNISERS)):
        return read_speech(body, layout, options)
    raise InputError("its transcript is in no layout that is known here; save that body as a file.")
