"""Run a language's cases on a model, all in one batch."""

import random
from dataclasses import dataclass
from itertools import islice

from msgspec.structs import replace

from da_component import Unit
from recipes.en_general.fresh_figures import is_right, shown
from recipes.en_general.written_text import LANGUAGES as OTHER_LANGUAGES
from tests.behaviour.cases import dialog_of, read_suite
from tests.behaviour.floors import FLOORS, PLAIN
from tests.behaviour.invariances import INVARIANCES

LANGUAGES = ["en", *OTHER_LANGUAGES]


@dataclass(frozen=True)
class Outcome:
    script: str
    expected: list[Unit]
    got: list[Unit]

    def __str__(self):
        return f"{self.script!r}\n  expected {shown(self.expected)}\n       got {shown(self.got)}"


@dataclass(frozen=True)
class Result:
    kind: str
    outcomes: list[Outcome]

    @property
    def failures(self):
        return [one for one in self.outcomes if not is_right(one.expected, one.got)]

    @property
    def rate(self):
        return 1 - len(self.failures) / len(self.outcomes)

    @property
    def holds(self):
        return round(self.rate, 6) >= FLOORS[self.kind]

    def report(self, examples):
        """The rate, and failures drawn from all the kind's templates."""
        failures = self.failures
        drawn = random.Random(0).sample(failures, min(examples, len(failures)))
        verdict = "" if self.holds else "  BELOW"
        head = f"{self.kind:28} {self.rate:6.1%} of {len(self.outcomes):3}"
        lines = [f"{head}, floor {FLOORS[self.kind]:.0%}{verdict}", *map(str, drawn)]
        return "\n".join(lines).replace("\n", "\n      ")


def run(model, language):
    # The other languages' network is the slower, so their suites are smaller.
    per_template, per_invariance = (30, 400) if language == "en" else (6, 40)
    suite = read_suite(language, per_template)
    changes = {kind: list(islice(_changes(suite, kind), per_invariance)) for kind in INVARIANCES}
    scripts = [case.script for cases in suite.cases.values() for case in cases]
    scripts += [change.of(script) for pairs in changes.values() for script, change in pairs]
    scripts = list(dict.fromkeys(scripts))
    tagged = model.tag(map(dialog_of, scripts))
    units = {script: dialog.turns[-1].units for script, dialog in zip(scripts, tagged)}
    outcomes = {
        kind: [Outcome(case.script, case.expected, units[case.script]) for case in cases]
        for kind, cases in suite.cases.items()
    } | {kind: [_compared(*pair, units) for pair in pairs] for kind, pairs in changes.items()}
    return [Result(kind, found) for kind, found in outcomes.items() if found]


def _changes(suite, kind):
    """Of plain cases with one right reading, since a doubtful one may fairly tip either way."""
    draw = random.Random(kind)
    cases = [case for name, cases in suite.cases.items() if FLOORS[name] >= PLAIN for case in cases]
    for case in draw.sample(cases, len(cases)):
        has_layout = "\n" in case.script or case.expected[0].act == ["other"]
        if all(len(unit.acts) == 1 for unit in case.expected) and not has_layout:
            change = INVARIANCES[kind](case, suite.slots, draw)
            if change.of(case.script) != case.script:
                yield case.script, change


def _compared(script, change, units):
    """The changed case must get what the original got, be that right or wrong."""
    changed = change.of(script)
    expected = [replace(unit, text=change.rewrite(unit.text)) for unit in units[script]]
    got = units[changed]
    if change.front:
        got = [unit for unit in got if unit.end_char > len(change.front)]
    return Outcome(changed, expected, got)
