"""A user's own table of roles and other columns, for dialogs whose files cannot hold them."""

import csv
import hashlib
import io
import os
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from da_component.errors import InputError, located
from da_component.files.source import Source
from da_component.paths import user_path
from da_component.records.dialog import Dialog, Turn
from da_component.records.jsonl import JSONL_KEYS

_DIALOG_HEADERS = ("dialog", "file")
_TAKEN = JSONL_KEYS[Dialog] | JSONL_KEYS[Turn] | {"note"}


class Metadata:
    """It is read once and travels to the workers. A row names a dialog, a speaker or both."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = user_path(path)
        self._rows: dict[tuple[str, str], dict[str, str]] = {}
        with located(str(path)):
            header, *rows = _read_table(self.path) or [[]]
            names = [_column_name(name) for name in header]
            if not {"dialog", "speaker"} & {*names}:
                raise InputError("its first row must have a column 'dialog' or 'speaker'; add one.")
            for row in rows:
                self._add({name: cell for name, cell in zip(names, row) if name and cell})

    def __repr__(self) -> str:
        """A job's journal holds this, and so knows of a change without holding the table."""
        return f"<Metadata {hashlib.sha256(repr(self._rows).encode()).hexdigest()[:16]}>"

    def applied_to(self, dialog: Dialog) -> Dialog:
        """The more exact row wins, and any row wins over the dialog's own values."""
        name = _folded(str(dialog.id))
        file = PurePosixPath(name)
        names = ["", file.stem, file.name, name.removesuffix(file.suffix), name]

        def columns(speaker: str) -> dict[str, str]:
            return {k: v for each in names for k, v in self._rows.get((each, speaker), {}).items()}

        of_dialog = columns("")
        role = of_dialog.pop("role", None)
        speakers = {turn.speaker for turn in dialog.turns}
        of_speaker = {speaker: columns(_folded(speaker)) for speaker in speakers if speaker}
        turns = []
        for turn in dialog.turns:
            own = dict(of_speaker.get(turn.speaker or "", {}))
            turn = replace(turn, role=own.pop("role", role or turn.role))
            kept = {k: v for k, v in (turn.extra or {}).items() if k not in of_dialog}
            turns.append(replace(turn, extra=kept | own or None))
        return replace(dialog, turns=turns, extra=(dialog.extra or {}) | of_dialog or None)

    def _add(self, cells: dict[str, str]) -> None:
        dialog, speaker = cells.pop("dialog", ""), cells.pop("speaker", "")
        known = self._rows.setdefault((_folded(dialog.replace("\\", "/")), _folded(speaker)), {})
        for name, cell in cells.items():
            if known.setdefault(name, cell) != cell:
                whose = ", ".join(filter(None, (dialog, speaker))) or "every dialog"
                raise InputError(f"two rows give '{name}' for {whose}; remove one.")


def _read_table(path: Path) -> list[list[str]]:
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError("metadata is read from CSV; save the sheet as that.")
    try:
        with path.open("rb") as stream:
            text = Source(stream, path).text.lstrip()
        if text.startswith("sep="):  # Excel's hint.
            text = text.partition("\n")[2]
        separator = max(",;\t", key=text.partition("\n")[0].count)
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        return [[cell.strip() for cell in row] for row in rows]
    except OSError as error:
        raise InputError(f"it cannot be read ({error.strerror}).") from None
    except (csv.Error, UnicodeError) as error:
        raise InputError(f"{error}; save it as CSV in UTF-8.") from None


def _column_name(header: str) -> str:
    if (name := _folded(header)) in _DIALOG_HEADERS:
        return "dialog"
    if name in ("speaker", "role"):
        return name
    return f"own:{header}" if header in _TAKEN else header


def _folded(name: str) -> str:
    return name.strip().casefold()
