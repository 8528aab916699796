"""ELAN's EAF 3.0: for each speaker a tier of text, and under it a tier of acts."""

import mimetypes
import re
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from da_builtins.writers.tiers import NOBODY, Interval, only_dialog, speakers_tiers
from da_component.plugin import Dialog, WriteRequest

_DOCUMENT = {
    "AUTHOR": "",
    "DATE": "1970-01-01T00:00:00Z",  # It is required, and the same input gives the same bytes.
    "FORMAT": "3.0",
    "VERSION": "3.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xsi:noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd",
}
_NOT_IN_XML = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_ONE_TO_ONE = "Symbolic_Association"


class ElanWriter:
    suffixes = (".eaf",)
    one_dialog = True

    def write(self, request: WriteRequest) -> None:
        dialog = only_dialog(request, "an ELAN file", "elan")
        tiers = speakers_tiers(dialog, 1000)
        intervals = [interval for tier in tiers.values() for interval in tier]
        acts = list(dict.fromkeys([*request.labels, *(i.act for i in intervals if i.act)]))
        root = Element("ANNOTATION_DOCUMENT", _DOCUMENT)
        _add_header(root, dialog, 2 * len(intervals))
        _add_tiers(root, tiers)
        _add_types(root, acts)
        indent(root)
        ElementTree(root).write(request.stream, "UTF-8", xml_declaration=True)


def _add_header(root: Element, dialog: Dialog, annotations: int) -> None:
    header = SubElement(root, "HEADER", MEDIA_FILE="", TIME_UNITS="milliseconds")
    if dialog.audio:
        address = dialog.audio if "://" in dialog.audio else Path(dialog.audio).absolute().as_uri()
        kind = mimetypes.guess_type(dialog.audio)[0] or "unknown"
        SubElement(header, "MEDIA_DESCRIPTOR", MEDIA_URL=_plain(address), MIME_TYPE=kind)
    SubElement(header, "PROPERTY", NAME="lastUsedAnnotationId").text = str(annotations)


def _add_tiers(root: Element, tiers: dict[str, list[Interval]]) -> None:
    order, numbers = SubElement(root, "TIME_ORDER"), count(1)
    slots: list[tuple[int, Element, str]] = []
    names: set[str] = set()
    for speaker, intervals in tiers.items():
        name = _plain(speaker)
        who = {} if speaker == NOBODY else {"PARTICIPANT": name}
        while names & {name, f"{name} acts"}:
            name += "'"
        names |= {name, f"{name} acts"}
        texts = SubElement(root, "TIER", who, LINGUISTIC_TYPE_REF="text", TIER_ID=name)
        acts = SubElement(
            root, "TIER", who, LINGUISTIC_TYPE_REF="act", PARENT_REF=name, TIER_ID=f"{name} acts"
        )
        for interval in intervals:
            parent, child = f"a{next(numbers)}", f"a{next(numbers)}"
            text = _annotation(texts, "ALIGNABLE_ANNOTATION", parent, interval.text)
            _annotation(acts, "REF_ANNOTATION", child, interval.act).set("ANNOTATION_REF", parent)
            slots += [(interval.start, text, "REF1"), (interval.end, text, "REF2")]
    for number, (time, text, edge) in enumerate(sorted(slots, key=lambda slot: slot[0]), 1):
        SubElement(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time))
        text.set(f"TIME_SLOT_{edge}", f"ts{number}")


def _annotation(tier: Element, kind: str, id: str, value: str) -> Element:
    annotation = SubElement(SubElement(tier, "ANNOTATION"), kind, ANNOTATION_ID=id)
    SubElement(annotation, "ANNOTATION_VALUE").text = _plain(value)
    return annotation


def _add_types(root: Element, acts: list[str]) -> None:
    """With a vocabulary, ELAN offers the acts in a list."""
    SubElement(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID="text", TIME_ALIGNABLE="true")
    act_type = SubElement(
        root,
        "LINGUISTIC_TYPE",
        CONSTRAINTS=_ONE_TO_ONE,
        LINGUISTIC_TYPE_ID="act",
        TIME_ALIGNABLE="false",
    )
    SubElement(root, "LANGUAGE", LANG_ID="und", LANG_LABEL="undetermined (und)")
    SubElement(root, "CONSTRAINT", DESCRIPTION="One act for each unit", STEREOTYPE=_ONE_TO_ONE)
    if acts:
        act_type.set("CONTROLLED_VOCABULARY_REF", "acts")
        vocabulary = SubElement(root, "CONTROLLED_VOCABULARY", CV_ID="acts")
        SubElement(vocabulary, "DESCRIPTION", LANG_REF="und").text = "Dialog acts"
        for number, act in enumerate(acts, 1):
            entry = SubElement(vocabulary, "CV_ENTRY_ML", CVE_ID=f"act{number}")
            SubElement(entry, "CVE_VALUE", LANG_REF="und").text = _plain(act)


def _plain(text: str) -> str:
    return " ".join(_NOT_IN_XML.sub(" ", text).split())
