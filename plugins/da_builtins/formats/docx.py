"""Word documents, as Teams and transcription services give them: a plain transcript inside."""

import io
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from da_builtins.formats.columns import assign_roles, is_text_name, likeness, rows_below
from da_builtins.formats.rows import Table
from da_builtins.formats.transcript import read_transcript
from da_component.plugin import Dialog, InputError, ReadOptions, Source, limits

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MARKS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}
# Text that was moved away under tracked changes, and the second copy of a text box.
_UNSEEN = (f"{_W}moveFrom", "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback")
_CELLS = (f"{_W}tc", f"{_W}sdt", f"{_W}customXml")  # The latter two wrap a cell.
_REMEDY = "save it again as docx, without a password"

_Block = str | list[str]
"""A paragraph, or the cells of a table's row."""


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
        blocks = list(_blocks(document))
        if dialogs := _table_dialogs(blocks, source.options):
            return iter(dialogs)
        lines = (_line(block) for block in blocks if not _is_header(block, {}))
        return iter(read_transcript("\n".join(lines), source.options))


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


def _blocks(document: "Element") -> Iterator[_Block]:
    pending = [document]
    while pending:
        element = pending.pop()
        if element.tag == f"{_W}p":
            yield _text(element)
        elif element.tag == f"{_W}tr":
            yield [" ".join(_text(cell).split()) for cell in element if cell.tag in _CELLS]
        else:
            pending += reversed(element)


def _line(block: _Block) -> str:
    """A row becomes a line such as `0:05: Anna: Hello`."""
    if isinstance(block, str):
        return block
    *labels, words = [cell for cell in block if cell] or [""]
    return ": ".join([*(label.rstrip(":") for label in labels), words])


def _is_header(block: _Block, wanted: Mapping[str, str]) -> bool:
    if isinstance(block, str) or len(block) < 2:
        return False
    if likeness(block, wanted) < 2:
        return is_text_name(block[-1], wanted)
    return any(is_text_name(cell, wanted, weak) for cell in block for weak in (False, True))


def _table_dialogs(blocks: list[_Block], options: ReadOptions) -> list[Dialog]:
    """Empty unless most of the document is in rows under a header. The rest is the heading."""
    wanted = options.columns
    top = next((place for place, block in enumerate(blocks) if _is_header(block, wanted)), None)
    if top is None:
        return []
    header, *rows = [block for block in blocks[top:] if isinstance(block, list)]
    around = [*blocks[:top], *(block for block in blocks[top:] if isinstance(block, str))]
    heading = " | ".join(filter(None, (" ".join(_line(block).split()) for block in around)))
    if len(heading) > sum(len(cell) for row in rows for cell in row):
        return []
    numbered = rows_below(rows, header, 2)
    text = assign_roles(header, list(numbered.values()), wanted)["text"]
    for row in numbered.values():
        if len(row) != len(header):  # Merged cells belong to no one column.
            row[:] = [""] * text + [_line(row)] + [""] * (len(header) - text - 1)
        row[:text] = [cell.rstrip(":") for cell in row[:text]]
    extra = {"heading": heading} if heading else None
    return [replace(dialog, extra=extra) for dialog in Table(header, numbered, options).dialogs()]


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
