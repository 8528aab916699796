"""The summary of a job's dialogs, gathered one dialog at a time."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from da_component.errors import InputError, needs_extra, suggest
from da_component.records.dialog import Dialog, Turn, Unit
from da_component.records.labels import mostly_among
from da_component.records.links import linked_units
from da_component.records.state import Item, State, dialog_state
from da_component.summary.acts import is_question
from da_component.summary.figures import ACT_PREFIX, MEANINGS, figures
from da_component.summary.own_columns import SpeakerColumns, Value, folded, turn_columns
from da_component.summary.tally import DialogTally, Tally, tally_dialog

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
_Group = tuple[Value, ...]
_Key = tuple[str | None, _Group]

_MARKS = ("awaits", "promise", "repair")
_QUOTED_CHARACTERS = 300
_PLACE = ("dialog", "speaker", "role", "turn", "unit", "start", "act")


@dataclass(slots=True)
class _Entry:
    name: str
    tally: DialogTally[_Key]
    columns: dict[str | None, dict[str, Value]]
    """Each speaker's own."""


class Summary:
    """Who talked, what went unanswered, and what was promised. Get one from `summarise`.

    Each table is a list of dicts. A figure that the input cannot support is None.

    Args:
        by: The columns to group by: `speaker`, `role`, `dialog`, or any of the input's own.
        labels: The model's acts, so that one which nobody used is counted as 0.
        marks: Those of `awaits`, `promise` and `repair` that the model gives, likewise.
        languages: Those in which the model gives acts, if not in all.
    """

    meanings = MEANINGS
    """What each figure means."""
    open_question_columns = (*_PLACE, "kind", "question", "next_speaker", "said_next")
    promise_columns = (*_PLACE, "promise", "said_before")

    def __init__(
        self,
        by: str | Sequence[str] = (),
        labels: Sequence[str] = (),
        marks: Iterable[str] = (),
        languages: Sequence[str] = (),
    ) -> None:
        self.by = list(dict.fromkeys([by] if isinstance(by, str) else by))
        self.open_questions: list[Row] = []
        """The questions, requests and offers that got no reply."""
        self.promises: list[Row] = []
        self.notes: list[tuple[str, str]] = []
        """Each dialog that has a `note`, such as a warning about its recording, with that note."""
        self.marks = set(marks)
        self._labels, self._languages = labels, languages
        self._acts: Counter[str] = Counter()
        self._entries: list[_Entry] = []
        self._own = SpeakerColumns()
        self._spellings: dict[str, str] = {}

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __repr__(self) -> str:
        return f"<Summary of {len(self._entries)} dialogs>"

    def add(self, dialog: Dialog) -> State:
        """Count a tagged or labelled dialog, and give its state, with turns counted from 0."""
        name = str(len(self._entries) + 1 if dialog.id is None else dialog.id)
        turns = [
            replace(
                t, speaker=self.spelt(t.speaker), role=self.spelt(t.role), units=own, index=None
            )
            for t, own in linked_units(dialog)
        ]
        units, state = [turn.units for turn in turns], _state(turns)
        columns = [turn_columns(dialog, turn) for turn in turns]
        keys = [(turn.speaker, self._group(name, turn, own)) for turn, own in zip(turns, columns)]
        tally = tally_dialog(dialog, units, state, keys, self._has_acts(turns))
        of_speaker: dict[str | None, list[dict[str, Value]]] = {}
        for turn, own in zip(turns, columns):
            of_speaker.setdefault(turn.speaker, []).append(own)
        self._own.of_dialog(dialog)
        constant = {speaker: self._own.of_speaker(own) for speaker, own in of_speaker.items()}
        self._entries.append(_Entry(name, tally, constant))
        for part in tally.parts.values():
            self._acts.update(part.acts)
        self.marks.update(
            mark
            for mark in _MARKS
            if mark not in self.marks and any(getattr(u, mark) for own in units for u in own)
        )
        self._list_items(name, turns, units, state)
        if isinstance(note := (dialog.extra or {}).get("note"), str) and note:
            self.notes.append((name, note))
        return state

    def spelt(self, name: Any) -> Any:
        """One file's `doctor` is another's `Doctor`. In a short tag, though, case may matter."""
        if isinstance(name, str) and len(name) > 3:
            return self._spellings.setdefault(folded(name), name)
        return name

    @property
    def rows(self) -> list[Row]:
        """A row for each group if there is a `by`, and else for each dialog and speaker."""
        return self.totals if self.by else self.speakers

    @property
    def speakers(self) -> list[Row]:
        """A row for each dialog and speaker."""
        return [row for rows in self.speakers_by_dialog() for row in rows]

    def speakers_by_dialog(self) -> Iterator[list[Row]]:
        acts, own = self.acts, self._own.names()
        for entry in self._entries:
            yield [
                {"dialog": entry.name, "speaker": speaker}
                | {_apart(name): entry.columns[speaker].get(name) for name in own}
                | figures(parts, acts, self.marks)
                for speaker, parts in _gathered([entry], lambda key: key[0]).items()
            ]

    @property
    def totals(self) -> list[Row]:
        """A row for each group. Without a `by` the groups are the roles, or else the speakers."""
        self.check_groups()
        names = self.by or ["role" if "role" in self._own.seen else "speaker"]
        acts = self.acts
        return [
            dict(zip(map(_apart_in_totals, names), group))
            | {"dialogs": len(parts)}
            | figures(parts, acts, self.marks)
            for group, parts in _gathered(self._entries, lambda key: key[1]).items()
        ]

    @property
    def acts(self) -> list[str]:
        """The model's and any added ones, unless the dialogs came with another tagset."""
        own = self._labels if mostly_among(self._acts, self._labels) else ()
        return list(dict.fromkeys([*own, *sorted(self._acts)]))

    def check_groups(self) -> None:
        """Refuse a column of `by` that no dialog has had."""
        known = [*self._own.seen, "dialog", "speaker", "role"]
        for name in self.by:
            if folded(name) not in map(folded, known):
                raise InputError(
                    f"no dialog has a '{name}' to group by; {suggest(name, known)} If it is a "
                    "column of your metadata, check the names of the dialogs and speakers there."
                )

    def to_frame(self) -> "pd.DataFrame":
        """The rows as a pandas data frame, in which an empty figure is NaN."""
        with needs_extra("pandas", "A data frame"):
            import pandas as pd

        frame = pd.DataFrame(self.rows)
        counted = (name for name in frame if name in MEANINGS or name.startswith(ACT_PREFIX))
        empty = (name for name in counted if frame[name].dtype == object)
        return frame.astype(dict.fromkeys(empty, float))

    def _has_acts(self, turns: list[Turn]) -> bool:
        """In a language that the model reads, a unit without an act is one that fits no code."""
        read = {turn.language for turn in turns if any(unit.acts for unit in turn.units)}
        if self._labels:
            read |= {None, *(self._languages or (turn.language for turn in turns))}
        judged = [
            bool(unit.acts or (turn.model and turn.language in read)) or unit.confidence is not None
            for turn in turns
            for unit in turn.units
        ]
        return 2 * sum(judged) >= len(judged)

    def _group(self, dialog: str, turn: Turn, columns: dict[str, Value]) -> _Group:
        # Speakers who have no role are often named by it.
        role = turn.role or turn.speaker
        if not self.by:
            return (role,)
        values = {folded(name): value for name, value in columns.items()}
        values |= {"speaker": turn.speaker, "role": role}
        return tuple(
            dialog if name == "dialog" else self.spelt(values.get(name))
            for name in map(folded, self.by)
        )

    def _list_items(
        self, dialog: str, turns: list[Turn], units: list[list[Unit]], state: State
    ) -> None:
        def place(item: Item) -> tuple[Any, ...]:
            turn = turns[item.turn]
            # A unit in the middle of a caption is found from the last time before it.
            known = (each.start for each in units[item.turn][item.unit :: -1])
            start = next((time for time in known if time is not None), turn.start)
            return dialog, turn.speaker, turn.role, item.turn + 1, item.unit + 1, start, item.act

        for item in state.open:
            kind = "question" if is_question(units[item.turn][item.unit]) else "request"
            after = turns[item.turn + 1] if item.turn + 1 < len(turns) else Turn("")
            values = *place(item), kind, item.text, after.speaker, _start_of(after.text)
            self.open_questions.append(dict(zip(self.open_question_columns, values)))
        for item in sorted(state.promises, key=lambda item: (item.turn, item.unit)):
            before = _end_of(turns[item.turn - 1].text) if item.turn else None
            self.promises.append(dict(zip(self.promise_columns, (*place(item), item.text, before))))


