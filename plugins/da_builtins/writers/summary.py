"""What the writers of a summary share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from da_component.plugin import Dialog, WriteRequest

if TYPE_CHECKING:
    from da_component import Summary


def new_summary(request: WriteRequest) -> "Summary":
    from da_component import Summary  # Only now, as `tag` starts without it.

    return Summary(request.by, request.labels, request.marks, request.languages)


def counted_into(summary: "Summary", request: WriteRequest) -> Iterator[Dialog]:
    """The request's dialogs, each added to the summary as it passes."""
    for dialog in request.dialogs:
        summary.add(dialog)
        yield dialog


def whole_summary(request: WriteRequest) -> "Summary":
    summary = new_summary(request)
    for dialog in request.dialogs:
        summary.add(dialog)
    return summary
