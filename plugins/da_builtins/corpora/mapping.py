"""Map a corpus's own labels to the default tagset, by the rules in mappings/."""

from functools import cache
from importlib.resources import files


@cache
def default_act(corpus: str, *marks: str) -> str | list[str] | None:
    """The acts of the first rule whose marks the unit all has, or None if no rule gives any."""
    for needed, acts in _rules(corpus):
        if needed.issubset(marks):
            return acts[0] if len(acts) == 1 else acts or None
    return None


def default_acts(corpus: str, *marks: str) -> list[str]:
    act = default_act(corpus, *marks)
    return [act] if isinstance(act, str) else act or []


@cache
def _rules(corpus: str) -> list[tuple[frozenset[str], list[str]]]:
    table = files(__package__).joinpath(f"mappings/{corpus}.txt").read_text("utf-8")
    rules = (line.partition("->") for line in table.splitlines() if not line.startswith("#"))
    return [(frozenset(marks.split()), acts.split()) for marks, arrow, acts in rules if arrow]
