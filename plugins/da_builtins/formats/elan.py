"""ELAN's annotation format, EAF."""

from functools import partial
from typing import TYPE_CHECKING

from da_builtins.formats.tiered import TieredFormat
from da_builtins.formats.tiers import PAUSES, Annotation, Tier
from da_component.plugin import InputError, Source, limits

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class Elan(TieredFormat):
    suffixes = (".eaf",)

    def recognises(self, source: Source) -> bool:
        return source.suffix == ".eaf" or (
            source.head.startswith("<") and "<ANNOTATION_DOCUMENT" in source.head
        )

    def tiers(self, source: Source) -> list[Tier]:
        from da_builtins.safe_xml import parse_xml

        document = _Document(parse_xml(source.text.lstrip(), "save the file again from ELAN"))
        return [
            Tier(
                tier.get("TIER_ID", ""),
                partial(document.annotations, tier),
                tier.get("PARTICIPANT", "").strip() or None,
                "PARENT_REF" in tier.attrib,
            )
            for tier in document.root.findall("TIER")
        ]


class _Document:
    def __init__(self, root: "Element") -> None:
        self.root = root
        self._times: dict[str | None, str] = {}
        time = "0"
        for slot in root.iter("TIME_SLOT"):
            # A slot that was never aligned has no time, only its place in the order.
            self._times[slot.get("TIME_SLOT_ID")] = time = slot.get("TIME_VALUE", time)
        self._by_id: dict[str | None, Element] = {}

    def annotations(self, tier: "Element", most: int | None) -> list[Annotation]:
        spans: list[tuple[float, float, list[str]]] = []
        try:
            for wrapper in tier:
                element = wrapper[0]
                text = (element.findtext("ANNOTATION_VALUE") or "").strip()
                if text in PAUSES:
                    continue
                timed = element if "TIME_SLOT_REF1" in element.attrib else self._timed(element)
                start = float(self._times[timed.get("TIME_SLOT_REF1")]) / 1000
                end = float(self._times[timed.get("TIME_SLOT_REF2")]) / 1000
                if spans and spans[-1][0] == start:  # Parts of one annotation share its times.
                    spans[-1][2].append(text)
                    spans[-1] = (start, max(end, spans[-1][1]), spans[-1][2])
                elif len(spans) == most:
                    break
                else:
                    spans.append((start, end, [text]))
        except (LookupError, ValueError):
            raise InputError(
                f"an annotation on the tier '{tier.get('TIER_ID')}' has no valid time; "
                "save the file again from ELAN."
            ) from None
        return sorted((start, end, " ".join(texts)) for start, end, texts in spans)

    def _timed(self, element: "Element") -> "Element":
        """The annotation whose times a dependent one takes."""
        if not self._by_id:
            everything = self.root.iterfind("TIER/ANNOTATION/*")
            self._by_id = {each.get("ANNOTATION_ID"): each for each in everything}
        for _ in range(limits.NESTING):
            if "TIME_SLOT_REF1" in element.attrib:
                break
            element = self._by_id[element.get("ANNOTATION_REF")]
        return element
