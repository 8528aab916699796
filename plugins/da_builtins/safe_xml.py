"""XML without entities, for the readers of formats and of corpora."""

import io
from xml.etree.ElementTree import Element, ParseError, fromstring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from da_component.plugin import InputError


def parse_xml(data: str | bytes, remedy: str) -> Element:
    try:
        # Entities are declared before the root, so the slow, guarded parser may stop there.
        next(iterparse(io.StringIO(data) if isinstance(data, str) else io.BytesIO(data), ["start"]))
        return fromstring(data)
    except DefusedXmlException:
        raise InputError(f"XML that declares entities is not read; {remedy}.") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InputError(f"the XML is broken ({error}); {remedy}.") from None
