"""The measures. Each keeps counts and divides once; with nothing to count it is None."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from da_component.records.dialog import NO_CODE, Unit

NO_ACT = "(rejected)"
_CALIBRATION_BINS = 10


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def counted_as(reference: Unit, predicted: str | None) -> str:
    """A reference of several acts counts as the predicted one if that is among them."""
    acts = reference.acts
    return predicted if predicted is not None and predicted in acts else acts[0]


def act_of(tagged: Unit) -> str:
    return tagged.act if isinstance(tagged.act, str) else NO_ACT


def heard_as(reference: Unit, predicted: str) -> str:
    """To give no act is right for a unit that is labelled as fitting no code."""
    return NO_CODE if predicted == NO_ACT and NO_CODE in reference.acts else predicted


def no_act_as_no_code(confusions: Counter[tuple[str, str]]) -> Counter[tuple[str, str]]:
    """For kappa and precision: a missing act is one answer, whether it was right or wrong."""
    merged: Counter[tuple[str, str]] = Counter()
    for (wanted, got), count in confusions.items():
        merged[wanted, NO_CODE if got == NO_ACT else got] += count
    return merged


def recalls(confusions: Counter[tuple[str, str]]) -> dict[str, tuple[int, int]]:
    """For each act of the reference, how many of its units were right, and how many it has."""
    support: Counter[str] = Counter()
    for (wanted, _), count in confusions.items():
        support[wanted] += count
    return {act: (confusions[act, act], count) for act, count in support.most_common()}


def mean_recall(confusions: Counter[tuple[str, str]]) -> float | None:
    each = [right / count for right, count in recalls(confusions).values()]
    return share(sum(each), len(each))


def kappa(pairs: Counter[tuple[str, str]]) -> float | None:
    """Cohen's: how much of the room above agreement by chance is taken. None if there is none."""
    one: Counter[str] = Counter()
    other: Counter[str] = Counter()
    for (a, b), count in pairs.items():
        one[a] += count
        other[b] += count
    total, chance = pairs.total(), sum(one[label] * other[label] for label in one)
    return share(total * sum(pairs[label, label] for label in one) - chance, total**2 - chance)


@dataclass
class Counts:
    def __iadd__(self, other: "Counts") -> Any:
        for each in fields(self):
            mine, theirs = getattr(self, each.name), getattr(other, each.name)
            if isinstance(mine, Counter):
                mine.update(theirs)
            else:
                setattr(self, each.name, mine + theirs)
        return self


