"""The figures of docs/reference/replies.md.

    python -m recipes.en_general.link_figures MODEL [--dev] [links] [answers] [state] [cost] [oasis]

`--dev` measures on development data, for tuning. `oasis` prints questions to read.
"""

import argparse
import dataclasses
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from da_builtins.linker.annotator import Choice, Linker
from da_builtins.linker.candidates import Candidate
from da_builtins.linker.lessons import Observed, replay
from da_component import (
    Dialog,
    DialogActTracker,
    Link,
    Model,
    Turn,
    Unit,
    dialog_state,
    load_model,
    read_dialogs,
)
from da_component.plugin import PartFiles, TurnView
from da_component.records.bare import bare_dialog
from recipes.corpora import data_folder, load
from recipes.en_general.link_data import (
    QUESTIONS,
    as_seen,
    meetings,
    with_our_links,
    with_repairs,
)
from recipes.en_general.link_scores import (
    awaiting,
    labels,
    linked,
    open_items,
    overlap,
    passed_over,
    placed_units,
    promises,
    repairs,
    right_links,
    score,
)
from recipes.en_general.links import load_without_linker
from recipes.en_general.written_text import LANGUAGES, held_out, read_written, written_scenes

_FRESH = Path(__file__).parents[2] / "tests/behaviour/fresh"
_EARLY_TURN, _LATE_TURN, _COMPARED, _RUN = 50, 5000, 250, 25


class _ToldTheAnswers(Linker):
    """Like the rules that it is compared with, it knows which units of a turn are answers."""

    def choose(
        self,
        view: TurnView,
        place: int,
        tried: list[Candidate],
        rows: list[list[float]],
        first: bool,
    ) -> Choice | None:
        choice = super().choose(view, place, tried, rows, first)
        if not view.reference[place].replies_to:
            return None if any(unit.replies_to for unit in view.reference) else choice
        logits = [self.pairs.logits(row)[0] for row in rows]
        return choice or Choice(logits.index(max(logits)), 0.0)


def links(model: Model, split: str) -> None:
    corpora = {name: list(map(with_our_links, meetings(name, split))) for name in ("ami", "mrda")}
    chats = "molweni" if split == "test" else "minecraft"
    corpora |= {chats: load(f"replies/{chats}", "dev"), "scenes": _scenes(split)}
    for name, dialogs in corpora.items():
        given, steps = zip(*model.tag_steps(dialogs, keep_units=True))
        seen = [_only_answers(list(map(as_seen, each))) for each in steps]
        print(f"{name}: errors in choosing the question: {_choice_errors(model, seen)}")
        for cuts, tagged in (("given units", given), ("own cuts", list(model.tag(dialogs)))):
            print(f"  linked at all, {cuts}: {score(tagged, linked)}")
            print(f"  linked rightly, {cuts}: {score(tagged, right_links)}")


def _only_answers(dialog: Observed) -> Observed:
    """Keeps the links to questions. A corpus without acts has no others."""

    def kept(unit: Unit) -> Unit:
        link = unit.replies_to
        acts = set(dialog[link.turn].reference[link.unit].acts) if link else set()
        asks = not acts or (acts & QUESTIONS and not acts & {"statement", "acknowledge"})
        return unit if asks else replace(unit, replies_to=None)

    return [dataclasses.replace(v, reference=list(map(kept, v.reference))) for v in dialog]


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
    corpora = {"circa": load("replies/circa", split), "scenes": _scenes(split)}
    for name, dialogs in (corpora | {"other languages": _scenes(split, LANGUAGES)}).items():
        pairs = [
            (
                label.answer,
                next(
                    (unit.answer for unit in turn.units if unit.answer and overlap(unit, label)),
                    None,
                ),
            )
            for dialog in model.tag(dialogs)
            for turn in dialog.turns
            for label in labels(turn)
            if label.answer or label.replies_to
        ]
        unlabelled = [bool(ours) for truth, ours in pairs if not truth]
        pairs = [pair for pair in pairs if pair[0]]
        given = [truth == ours for truth, ours in pairs if ours]
        commonest = Counter(truth for truth, _ in pairs).most_common(1)[0][1] / len(pairs)
        print(
            f"{name}: {len(pairs)} answers, given for {len(given) / len(pairs):.1%}, "
            f"right on {sum(given) / max(1, len(given)):.1%}; the commonest is {commonest:.1%}; "
            f"given for {sum(unlabelled)} of {len(unlabelled)} replies that amount to none"
        )


