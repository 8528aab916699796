"""Explain any classifier by occlusion: what it says of a unit when something is taken away."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, islice, pairwise
from math import log
from typing import Any

import msgspec

from da_component import limits
from da_component.contracts.parts import Classifier, Explanation
from da_component.records.view import Floats, TurnView
from da_component.records.words import Range

_LONG_TURN_WORDS = 200
_BATCH_WORDS = 2000
_SHOWN_WORDS = 3
_SHOWN_CHARACTERS = 50
_LEAST_LOG_ODDS = 0.3
_SUREST = 1 - 1e-6
_CLOSING_MARK = re.compile(r"(?<=\w)[.,;:!?…。，！？؟]{1,3}$")

Words = dict[int, str]
"""Some of a turn's words, by their places in it."""


@dataclass(frozen=True, slots=True)
class _Effort:
    """These bound the times that each word is read, so the cost is linear in the turn."""

    runs: int
    """A unit of more words is taken away in so many runs of words."""
    neighbours: int
    """The words on each side of the unit that are read with it."""
    earlier_turns: int
    """How many of the latest are taken away one at a time."""


_USUAL, _IN_LONG_TURN = _Effort(16, 40, limits.CONTEXT_TURNS), _Effort(4, 8, 1)


@dataclass(slots=True)
class _Trial:
    what: dict[str, Any]
    """What is taken away."""
    view: TurnView
    row: int
    """Which of the view's spans is the unit."""


def explain_by_occlusion(classifier: Classifier, view: TurnView) -> list[Explanation]:
    explanations, labels = [], classifier.labels
    effort = _IN_LONG_TURN if len(view.words) > _LONG_TURN_WORDS else _USUAL
    for number, scores in enumerate(classifier.classify([view])[0].acts):
        column = int(scores.argmax())
        (_, intact), *removals = _scored(classifier, _trials(view, number, effort))
        effects: list[dict[str, Any]] = [
            what
            | {
                "probability": round(float(row[column]), 6),
                "log_odds": round(_log_odds(row[column]) - _log_odds(intact[column]), 3),
                "act": labels[int(row.argmax())],
            }
            for what, row in removals
        ]
        effects.sort(key=lambda effect: effect["log_odds"])
        act, probability = labels[column], round(float(scores[column]), 6)
        details = {"act": act, "probability": probability, "removals": effects}
        explanations.append(Explanation(_lines(act, probability, effects), details))
    return explanations