@dataclass
class ActCounts(Counts):
    """Acts and dimensions, on the reference's own units."""

    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    allowed: Counter[str] = field(default_factory=Counter)
    # For each bin, the confidences summed less the units that were right.
    overconfidence: Counter[int] = field(default_factory=Counter)
    confident_units: int = 0
    with_several_acts: int = 0
    tags: Counter[tuple[str, str]] = field(default_factory=Counter)
    tags_right: Counter[str] = field(default_factory=Counter)
    tag_rows: Counter[tuple[tuple[str, str], ...]] = field(default_factory=Counter)
    tag_rows_right: int = 0

    def add(self, reference: Unit, tagged: Unit) -> None:
        if reference.acts:
            predicted = heard_as(reference, act_of(tagged))
            wanted = counted_as(reference, predicted)
            self.confusions[wanted, predicted] += 1
            self.allowed.update(set(reference.acts))
            self.with_several_acts += len(set(reference.acts)) > 1
            if tagged.act is not None and tagged.confidence is not None:
                place = min(int(tagged.confidence * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)
                self.overconfidence[place] += tagged.confidence - (wanted == predicted)  # type: ignore[assignment]
                self.confident_units += 1
        if tags := reference.dimensions.items():
            right = [name for name, tag in tags if tagged.dimensions.get(name) == tag]
            self.tags.update(iter(tags))
            self.tags_right.update(right)
            self.tag_rows[tuple(sorted(tags))] += 1
            self.tag_rows_right += len(right) == len(tags)

    @property
    def units(self) -> int:
        return sum(self.confusions.values())

    @property
    def right(self) -> int:
        return sum(count for (wanted, got), count in self.confusions.items() if wanted == got)

    def per_act(self) -> dict[str, dict[str, Any]]:
        """For the acts of the reference, the most frequent first."""
        predicted: Counter[str] = Counter()
        for (_, got), count in no_act_as_no_code(self.confusions).items():
            predicted[got] += count
        return {
            act: {
                "precision": share(right, predicted[act]),
                "recall": right / count,
                "f1": 2 * right / (count + predicted[act]),
                "support": count,
            }
            for act, (right, count) in recalls(self.confusions).items()
        }

    def measures(self) -> dict[str, Any]:
        acts = self.per_act()
        miscalibration = sum(map(abs, self.overconfidence.values()))
        return {
            "accuracy": share(self.right, self.units),
            "mean_recall": mean_recall(self.confusions),
            "macro_f1": share(sum(act["f1"] for act in acts.values()), len(acts)),
            "kappa": kappa(no_act_as_no_code(self.confusions)),
            "majority_baseline": share(max(self.allowed.values(), default=0), self.units),
            "calibration_error": share(miscalibration, self.confident_units),
        }

    def dimension_measures(self) -> dict[str, Any]:
        by_name: dict[str, list[int]] = {}
        for (name, _), count in self.tags.items():
            by_name.setdefault(name, []).append(count)
        each = {
            name: {
                "accuracy": self.tags_right[name] / sum(counts),
                "majority_baseline": max(counts) / sum(counts),
            }
            for name, counts in by_name.items()
        }
        rows = sum(self.tag_rows.values())
        return {
            "each": each,
            "mean": {
                key: share(sum(scores[key] for scores in each.values()), len(each))
                for key in ("accuracy", "majority_baseline")
            },
            "all_right": {
                "accuracy": share(self.tag_rows_right, rows),
                "majority_baseline": share(max(self.tag_rows.values(), default=0), rows),
            },
        }


@dataclass
class SegmentCounts(Counts):
    """Boundaries, units and aligned acts, on the model's own units."""

    turns: int = 0
    turns_counted_right: int = 0
    gaps: int = 0
    found: int = 0
    missed: int = 0
    spurious: int = 0
    units: int = 0
    single_unit_turns: int = 0
    matched: int = 0
    matched_with_act: int = 0
    labelled_units: int = 0
    edits: Counter[str] = field(default_factory=Counter)
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Each labelled unit's act, and the act that the model gave most of its letters."""

    def add(self, reference: Sequence[Unit], tagged: Sequence[Unit], words: int) -> None:
        """Count one turn. Both lists of units have offsets, and cover its words."""
        wanted = {unit.end_char for unit in reference[:-1]}
        got = {unit.end_char for unit in tagged[:-1]}
        self.turns += 1
        self.turns_counted_right += len(reference) == len(tagged)
        self.single_unit_turns += len(reference) == 1
        self.gaps += words - 1
        self.found += len(wanted & got)
        self.missed += len(wanted - got)
        self.spurious += len(got - wanted)
        self.units += len(reference)
        acts = {(unit.start_char, unit.end_char): act_of(unit) for unit in tagged}
        for unit in reference:
            if (place := (unit.start_char, unit.end_char)) in acts:
                self.matched += 1
                self.matched_with_act += not unit.acts or heard_as(unit, acts[place]) in unit.acts
        for unit, partners in zip(reference, _overlapping(reference, tagged)):
            if unit.acts:
                predicted = heard_as(unit, _act_of_most_letters(unit, partners))
                self.confusions[counted_as(unit, predicted), predicted] += 1
        self._align(reference, tagged)

    @property
    def acts_right(self) -> int:
        return sum(right for right, _ in recalls(self.confusions).values())

    def _align(self, reference: Sequence[Unit], tagged: Sequence[Unit]) -> None:
        wanted = [
            next(
                (act for each in partners if (act := heard_as(unit, act_of(each))) in unit.acts),
                unit.acts[0],
            )
            for unit, partners in zip(reference, _overlapping(reference, tagged))
            if unit.acts
        ]
        got = []
        for unit, partners in zip(tagged, _overlapping(tagged, reference)):
            # A rejected unit makes no claim, and a stretch that nobody labelled can't refute one.
            if unit.act is not None and any(partner.acts for partner in partners):
                got.append(act_of(unit))
            elif any(NO_CODE in partner.acts for partner in partners):
                got.append(NO_CODE)
        self.labelled_units += len(wanted)
        if wanted != got:
            from rapidfuzz.distance import Levenshtein  # Tagging starts sooner without it.

            self.edits.update(edit.tag for edit in Levenshtein.editops(wanted, got))

    def measures(self) -> dict[str, Any]:
        wrong = self.missed + self.spurious
        sub, dropped, ins = (self.edits[tag] for tag in ("replace", "delete", "insert"))
        correct = self.labelled_units - sub - dropped
        aligned = {"acc": correct - ins, "corr": correct, "sub": sub, "del": dropped, "ins": ins}
        return {
            "end_to_end_accuracy": share(self.acts_right, self.labelled_units),
            "end_to_end_mean_recall": mean_recall(self.confusions),
            "boundary_accuracy": share(self.gaps - wrong, self.gaps),
            "boundary_f1": share(2 * self.found, 2 * self.found + wrong),
            "never_split_baseline": share(self.gaps - self.found - self.missed, self.gaps),
            "dser": share(self.units - self.matched, self.units),
            "der": share(self.units - self.matched_with_act, self.units),
            "never_split_dser": share(self.units - self.single_unit_turns, self.units),
            "aligned": {key: share(count, self.labelled_units) for key, count in aligned.items()},
            "units_per_turn": share(self.units, self.turns),
            "unit_count_accuracy": share(self.turns_counted_right, self.turns),
            "one_unit_baseline": share(self.single_unit_turns, self.turns),
        }

    def boundary_table(self) -> dict[str, int]:
        """The four cells of Mast et al.'s Table 1."""
        passed = self.gaps - self.found - self.missed - self.spurious
        return {
            "found": self.found,
            "missed": self.missed,
            "spurious": self.spurious,
            "passed": passed,
        }


def _act_of_most_letters(unit: Unit, partners: Sequence[Unit]) -> str:
    """Digits count as letters. Of acts with equally many, the first wins."""
    letters: Counter[str] = Counter()
    offset = unit.start_char or 0
    for partner in partners:
        start, end = (partner.start_char or 0) - offset, (partner.end_char or 0) - offset
        letters[act_of(partner)] += sum(map(str.isalnum, unit.text[max(0, start) : end]))
    return max(letters, key=letters.__getitem__)


def _overlapping(units: Sequence[Unit], others: Sequence[Unit]) -> list[Sequence[Unit]]:
    """For each unit, those of the others that share words with it."""
    starts = [other.start_char or 0 for other in others]
    return [
        others[bisect_right(starts, u.start_char or 0) - 1 : bisect_left(starts, u.end_char or 0)]
        for u in units
    ]