def _state(turns: list[Turn]) -> State:
    """An accepted offer that was a promise already is listed once."""
    state = dialog_state(Dialog(turns=turns))
    return replace(state, promises=list(dict.fromkeys(state.promises)))


def _gathered(
    entries: list[_Entry], group_of: Callable[[_Key], Hashable]
) -> dict[Any, dict[DialogTally[Any], Tally]]:
    groups: dict[Any, dict[DialogTally[Any], Tally]] = {}
    for entry in entries:
        for key, part in entry.tally.parts.items():
            groups.setdefault(group_of(key), {}).setdefault(entry.tally, Tally()).add(part)
    return groups


def _apart(name: str) -> str:
    """A user's column that is named like one of ours gets a prefix."""
    return f"input:{name}" if name in ("dialog", "speaker") else _apart_in_totals(name)


def _apart_in_totals(name: str) -> str:
    ours = name in MEANINGS or name == "dialogs" or name.startswith(ACT_PREFIX)
    return f"input:{name}" if ours else name


def _end_of(text: str) -> str | None:
    return (text if len(text) <= _QUOTED_CHARACTERS else f"…{text[-_QUOTED_CHARACTERS:]}") or None


def _start_of(text: str) -> str | None:
    return (text if len(text) <= _QUOTED_CHARACTERS else f"{text[:_QUOTED_CHARACTERS]}…") or None
