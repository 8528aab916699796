"""Rosset and Lamel's eight dimensions, and their tags for a label of MRDA."""

import re
from functools import cache
from importlib.resources import files

import msgspec.yaml
from msgspec import Struct

NOT_APPLICABLE = "NA"
_NO_ACT = {"", "x", "z"}


class Dimension(Struct, frozen=True):
    tags: list[str]
    mrda: list[tuple[str, str]]
    """Rules in order of precedence: a tag, and the conditions of which a label must meet one."""

    def tag_for(self, parts: set[str]) -> str:
        for tag, conditions in self.mrda:
            if any(parts.issuperset(condition.split("^")) for condition in conditions.split()):
                return tag
        return NOT_APPLICABLE


@cache
def dimensions() -> dict[str, Dimension]:
    """The tagset, in the paper's order."""
    mapping = files("da_builtins.corpora") / "mappings" / "damsl.yaml"
    return msgspec.yaml.decode(mapping.read_bytes(), type=dict[str, Dimension])


def mrda_dimensions(tag: str) -> dict[str, str]:
    """The eight tags of one label without `|`, or nothing for a stretch that has no act."""
    return dict(_tags_for(tag.strip()))


@cache
def _tags_for(label: str) -> dict[str, str]:
    # What follows a colon describes a quotation, but a disruption there also ends the whole unit.
    own, _, quoted = label.partition(":")
    parts = {*re.split(r"[\^.]", own), quoted.partition(".")[2]}
    if parts <= _NO_ACT:
        return {}
    return {name: dimension.tag_for(parts) for name, dimension in dimensions().items()}
