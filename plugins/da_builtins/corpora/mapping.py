"""Map a corpus's own labels to the default tagset, by the rules in mappings/."""

from functools import cache
from importlib.resources import files


@cache
def default_acts(corpus: str, *marks: str) -> list[str]:
    """The acts of the first rule whose marks the unit all has. There may be none."""
    return next((acts for needed, acts in _rules(corpus) if needed.issubset(marks)), [])


@cache
def _rules(corpus: str) -> list[tuple[frozenset[str], list[str]]]:
    table = files(__package__).joinpath(f"mappings/{corpus}.txt").read_text("utf-8")
    rules = (line.partition("->") for line in table.splitlines() if not line.startswith("#"))
    return [(frozenset(marks.split()), acts.split()) for marks, arrow, acts in rules if arrow]
