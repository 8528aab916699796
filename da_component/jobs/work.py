"""What a worker does with a task, wherever it runs."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from msgspec.structs import replace

from da_component.contracts.files import Concatenates, Writer, WriteRequest
from da_component.errors import InputError, located
from da_component.files.inputs import Input
from da_component.jobs.plan import Piece, Task
from da_component.records.dialog import Dialog, Turn
from da_component.records.reference import place_units
from da_component.records.view import TurnView
from da_component.tagging.given_acts import tag_keeping_acts
from da_component.tagging.languages import Languages
from da_component.tagging.model import Model


@dataclass(frozen=True)
class Result:
    """What became of a piece."""

    input: Input
    part: int | None
    size: int
    dialogs: int
    turns: int
    content: bytes | list[Dialog]
    """Already written, if the writer's outputs can be joined end to end."""
    errors: list[str]
    unread_language: str | None = None
    """One in which some turn got no acts."""


@dataclass(frozen=True)
class Work:
    """It is sent to each worker once, so the model is loaded there once."""

    model: Model | None
    """None only converts."""
    writer: Writer
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those of `ReadOptions`."""
    keep_units: bool = False
    explain: bool = False
    keep_acts: bool = False
    """Keep the input's cuts and acts, and tag only what has none."""

    def __call__(self, task: Task) -> list[Result]:
        pieces = [(piece, *piece.read(self.options)) for piece in task]
        try:
            tagged = iter(self._tag([dialog for _, dialogs, _ in pieces for dialog in dialogs]))
        except InputError:
            return [
                self._result(piece, list(self._tag_singly(piece.input, dialogs, errors)), errors)
                for piece, dialogs, errors in pieces
            ]
        return [
            self._result(piece, list(islice(tagged, len(dialogs))), errors)
            for piece, dialogs, errors in pieces
        ]

    @property
    def languages(self) -> Languages | None:
        return self.model.pipeline.languages if self.model else None

    def __setstate__(self, state: dict[str, Any]) -> None:
        """In a worker, which leaves the warning to the job, so that the user gets it once."""
        vars(self).update(state)
        if self.languages:
            self.languages.has_warned = True

    def request(self, dialogs: Any, stream: Any) -> WriteRequest:
        if self.model is None:
            return WriteRequest(dialogs, stream)
        model = self.model
        return WriteRequest(dialogs, stream, model.labels, model.marks, languages=model.languages)

    def _tag(self, dialogs: list[Dialog]) -> list[Dialog]:
        if self.model is None:
            return [_checked(dialog) for dialog in dialogs]
        if self.keep_acts:
            return list(tag_keeping_acts(self.model, dialogs))
        tagged = self.model.tag(dialogs, keep_units=self.keep_units)
        return [_explained(self.model, dialog) if self.explain else dialog for dialog in tagged]

    def _tag_singly(
        self, input: Input, dialogs: list[Dialog], errors: list[str]
    ) -> Iterator[Dialog]:
        """A bad dialog takes no other of its batch down."""
        for dialog in dialogs:
            try:
                yield from self._tag([dialog])
            except InputError as error:
                errors.append(f"{input.label if input.paths else input.name}: {error}")

    def _result(self, piece: Piece, dialogs: list[Dialog], errors: list[str]) -> Result:
        content: bytes | list[Dialog] = dialogs
        if isinstance(self.writer, Concatenates) and self.writer.concatenates:
            written = io.BytesIO()
            self.writer.write(self.request(dialogs, written))
            content = written.getvalue()
        turns = sum(len(dialog.turns) for dialog in dialogs)
        unread = self.languages.first_unread(dialogs) if self.languages else None
        return Result(
            piece.input, piece.part, piece.size, len(dialogs), turns, content, errors, unread
        )


def _checked(dialog: Dialog) -> Dialog:
    for number, turn in enumerate(dialog.turns, 1):
        with located(f"dialog {dialog.id}, turn {number}"):
            place_units(TurnView.of(turn), turn.units)
    return dialog


def _explained(model: Model, dialog: Dialog) -> Dialog:
    turns: list[Turn] = []
    for index, turn in enumerate(dialog.turns):
        if turn.known_act is None:
            earlier = dialog.turns[max(0, index - model.context_turns) : index]
            reasons = model.explain(turn, earlier)
            units = [
                replace(unit, extra={**(unit.extra or {}), "explanation": str(reason)})
                for unit, reason in zip(turn.units, reasons)
            ]
            turn = replace(turn, units=units)
        turns.append(turn)
    return replace(dialog, turns=turns)
