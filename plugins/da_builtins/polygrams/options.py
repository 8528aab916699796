"""The classifier and the sequence model are both named `polygram`, so they share their options."""

from typing import Annotated

from msgspec import Meta, Struct

Order = Annotated[int, Meta(ge=1, le=6)]


class PolygramOptions(Struct):
    order: Order = 3
    sequence_order: Annotated[int, Meta(ge=3, le=9)] = 5