def _scored(
    classifier: Classifier, trials: Iterator[_Trial]
) -> Iterator[tuple[dict[str, Any], Floats]]:
    for first in trials:
        batch = [first, *islice(trials, _BATCH_WORDS // len(first.view.words))]
        for trial, scores in zip(batch, classifier.classify([trial.view for trial in batch])):
            yield trial.what, scores.acts[trial.row]


def _trials(view: TurnView, number: int, effort: _Effort) -> Iterator[_Trial]:
    """First the unit with nothing taken away, among as much of its turn as bears on it."""
    first, stop = view.spans[number]
    reach = effort.neighbours
    low, high = max(0, first - reach), min(len(view.words), stop + reach)
    words = {place: view.words[place] for place in range(low, high)}
    nearby = [
        range(max(start, low), min(end, high))
        for start, end in view.spans[max(0, number - reach) : number + reach + 1]
    ]

    def trial(what: dict[str, Any], kept: Words) -> _Trial:
        counts = [sum(place in kept for place in span) for span in nearby]
        spans = list(pairwise(accumulate(filter(None, counts), initial=0)))
        row = sum(map(bool, counts[: min(number, reach)]))
        return _Trial(what, _view_of(view, kept, spans), row)

    def without(start: int, end: int) -> Words:
        return {place: word for place, word in words.items() if not start <= place < end}

    yield trial({}, words)
    closing = _CLOSING_MARK.search(words[stop - 1])
    if closing:
        unmarked = words | {stop - 1: words[stop - 1][: closing.start()]}
        yield trial({"kind": "mark", "text": closing[0]}, unmarked)
    size = -((first - stop) // effort.runs)
    for start in range(first, stop, size) if stop - first > 1 else ():
        end = min(start + size, stop)
        kept, start_char, end_char = without(start, end), view.starts[start], view.ends[end - 1]
        if closing and end == stop:  # Else the last word would get the credit of its mark.
            kept[start - 1] = _CLOSING_MARK.sub("", kept[start - 1]) + closing[0]
            end_char -= len(closing[0]) * view.turn.text.endswith(closing[0], 0, end_char)
        chars = {"start_char": start_char, "end_char": end_char}
        yield trial({"kind": "words", "text": view.turn.text[start_char:end_char], **chars}, kept)
    if len(view.spans) > 1:
        yield trial({"kind": "rest_of_turn"}, {place: words[place] for place in range(first, stop)})
    for place, earlier in list(enumerate(view.context))[-effort.earlier_turns :]:
        what = {"kind": "turn", "turns_back": len(view.context) - place}
        shortened = trial(what | {"text": _shortened(earlier.text)}, words)
        shortened.view.context = [*view.context[:place], *view.context[place + 1 :]]
        yield shortened
    if len(view.context) > 1:
        alone = trial({"kind": "all_turns"}, words)
        alone.view.context = ()
        yield alone


def _view_of(view: TurnView, kept: Words, spans: list[Range]) -> TurnView:
    """A view of these words alone. Unless they are all, its text is made from them."""
    words = list(kept.values())
    variant = replace(view, words=words, spans=spans, notes=dict(view.notes), shared={})
    if words != view.words:
        variant.starts = tuple(accumulate((len(word) + 1 for word in words[:-1]), initial=0))
        variant.ends = tuple(start + len(word) for start, word in zip(variant.starts, words))
        variant.timed = timed = [view.timed[place] for place in kept] if view.timed else None
        changes = {"text": " ".join(words), "words": timed, "entities": None}
        variant.turn = msgspec.structs.replace(view.turn, **changes)
    return variant


def _log_odds(probability: float) -> float:
    probability = min(max(float(probability), 1 - _SUREST), _SUREST)
    return log(probability / (1 - probability))


def _lines(act: str, probability: float, effects: list[dict[str, Any]]) -> list[str]:
    """The strongest few of the unit's own words, the strongest earlier turn, and one against."""
    helping = [effect for effect in effects if effect["log_odds"] <= -_LEAST_LOG_ODDS]
    shown = [e for e in helping if e["kind"] in ("words", "mark")][:_SHOWN_WORDS]
    shown += [e for e in helping if e["kind"] == "rest_of_turn"]
    turns = [e for e in helping if e["kind"] == "turn"][:1]
    together = [e for e in helping if e["kind"] == "all_turns"]
    shown += turns + [e for e in together if not turns or e["act"] != turns[0]["act"]]
    shown.sort(key=lambda effect: effect["log_odds"])
    shown += [effect for effect in effects[-1:] if effect["log_odds"] >= _LEAST_LOG_ODDS]
    if not shown:
        return [f"{act} at {probability:.2f}, which rests on no single word or earlier turn."]
    return [f"{act} at {probability:.2f}, which would be (with the change in log odds):"] + [
        f"  {e['probability']:.2f} without {_name(e)} ({e['log_odds']:+.1f})"
        + (f", so that {e['act']} wins" if e["act"] != act else "")
        for e in shown
    ]


def _name(effect: dict[str, Any]) -> str:
    if "text" not in effect:
        return "the earlier turns" if effect["kind"] == "all_turns" else "the rest of this turn"
    if back := effect.get("turns_back"):
        return f'the turn {"before" if back == 1 else f"{back} back"}, "{effect["text"]}"'
    return f'"{_shortened(effect["text"])}"'


def _shortened(text: str) -> str:
    words = text[-_SHOWN_CHARACTERS:].split()
    return " ".join(words if len(text) <= _SHOWN_CHARACTERS else ["…", *(words[1:] or words)])
