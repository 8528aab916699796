"""Check what a caller tells us of a turn or a dialog."""

from numbers import Integral
from typing import Any
from uuid import UUID

import msgspec

from da_component import limits
from da_component.errors import InputError, suggest
from da_component.records.dialog import Dialog, Turn
from da_component.records.turn_json import decode_turn, encode_turn

ConversationId = str | int | UUID

_DETAILS = {"words", "act", "turn_id", "start", "end", "channel", "role", "entities", "language"}


def make_turn(text: str, speaker: str | int | None, details: dict[str, Any]) -> Turn:
    """A turn from the arguments of `track`."""
    details = details and {key: value for key, value in details.items() if value is not None}
    if not details and type(text) is str and (speaker is None or type(speaker) is str):
        return Turn(text, speaker)
    for key in details.keys() - _DETAILS:
        raise InputError(f"a turn has no '{key}'; {suggest(str(key), _DETAILS)}")
    fields = {"text": text, "speaker": speaker_name(speaker), **details}
    fields["id"] = fields.pop("turn_id", None)
    return _converted(fields)


def storable_turn(turn: Turn) -> Turn:
    """A record checks no types, and one that cannot be read again would end its conversation."""
    try:
        decode_turn(encode_turn(turn))
    except (msgspec.ValidationError, TypeError, UnicodeError):
        fields = dict(zip(Turn.__struct_encode_fields__, msgspec.structs.astuple(turn)))
        return _converted({**fields, "speaker": speaker_name(turn.speaker)})
    return turn


def _converted(fields: dict[str, Any]) -> Turn:
    try:
        for key in ("words", "entities"):
            if fields.get(key) is not None:
                fields[key] = list(fields[key])
        # Going through plain values checks records too, and admits numpy's numbers.
        plain = msgspec.to_builtins(fields, builtin_types=(bytes, bytearray), enc_hook=_plain_value)
        return msgspec.convert(plain, Turn)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"bad turn: {str(error).replace('$.', '')}.") from None


def checked_dialog(dialog: object) -> Dialog:
    if not isinstance(dialog, Dialog):
        raise InputError(
            f"expected dialogs, and found a {type(dialog).__name__}; use read_dialogs(path), "
            "or make each as Dialog(turns=[Turn(text)])."
        )
    return dialog


def speaker_name(speaker: Any) -> Any:
    """Recognisers number their speakers."""
    return str(speaker) if _is_number(speaker) else speaker


def store_key(value: object, what: str = "conversation id") -> str:
    """An id as stores know it, so that 7 and "7" are the same."""
    key = value if isinstance(value, str) else ""
    if not key and (_is_number(value) or isinstance(value, UUID)):
        key = str(value)
    if not key:
        # An empty id is usually a missing one, and strangers would share its history.
        shown = repr(value) if value is None or isinstance(value, str) else type(value).__name__
        raise InputError(f"a {what} is a non-empty string, an integer or a UUID, and not {shown}.")
    if len(key) > limits.ID_CHARACTERS:
        raise InputError(
            f"a {what} may have {limits.ID_CHARACTERS:,} characters; hash longer ones."
        )
    if not key.isascii() and key.encode(errors="ignore").decode() != key:
        raise InputError(f"the {what} holds half of a surrogate pair; decode it as UTF-8.")
    return key


def _is_number(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _plain_value(value: Any) -> Any:
    if isinstance(value, str):
        return "".join(value)
    if getattr(value, "ndim", None) != 0:
        raise TypeError(f"a {type(value).__name__} cannot be part of it")
    return value.item()
