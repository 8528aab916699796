"""The dialogs that a model is trained on, and those that are spared to judge it."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from da_component.records.dialog import Dialog
from da_component.records.labels import count_labels, is_guess, units_of
from da_component.records.reference import labelled_units
from da_component.training.examples import hold_out

# Up to here, a tenth is too little to judge by.
_FEW_UNITS = 2000


class Corpus:
    def __init__(self, dialogs: Sequence[Dialog], dev: Sequence[Dialog] | None, seed: int) -> None:
        self.dialogs, self._given_dev, self._seed = list(dialogs), dev, seed
        self.labels: Counter[str] = count_labels(dialogs)
        guesses = list(map(is_guess, units_of(dialogs)))
        self.units, self.guesses = len(guesses), sum(guesses)
        self.checked_units = self.units - self.guesses
        self.is_few = self.units <= _FEW_UNITS
        self.is_small = dev is None and (self.is_few or self.guesses > 0)
        """Whether no label can be spared from training."""
        self.has_dev = dev is not None
        self.has_cuts = any(labelled_units(turn) for dialog in dialogs for turn in dialog.turns)
        """Whether any turn has units, with acts or without."""

    @cached_property
    def _split(self) -> tuple[list[Dialog], list[Dialog]]:
        if self._given_dev is None:
            return hold_out(self.dialogs, self._seed)
        return self.dialogs, list(self._given_dev)

    @property
    def train(self) -> list[Dialog]:
        return self._split[0]

    @property
    def dev(self) -> list[Dialog]:
        return self._split[1]

    def boundaries(self) -> int:
        """How many cuts a person made or accepted inside turns."""
        turns = (labelled_units(turn) for dialog in self.dialogs for turn in dialog.turns)
        return sum(len(units[1:]) for units in turns if not any(map(is_guess, units)))
