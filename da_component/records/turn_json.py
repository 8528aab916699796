"""A turn as JSON: the one form that stores, spaCy's Docs and Rasa's events hold."""

from collections.abc import Callable, Iterable
from typing import Any

import msgspec

from da_component.errors import StoreError
from da_component.records.dialog import Turn

encode_turn = msgspec.json.Encoder().encode
decode_turn = msgspec.json.Decoder(Turn).decode


class _Acts(msgspec.Struct, gc=False):
    act: str | None = None
    main_act: str | None = None


_decode_acts = msgspec.json.Decoder(_Acts).decode


def decode_act(record: bytes) -> str | None:
    """A stored turn's `act`, without the cost of building its units."""
    acts = _decode_acts(record)
    return acts.act or acts.main_act


def decode_turns(
    records: Iterable[bytes], decode: Callable[[bytes], Turn] = decode_turn
) -> list[Turn]:
    """Read stored turns."""
    try:
        return list(map(decode, records))
    except (msgspec.DecodeError, UnicodeError) as error:
        raise StoreError(f"a stored turn is damaged ({error}); forget its conversation.") from None


def turn_to_builtins(turn: Turn) -> dict[str, Any]:
    """The turn as dicts and lists. A tagged one shows its units, and they their act, if empty."""
    plain: dict[str, Any] = msgspec.to_builtins(turn)
    if turn.model is not None:
        for unit in plain.setdefault("units", []):
            unit.setdefault("act", None)
    return plain
