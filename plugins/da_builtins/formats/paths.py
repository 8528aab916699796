"""Paths into JSON, such as `author.name` or `alternatives.0.text|text`, and conditions on them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

Steps = tuple[str, ...]

_STEP = re.compile(r"[^.\[\]]+")
_CONDITION = re.compile(r"(!?)(.*?)(?:(!?=)(.*))?")
_NOT_LETTERS = re.compile(r"[\W_]+")
_DEEPEST = 8
_MOST_ITEMS = 200


@lru_cache(1024)
def alternatives(path: str) -> tuple[Steps, ...]:
    return tuple(tuple(_STEP.findall(each)) for each in path.split("|") if each)


@lru_cache(1024)
def plain_key(key: str) -> str:
    """`conversationId` and `Conversation ID` are `conversation_id` too."""
    return _NOT_LETTERS.sub("", key).lower()


def spelt_as(path: str, keys: Sequence[str]) -> tuple[Steps, ...]:
    """The alternatives that begin with one of these keys, in the key's own spelling."""
    spellings = {plain_key(key): key for key in reversed(keys)}
    found: list[Steps] = []
    for first, *rest in filter(None, alternatives(path)):
        if (dotted := ".".join([first, *rest])) in keys:
            found.append((dotted,))
        elif (key := first if first in keys else spellings.get(plain_key(first))) is not None:
            found.append((key, *rest))
    return tuple(found)


def follow(node: Any, steps: Steps) -> Any:
    """None if nothing is there. A name after a list gathers what each of its items has."""
    for place, step in enumerate(steps):
        if type(node) is dict:
            node = node.get(step)
        elif type(node) is not list:
            return None
        elif step.isdecimal():
            node = node[int(step)] if int(step) < len(node) else None
        else:
            found = (follow(item, steps[place:]) for item in node if type(item) is dict)
            lists = (each if type(each) is list else [each] for each in found if each is not None)
            return [item for each in lists for item in each] or None
    return node


def value_at(node: Any, path: str) -> Any:
    for steps in alternatives(path):
        if (value := follow(node, steps)) is not None:
            return value
    return None


def values_at(nodes: list[Any], path: str) -> list[Any]:
    """`value_at` of each node, which is several times quicker for all at once."""
    values: list[Any] = [None] * len(nodes)
    for number, steps in enumerate(alternatives(path)):
        if number and None not in values:
            break
        try:
            found = [node.get(steps[0]) for node in nodes]
            if len(steps) > 1 and any(found):
                found = [follow(node, steps[1:]) for node in found]
        except AttributeError:
            found = [follow(node, steps) for node in nodes]
        if not number or values.count(None) == len(values):
            values = found
        else:
            values = [new if old is None else old for old, new in zip(values, found)]
    return values


@lru_cache(256)
def _condition(written: str) -> tuple[bool, str, str | None, frozenset[str]]:
    absent, path, sign, wanted = _CONDITION.fullmatch(written).groups()  # type: ignore[union-attr]
    return bool(absent), path, sign, frozenset((wanted or "").lower().split("|"))


def holding(nodes: list[Any], condition: str) -> list[bool]:
    """For each node, whether it has a value (`path`), none (`!path`), one of some values
    (`path=a|b`) or another value (`path!=a|b`)."""
    absent, path, sign, wanted = _condition(condition)
    values = values_at(nodes, path)
    if not sign:
        return [(value is None) == absent for value in values]
    among = sign == "="
    return [value is not None and (_word(value) in wanted) == among for value in values]


def _word(value: Any) -> str:
    return "" if type(value) in (dict, list) else str(value).lower()


def holding_any(nodes: list[Any], conditions: Iterable[str]) -> list[bool]:
    columns = [holding(nodes, condition) for condition in conditions]
    return list(map(any, zip(*columns))) if columns else [False] * len(nodes)


def holds_all(node: Any, conditions: Iterable[str]) -> bool:
    return all(holding([node], condition)[0] for condition in conditions)


def leaves(node: Any, path: Steps = ()) -> Iterator[tuple[Steps, Any]]:
    """The strings, numbers and flags of the node's objects, with their keys. Lists are sampled."""
    if type(node) is list:
        for item in node[:_MOST_ITEMS] if len(path) < _DEEPEST else ():
            if type(item) is dict:
                yield from leaves(item, path)
            elif type(item) is str:
                yield (*path, "[]"), item
    elif type(node) is dict:
        for key, value in node.items() if len(path) < _DEEPEST else ():
            yield from leaves(value, (*path, key))
    elif node is not None and node != "":
        yield path, node
