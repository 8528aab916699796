"""One polygram for each class, and the probability of each class for a run of words."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from da_builtins.polygrams.calibration import calibrate, softmax
from da_builtins.polygrams.fitting import fit_polygram
from da_builtins.polygrams.table import Ints, Polygram
from da_builtins.polygrams.units import Units
from da_component.plugin import Floats, PartFiles

Allowed = NDArray[np.bool_]
"""A row for each unit and a column for each class. A row with none is an unlabelled unit."""

# What each of `Units.profiles` usually counts for. Development data moves it.
_USUAL_MIX = np.array([0.4, 0.3, 0.25, 0.15, 0.6])
_MOST_CALIBRATION_CELLS = 400_000


@dataclass
class ClassPolygrams:
    polygram: Polygram
    mix: Floats
    """By profile and order."""
    biases: Floats

    @classmethod
    def read(cls, files: PartFiles, name: str) -> "ClassPolygrams":
        return cls(Polygram.read(files, name), **files.read_arrays(f"{name}.weights.safetensors"))

    def write(self, files: PartFiles, name: str) -> None:
        self.polygram.write(files, name)
        weights = {"mix": self.mix, "biases": self.biases}
        files.write_arrays(f"{name}.weights.safetensors", weights)

    @classmethod
    def fit(
        cls, train: Units, allowed: Allowed, dev: Units, dev_allowed: Allowed, symbols: int
    ) -> "ClassPolygrams":
        """A unit with several allowed classes goes to the one whose sure units it is most like."""

        def fit_to(classes: Ints, dev_classes: Ints) -> tuple[Polygram, Floats]:
            count = allowed.shape[1]
            polygram = fit_polygram(train.events(classes), dev.events(dev_classes), symbols, count)
            sizes = np.bincount(classes[classes >= 0], minlength=count) + 0.1
            return polygram, np.log(sizes / sizes.sum())

        def settle(units: Units, sets: Allowed, classes: Ints) -> Ints:
            if (unsure := sets.sum(1) > 1).any():
                units = units.select(unsure)
                weights = np.ones(units.windows.shape)
                scores = polygram.weighted_sums(units.windows, weights, units.owners()) + log_prior
                classes[unsure] = np.where(sets[unsure], scores, -np.inf).argmax(1)
            return classes

        if not allowed.any():  # All the labels of a rare dimension may have been held out.
            train, allowed = dev, dev_allowed
        classes, dev_classes = _first_guess(allowed), _first_guess(dev_allowed)
        polygram, log_prior = fit_to(classes, dev_classes)
        if (allowed.sum(1) > 1).any():
            settled = settle(train, allowed, classes), settle(dev, dev_allowed, dev_classes)
            polygram, log_prior = fit_to(*settled)
        sampled = np.arange(len(dev_allowed)) % (dev_allowed.size // _MOST_CALIBRATION_CELLS + 1)
        chosen = dev_allowed.any(1) & (sampled == 0)
        evidence, usual = _evidence(polygram, dev.select(chosen)), _USUAL_MIX.repeat(polygram.order)
        mix, biases = calibrate(evidence, dev_allowed[chosen], usual, log_prior)
        return cls(polygram, mix.reshape(-1, polygram.order), biases)

    def probabilities(self, units: Units) -> Floats:
        weights = units.profiles().dot(self.mix)
        sums = self.polygram.weighted_sums(units.windows, weights, units.owners())
        return softmax(sums + self.biases)

    def contributions(self, units: Units) -> Floats:
        """By window, class and order: its share of the sums behind `probabilities`."""
        weights, rows = units.profiles() @ self.mix, np.arange(len(units.windows))
        orders = np.eye(self.polygram.order)
        sums = [self.polygram.weighted_sums(units.windows, weights * one, rows) for one in orders]
        return np.stack(sums, -1)


def _evidence(polygram: Polygram, units: Units) -> Floats:
    """By unit and class, the sum for each pair of a profile and an order."""
    sums = [
        polygram.weighted_sums(units.windows, np.outer(profile, one), units.owners())
        for profile in units.profiles().T
        for one in np.eye(polygram.order)
    ]
    return np.stack(sums, -1)


def _first_guess(allowed: Allowed) -> Ints:
    """Each unit's class if it is sure, else -1. Classes that never stand alone share out theirs."""
    sure = allowed.sum(1) == 1
    candidates = allowed & (sure[:, None] | ~allowed[sure].any(0))
    turn = np.arange(len(allowed)) % np.maximum(candidates.sum(1), 1)
    chosen = (candidates.cumsum(1, dtype=np.int16) > turn[:, None]).argmax(1)
    return np.where(candidates.any(1), chosen, -1)
