"""A dialog as one line of JSON, with the keys that we don't know carried through."""

import re
from collections.abc import Callable, Iterable
from typing import Any, get_args

import msgspec

from da_component import limits
from da_component.errors import InputError
from da_component.records.dialog import (
    EXTRA_KEY,
    Answer,
    Correction,
    Dialog,
    Entity,
    Repair,
    Syllable,
    Turn,
    Unit,
    Word,
)
from da_component.records.language import language_code
from da_component.records.links import counted_from
from da_component.records.turn_json import turn_to_builtins

# These describe a turn in a live conversation. In a file, a key of the same name is the user's.
_LIVE_ONLY: dict[type, set[str]] = {
    Turn: {"index", "model", "complete", "interrupts", "wait", "notes"},
    Unit: {"scores"},
}
_CHILDREN: dict[type, dict[str, type]] = {
    Dialog: {"turns": Turn},
    Turn: {"words": Word, "entities": Entity, "units": Unit, "reference_units": Unit},
    Word: {"syllables": Syllable},
}
# Users' files had these names before we did, so they are ours only with a value that we write.
_OURS_IF: dict[type, dict[str, Callable[[Any], bool]]] = {
    Turn: {"language": lambda value: bool(value) and language_code(value) is not None},
    Unit: {
        "replies_to": lambda value: (
            type(value) is dict
            and value.keys() == {"turn", "unit"}
            and all(type(number) is int and 0 <= number < 2**63 for number in value.values())
        ),
        "answer": get_args(Answer).__contains__,
        "awaits": lambda value: value is True,
        "promise": lambda value: value is True,
        "repair": get_args(Repair).__contains__,
        "corrected": lambda value: (
            type(value) in (list, tuple)
            and bool(value)
            and all(map(get_args(Correction).__contains__, value))
        ),
    },
}
JSONL_KEYS: dict[type, set[str]] = {
    kind: {*kind.__struct_encode_fields__}
    - {EXTRA_KEY, *_LIVE_ONLY.get(kind, ()), *_OURS_IF.get(kind, ())}
    for kind in (Dialog, Turn, Unit, Word, Syllable, Entity)
}
"""The keys that are always ours in a file, for each kind of record."""
_TOO_DEEP = f"the JSON is nested more than {limits.NESTING} deep, which is the limit; flatten it."


def decode_dialog(line: str | bytes) -> Dialog:
    """Read one line of dialog JSONL."""
    try:
        return dialog_from_builtins(msgspec.json.decode(line))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(json_fault(error, line)) from None


def json_fault(error: Exception, text: str | bytes) -> str:
    """Word a parser's error for the user, with the line where the JSON has several."""
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    if isinstance(error, UnicodeError):
        return "the JSON is not valid UTF-8; save it in that encoding."
    place = re.search(r"\(byte (\d+)\)", str(error))
    if place and isinstance(text, bytes) and (line := text.count(b"\n", 0, int(place[1]))):
        return f"line {line + 1}: {error}; mend it."
    return f"{error}; mend it."


def check_nesting(values: dict[str, Any]) -> None:
    """Refuse a user's own values if they are too deep to be copied and written again."""
    level: Iterable[Any] = values.values()
    for _ in range(limits.NESTING):
        inner = [value for value in level if type(value) is dict or type(value) is list]
        if not inner:
            return
        level = [
            each for value in inner for each in (value.values() if type(value) is dict else value)
        ]
    raise InputError(_TOO_DEEP)


def dialog_from_builtins(parsed: Any) -> Dialog:
    """Make a dialog of parsed JSON, which is consumed."""
    _gather_unknown([parsed], Dialog)
    try:
        return msgspec.convert(parsed, Dialog)
    except msgspec.ValidationError as error:
        raise InputError(f"not a dialog: {error}.") from None


def encode_dialog(dialog: Dialog) -> bytes:
    """Write one line of dialog JSONL, without the line end."""
    return msgspec.json.encode(dialog_to_builtins(dialog))


def dialog_to_builtins(dialog: Dialog) -> dict[str, Any]:
    """The dialog as plain dicts and lists, with the keys of dialog JSONL."""
    plain: dict[str, Any] = msgspec.to_builtins(msgspec.structs.replace(dialog, turns=[]))
    # A file has no indexes, and a history may have lost its first turns.
    turns = counted_from(dialog.turns[0].index, dialog.turns) if dialog.turns else []
    plain["turns"] = list(map(turn_to_builtins, turns))
    _spread_unknown([plain], Dialog)
    return plain


def _gather_unknown(records: list[Any], kind: type) -> None:
    known, children = JSONL_KEYS[kind], _CHILDREN.get(kind, {})
    for record in records:
        if not isinstance(record, dict):
            continue
        if not record.keys() <= known:
            tests = _OURS_IF.get(kind, {})
            others = (key for key in record if key not in known)
            if unknown := [k for k in others if not (k in tests and tests[k](record[k]))]:
                record[EXTRA_KEY] = {key: record.pop(key) for key in unknown}
                check_nesting(record[EXTRA_KEY])
        if kind is Turn and type(record.get("speaker")) is int:
            record["speaker"] = str(record["speaker"])  # Recognisers number their speakers.
        for key, child in children.items():
            if isinstance(record.get(key), list):
                _gather_unknown(record[key], child)


def _spread_unknown(records: list[dict[str, Any]], kind: type) -> None:
    live_only, children = _LIVE_ONLY.get(kind, ()), _CHILDREN.get(kind, {})
    for record in records:
        for key in live_only:
            record.pop(key, None)
        for key, child in children.items():
            if key in record:
                _spread_unknown(record[key], child)
        if EXTRA_KEY in record:
            for key, value in record.pop(EXTRA_KEY).items():
                # What we found can be found again, and the user's own `language` cannot.
                if key not in record or (kind is Turn and key == "language" and value):
                    record[key] = value