def state(model: Model, split: str) -> None:
    for name, dialogs in (
        ("English", _scenes(split)),
        ("English without punctuation", list(map(bare_dialog, _scenes(split)))),
        ("others", _scenes(split, LANGUAGES)),
    ):
        tagged = list(model.tag(dialogs))
        print(f"{name}, {len(dialogs)} scenes, own cuts")
        for what, items in (
            ("awaits a reply", awaiting),
            ("open after each turn", open_items),
            ("open after another has spoken", passed_over),
            ("promises", promises),
            ("repairs", repairs),
            ("links", right_links),
        ):
            print(f"  {what}: {score(tagged, items)}")


def cost(model: Model, split: str) -> None:
    """Each corpus as one long conversation, and then with a conversation for each dialog."""
    trackers = DialogActTracker(model), DialogActTracker(load_without_linker(model.settings.model))
    for name, dialogs in (
        ("swda", read_dialogs(data_folder() / "swda", split="train")),
        ("oasis", load("oasis", "train")),
        ("scenes", written_scenes()),
    ):
        named = ((f"{name} {dialog.id}", turn) for dialog in dialogs for turn in dialog.turns)
        turns = list(islice(named, _LATE_TURN - _EARLY_TURN))
        # The late turns repeat the early ones, so that the two can be compared.
        again = turns + turns[: _EARLY_TURN + _COMPARED]
        long = _times(trackers, [(name, turn) for _, turn in again])
        for what, times, part in (
            ("all turns", long, slice(None)),
            (f"from turn {_EARLY_TURN}", long, slice(_EARLY_TURN, _EARLY_TURN + _COMPARED)),
            (f"from turn {_LATE_TURN}", long, slice(_LATE_TURN, _LATE_TURN + _COMPARED)),
            ("each dialog apart", _times(trackers, turns), slice(None)),
        ):
            ours, plain = (statistics.median(each[part]) for each in times)
            print(f"{name}, {what}: {ours:.0f} µs against {plain:.0f} µs, {ours / plain - 1:+.0%}")


def _times(
    trackers: Sequence[DialogActTracker], turns: list[tuple[str, Turn]]
) -> list[list[float]]:
    """Microseconds for each tracker and turn. The trackers take short runs in turn."""
    times: list[list[float]] = [[] for _ in trackers]
    for first in range(0, len(turns), _RUN):
        for tracker, taken in zip(trackers, times):
            for conversation, turn in turns[first : first + _RUN]:
                began = time.thread_time()
                tracker.track(turn.text, conversation, turn.speaker)
                taken.append((time.thread_time() - began) * 1e6)
    return times


def oasis(model: Model, split: str) -> None:
    """No model is trained on Oasis, and its own splits leave too few questions open."""
    calls = load("oasis", "train")
    calls = (calls[100:] if split == "test" else calls[:100]) + load("oasis", split)
    calls = list(model.tag(calls))
    questions = sum(
        u.awaits and u.act in QUESTIONS for call in calls for _, u in placed_units(call)
    )
    left = [(call, i) for call in calls for i in dialog_state(call).open if i.act in QUESTIONS]
    print(f"{len(left)} of {questions} questions in {len(calls)} calls are left open")
    for number, (call, item) in enumerate(random.Random(0).sample(left, min(50, len(left))), 1):
        print(f"\n{number}. {call.id}, turn {item.turn}: {item.text}")
        for turn in call.turns[item.turn : item.turn + 5]:
            start = turn.units[item.unit].start_char if turn.index == item.turn else 0
            print(f"   {turn.speaker}: {turn.text[start:][:200]}")


def _scenes(split: str, languages: Sequence[str] = ("en",)) -> list[Dialog]:
    def of(language: str) -> list[Dialog]:
        if split != "test":
            return held_out(written_scenes(language))
        name = "service_scenes.txt" if language == "en" else f"{language}/scenes.txt"
        return read_written(_FRESH / name)

    return with_repairs(scene for language in languages for scene in of(language))


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (links, answers, state, cost, oasis)}
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("measures", nargs="*", default=["links", "answers", "state", "cost"])
    parser.add_argument("--dev", action="store_true")
    arguments = parser.parse_intermixed_args()
    for name in arguments.measures:
        measures[name](load_model(arguments.model), "dev" if arguments.dev else "test")
