"""Word documents, as Teams and transcription services give them: a plain transcript inside."""

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING

from da_builtins.formats.columns import is_text_name
from da_builtins.formats.transcript import read_transcript
from da_component.plugin import Dialog, InputError, Source, limits

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}
# Text that was moved away under tracked changes, and the second copy of a text box.
_UNSEEN = (f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_REMEDY = "save it again as docx, without a password"


class Docx:
    def recognises(self, source: Source) -> bool:
        zipped = source.head.startswith("PK\3\4")
        return source.suffix == ".docx" or (zipped and "word/" in source.head)

    def read(self, source: Source) -> Iterator[Dialog]:
        from da_builtins.safe_xml import parse_xml

        document = parse_xml(_main_part(source.data), _REMEDY)
        for tag in _UNSEEN:
            for element in list(document.iter(tag)):
                element.clear()
        return read_transcript("\n".join(_lines(document)))


def _main_part(data: bytes) -> bytes:
    import zipfile

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            name = next(n for n in archive.namelist() if n.startswith("word/document"))
            with archive.open(name) as part:
                xml = part.read(limits.DOCUMENT_BYTES + 1)
    except MemoryError:
        raise
    except Exception as error:  # Each of zip's codecs has errors of its own.
        cause = str(error) or "it has no text"
        raise InputError(f"the document cannot be opened ({cause}); {_REMEDY}.") from None
    if len(xml) > limits.DOCUMENT_BYTES:
        raise InputError(
            f"the document is over the limit of {limits.DOCUMENT_BYTES // 2**20} MB unpacked; "
            "save it as plain text."
        )
    return xml


def _lines(document: "Element") -> Iterator[str]:
    """A paragraph is a line. So is a table's row, as in `0:05: Anna: Hello`."""
    pending = [document]
    while pending:
        element = pending.pop()
        if element.tag == f"{_W}p":
            yield _text(element)
        elif element.tag == f"{_W}tr":
            cells = [" ".join(_text(cell).split()) for cell in element]
            *labels, words = [cell for cell in cells if cell] or [""]
            if not (labels and is_text_name(words, {})):
                yield ": ".join([*(label.rstrip(":") for label in labels), words])
        else:
            pending += reversed(element)


def _text(block: "Element") -> str:
    """What a reader sees. Text deleted under tracked changes has another tag."""
    pieces = []
    for element in block.iter():
        if element.tag == f"{_W}p":
            pieces.append("\n")
        elif element.tag == f"{_W}r":
            pieces += [
                part.text or "" if part.tag == f"{_W}t" else _MARKS.get(part.tag, "")
                for part in element
            ]
    return "".join(pieces)
