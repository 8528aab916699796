"""Cut a long turn into overlapping windows, so that the work is linear in its length."""

from collections.abc import Sequence
from dataclasses import dataclass

from da_component.plugin import Floats


@dataclass(slots=True)
class Window:
    """The input of one encoder pass."""

    words: Sequence[str]
    features: Floats | None
    """None stands for zeros."""
    lead_in: Sequence[tuple[str, bool]] = ()


def cut_windows(words: int, size: int) -> list[tuple[slice, slice]]:
    """For each window, the turn's words that it reads, and the part of it whose results count."""
    margin = size // 6
    windows = []
    done = 0
    while done < words:
        start = max(0, done - margin)
        stop = words if start + size >= words else start + size - margin
        windows.append((slice(start, start + size), slice(done - start, stop - start)))
        done = stop
    return windows
