"""Paths into JSON, such as `author.name` or `alternatives.0.text|text`, and conditions on them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from operator import is_, is_not, itemgetter
from typing import Any

Steps = tuple[str, ...]

_STEP = re.compile(r'\["([^"]+)"\]|([^.\[\]]+)')
_CONDITION = re.compile(r"(!?)(.*?)(?:(!?=)(.*))?")
_NOT_LETTERS = re.compile(r"[\W_]+")
_DEEPEST = 8
_MOST_ITEMS = 200


@lru_cache(1024)
def alternatives(path: str) -> tuple[Steps, ...]:
    return tuple(tuple(map("".join, _STEP.findall(each))) for each in path.split("|") if each)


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
    first = True
    for steps in alternatives(path):
        if not (first or any(map(is_, values, repeat(None)))):
            break
        if (found := _followed(nodes, steps)) is not None:
            values = found if first else [b if a is None else a for a, b in zip(values, found)]
            first = False
    return values


def _followed(nodes: list[Any], steps: Steps) -> list[Any] | None:
    """A step at a time for all the nodes, while they are alike. None if none has the path."""
    for place, step in enumerate(steps):
        with suppress(TypeError):  # Raised unless all are objects.
            nodes = list(map(dict.get, nodes, repeat(step)))
            if not any(map(is_not, nodes, repeat(None))):
                return None
            continue
        kinds = set(map(type, nodes))
        if kinds.isdisjoint((dict, list)):
            return None
        if kinds == {list} and step.isdecimal() and min(map(len, nodes)) > int(step):
            nodes = list(map(itemgetter(int(step)), nodes))
        else:
            return [follow(node, steps[place:]) for node in nodes]
    return nodes


@lru_cache(256)
def _condition(written: str) -> tuple[bool, str, str | None, frozenset[str]]:
    absent, path, sign, wanted = _CONDITION.fullmatch(written).groups()  # type: ignore[union-attr]
    return bool(absent), path, sign, frozenset((wanted or "").lower().split("|"))


def holding(nodes: list[Any], condition: str) -> list[bool]:
    """For each node, whether it has a value (`path`), none (`!path`), one of some values
    (`path=a|b`) or another value (`path!=a|b`)."""
    absent, path, sign, wanted = _condition(condition)
    values = values_at(nodes, path)
    if not any(map(is_not, values, repeat(None))):
        return [absent and not sign] * len(nodes)
    if not sign:
        return [(value is None) == absent for value in values]
    among = sign == "="
    if set(map(type, values)) <= {str, type(None)}:  # Few values come again and again.
        verdicts = {v: v is not None and (_word(v) in wanted) == among for v in set(values)}
        return list(map(verdicts.__getitem__, values))
    return [value is not None and (_word(value) in wanted) == among for value in values]


def _word(value: Any) -> str:
    return "" if type(value) in (dict, list) else str(value).strip().lower()


def holding_any(nodes: list[Any], conditions: Iterable[str]) -> list[bool]:
    columns = [holding(nodes, condition) for condition in conditions]
    columns = list(filter(any, columns))
    return list(map(any, zip(*columns))) if columns else [False] * len(nodes)


def holds_all(node: Any, conditions: Iterable[str]) -> bool:
    for absent, path, sign, wanted in map(_condition, conditions):
        value = value_at(node, path)
        if (value is None) != absent or (sign and (_word(value) in wanted) != (sign == "=")):
            return False
    return True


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
