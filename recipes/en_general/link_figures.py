"""The figures of docs/replies.md.

    python -m recipes.en_general.link_figures MODEL [--dev] [links] [answers] [state] [cost] [oasis]

`--dev` measures on development data, for tuning. `oasis` prints questions to read.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from da_builtins.linker.annotator import Choice, Linker
from da_builtins.linker.candidates import Candidate
from da_builtins.linker.lessons import Observed, replay
from da_component import Dialog, DialogActTracker, Link, Model, Turn, Unit, dialog_state, load_model
from da_component.plugin import PartFiles, TurnView, place_units
from recipes.corpora import load
from recipes.en_general.link_data import (
    QUESTIONS,
    meetings,
    observed,
    source,
    with_our_links,
    with_repairs,
)
from recipes.en_general.links import load_without_linker
from recipes.en_general.written_text import LANGUAGES, held_out, read_written, written_scenes

_FRESH_SCENES = Path(__file__).parents[2] / "tests/behaviour/fresh/service_scenes.txt"
Place = tuple[int, int]


class _ToldTheAnswers(Linker):
    """Like the rules that it is compared with, it knows which units of a turn are answers."""

    def choose(
        self, view: TurnView, place: int, tried: list[Candidate], rows: list[list[float]]
    ) -> Choice | None:
        choice = super().choose(view, place, tried, rows)
        if not view.reference[place].replies_to:
            return None if any(unit.replies_to for unit in view.reference) else choice
        logits = [row[0] for row in self.pairs.logits(rows)]
        return choice or Choice(logits.index(max(logits)), 0.0)


def links(model: Model, split: str) -> None:
    corpora = {name: meetings(name, split) for name in ("ami", "mrda")}
    corpora["molweni"] = load("replies/molweni", "dev") if split == "test" else []
    corpora["scenes"] = _scenes(split)
    for name, dialogs in corpora.items():
        if not dialogs:
            continue
        seen = observed(model, map(_only_answers, dialogs))
        print(f"{name}: errors in choosing the question: {_choice_errors(model, seen)}")
        ours = dialogs if name in ("molweni", "scenes") else list(map(with_our_links, dialogs))
        for cuts, keep_units in (("given units", True), ("own cuts", False)):
            tagged = list(model.tag(ours, keep_units=keep_units))
            print(f"  linked at all, {cuts}: {_score(tagged, _linked)}")
            print(f"  linked rightly, {cuts}: {_score(tagged, _links)}")


def _only_answers(dialog: Dialog) -> Dialog:
    """Links to questions. A corpus without acts has no others."""

    def kept(unit: Unit) -> Unit:
        acts = set(source(dialog.turns, unit.replies_to).acts) if unit.replies_to else set()
        asks = not acts or (acts & QUESTIONS and not acts & {"statement", "acknowledge"})
        return unit if asks else replace(unit, replies_to=None)

    return replace(dialog, turns=[replace(t, units=list(map(kept, t.units))) for t in dialog.turns])


def _choice_errors(model: Model, dialogs: Sequence[Observed]) -> str:
    files = PartFiles(model.contents).folder("annotator_linker")
    told, untold = _ToldTheAnswers(files), Linker(files)
    errors: Counter[str] = Counter()
    of_linked: Counter[str] = Counter()
    for dialog in dialogs:
        for view, forced, free in zip(dialog, replay(told, dialog), replay(untold, dialog)):
            for place, label in enumerate(view.reference):
                if label.replies_to:
                    guesses = _rules(dialog, view.turn)
                    errors.update(_misses(label, guesses, forced.units[place]))
                    if free.units[place].replies_to:
                        of_linked.update(_misses(label, guesses, free.units[place]))
    return f"{_shares(errors)}; of those that it links unasked: {_shares(of_linked)}"


def _rules(dialog: Observed, turn: Turn) -> dict[str, Link | None]:
    index = turn.index or 0
    earlier = [
        (Link(view.turn.index or 0, place), unit)
        for view in dialog[max(0, index - 50) : index]
        if view.turn.speaker != turn.speaker
        for place, unit in enumerate(view.turn.units)
    ][::-1]
    tests: dict[str, Callable[[Unit], bool]] = {
        "last unit": lambda unit: True,
        "last question": lambda unit: unit.act in QUESTIONS,
        "last question mark": lambda unit: "?" in unit.text,
    }
    return {name: next((at for at, u in earlier if test(u)), None) for name, test in tests.items()}


def _misses(label: Unit, guesses: dict[str, Link | None], ours: Unit) -> dict[str, int]:
    guesses = {"linker": ours.replies_to, **guesses}
    return {"answers": 1} | {name: int(link != label.replies_to) for name, link in guesses.items()}


def _shares(counts: Counter[str]) -> str:
    total = counts.pop("answers", 0)
    return ", ".join([f"{total} answers", *(f"{k} {n / total:.1%}" for k, n in counts.items())])


def answers(model: Model, split: str) -> None:
    for name, dialogs in (("circa", load("replies/circa", split)), ("scenes", _scenes(split))):
        pairs = [
            (
                label.answer,
                next(
                    (unit.answer for unit in turn.units if unit.answer and _overlap(unit, label)),
                    None,
                ),
            )
            for dialog in model.tag(dialogs)
            for turn in dialog.turns
            for label in _labels(turn)
            if label.answer
        ]
        given = [truth == ours for truth, ours in pairs if ours]
        commonest = Counter(truth for truth, _ in pairs).most_common(1)[0][1] / len(pairs)
        print(
            f"{name}: {len(pairs)} answers, given for {len(given) / len(pairs):.1%}, "
            f"right on {sum(given) / max(1, len(given)):.1%}; the commonest is {commonest:.1%}"
        )


def state(model: Model, split: str) -> None:
    others = [d for language in LANGUAGES for d in held_out(written_scenes(language))]
    for name, dialogs in (("English", _scenes(split)), ("other languages", with_repairs(others))):
        tagged = list(model.tag(dialogs))
        print(f"{name}, {len(dialogs)} scenes, own cuts")
        for what, items in (
            ("awaits a reply", _awaiting),
            ("open after each turn", _open),
            ("promises", _promises),
            ("repairs", _repairs),
            ("links", _links),
        ):
            print(f"  {what}: {_score(tagged, items)}")


Items = Iterable[tuple[object, ...]]
"""Each is something that must be equal, and then the places of units that must overlap."""


def _linked(dialog: Dialog) -> Items:
    return ((None, place) for place, unit in _units(dialog) if unit.replies_to)


def _links(dialog: Dialog) -> Items:
    return (
        (None, at, (to.turn, to.unit)) for at, unit in _units(dialog) if (to := unit.replies_to)
    )


def _awaiting(dialog: Dialog) -> Items:
    return ((None, place) for place, unit in _units(dialog) if unit.awaits)


def _open(dialog: Dialog) -> Items:
    for stop in range(1, len(dialog.turns) + 1):
        so_far = dialog_state(Dialog(turns=dialog.turns[:stop]))
        yield from ((stop, (item.turn, item.unit)) for item in so_far.open)


def _promises(dialog: Dialog) -> Items:
    return ((None, (item.turn, item.unit)) for item in dialog_state(dialog).promises)


def _repairs(dialog: Dialog) -> Items:
    return ((None, (item.turn, item.unit)) for item in dialog_state(dialog).repairs)


def _units(dialog: Dialog) -> Iterator[tuple[Place, Unit]]:
    return (((t, n), u) for t, turn in enumerate(dialog.turns) for n, u in enumerate(turn.units))


def _labels(turn: Turn) -> list[Unit]:
    return place_units(TurnView.of(turn), turn.reference_units or [])[1]


def _overlap(one: Unit, other: Unit) -> bool:
    return (one.start_char or 0) < (other.end_char or 0) and (other.start_char or 0) < (
        one.end_char or 0
    )


def _score(tagged: Iterable[Dialog], items: Callable[[Dialog], Items]) -> str:
    """Each labelled item is matched to at most one of ours."""
    right = found = wanted = 0
    for dialog in tagged:
        labelled = Dialog(turns=[replace(turn, units=_labels(turn)) for turn in dialog.turns])
        truths: dict[object, list[list[Unit]]] = {}
        for key, units in _located(labelled, items):
            truths.setdefault(key, []).append(units)
            wanted += 1
        for key, units in _located(dialog, items):
            found += 1
            if match := next(
                (t for t in truths.get(key, ()) if all(map(_overlap, t, units))), None
            ):
                truths[key].remove(match)
                right += 1
    return (
        f"precision {right / max(1, found):.2f}, recall {right / max(1, wanted):.2f}, "
        f"F1 {2 * right / max(1, found + wanted):.2f} of {wanted}"
    )


def _located(
    dialog: Dialog, items: Callable[[Dialog], Items]
) -> Iterator[tuple[object, list[Unit]]]:
    for key, *places in items(dialog):
        yield (key, *(turn for turn, _ in places)), [dialog.turns[t].units[n] for t, n in places]


def cost(model: Model, split: str) -> None:
    """One long conversation of service scenes, with and without the linker, turn about."""
    turns = [turn for dialog in written_scenes() for turn in dialog.turns][:5250]
    trackers = DialogActTracker(model), DialogActTracker(load_without_linker(model.settings.model))
    times: tuple[list[float], ...] = [], []
    for number, turn in enumerate(turns):
        for side in (0, 1) if number % 2 else (1, 0):
            began = time.thread_time()
            trackers[side].track(turn.text, "one", turn.speaker)
            times[side].append((time.thread_time() - began) * 1e6)
    for name, part in (
        ("all", slice(None)),
        ("50 to 300", slice(50, 300)),
        ("5,000 on", slice(5000, None)),
    ):
        linked, plain = (statistics.median(each[part]) for each in times)
        print(f"turns {name}: {linked:.0f} µs against {plain:.0f} µs, {linked / plain - 1:+.0%}")


def oasis(model: Model, split: str) -> None:
    calls = list(model.tag(load("oasis", "dev" if split == "test" else "train")[:100]))
    questions = sum(u.awaits and u.act in QUESTIONS for call in calls for _, u in _units(call))
    left = [(call, i) for call in calls for i in dialog_state(call).open if i.act in QUESTIONS]
    print(f"{len(left)} of {questions} questions in {len(calls)} calls are left open")
    for number, (call, item) in enumerate(random.Random(0).sample(left, min(50, len(left))), 1):
        print(f"\n{number}. {call.id}, turn {item.turn}: {item.text}")
        for turn in call.turns[item.turn : item.turn + 4]:
            shown = turn.text[-200:] if turn.index == item.turn else turn.text[:200]
            print(f"   {turn.speaker}: {shown}")


def _scenes(split: str) -> list[Dialog]:
    return with_repairs(
        read_written(_FRESH_SCENES) if split == "test" else held_out(written_scenes())
    )


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (links, answers, state, cost, oasis)}
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("measures", nargs="*", default=["links", "answers", "state", "cost"])
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_intermixed_args()
    for name in arguments.measures:
        measures[name](load_model(arguments.model), "dev" if arguments.dev else "test")
