"""The NITE XML Toolkit's stand-off layout, which AMI and Oasis share."""

import re
from pathlib import Path
from xml.etree.ElementTree import Element

from da_builtins.safe_xml import parse_xml
from da_component.plugin import located

NITE = "{http://nite.sourceforge.net/}"
_ID = re.compile(r"id\(([^)]+)\)")


def parse(path: Path) -> Element:
    with located(str(path)):
        return parse_xml(path.read_bytes(), "unpack the corpus again")


def targets(link: Element) -> list[str]:
    """The one id that a link names, or the two ends of its range."""
    return _ID.findall(link.get("href", ""))


class Layer:
    """The elements of one file, which links in other files point into."""

    def __init__(self, path: Path) -> None:
        self._elements = list(parse(path))
        self._places = {e.get(NITE + "id") or e.get("id"): n for n, e in enumerate(self._elements)}

    def children_of(self, parent: Element) -> list[Element]:
        """What the parent's child links cover. A link that dangles covers nothing."""
        covered = []
        for link in parent.iter(NITE + "child"):
            places = [self._places[name] for name in targets(link) if name in self._places]
            covered += self._elements[places[0] : places[-1] + 1] if places else []
        return covered
