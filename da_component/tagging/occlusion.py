"""Explain any classifier by occlusion: what it says of a unit when something is taken away."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from math import log
from typing import Any

import msgspec

from da_component.contracts.parts import Classifier, Explanation
from da_component.records.view import Floats, TurnView
from da_component.records.words import Range

# A longer unit is taken away in so many runs of words, so the cost is linear in the turn.
_MOST_RUNS = 16
_NEIGHBOURING_WORDS = 32
_SHOWN_WORDS = 3
_SHOWN_CHARACTERS = 50
_LEAST_LOG_ODDS = 0.3
_SUREST = 1 - 1e-6
_CLOSING_MARK = re.compile(r"(?<=\w)[.,;:!?…。，！？؟]{1,3}$")

Words = dict[int, str]
"""Some of a turn's words, by their places in it."""


@dataclass(slots=True)
class _Trial:
    what: dict[str, Any]
    """What is taken away."""
    view: TurnView
    row: int
    """Which of the view's spans is the unit."""


def explain_by_occlusion(classifier: Classifier, view: TurnView) -> list[Explanation]:
    explanations = []
    for number in range(len(view.spans)):
        trials = list(_trials(view, number))
        results = classifier.classify([trial.view for trial in trials])
        whole, *rest = (scores.acts[trial.row] for trial, scores in zip(trials, results))
        effects = [_effect(t, whole, row, classifier.labels) for t, row in zip(trials[1:], rest)]
        effects.sort(key=lambda effect: -effect["log_odds"])
        act, probability = classifier.labels[int(whole.argmax())], round(float(whole.max()), 6)
        details = {"act": act, "probability": probability, "removals": effects}
        explanations.append(Explanation(_lines(act, probability, effects), details))
    return explanations


def _trials(view: TurnView, number: int) -> Iterator[_Trial]:
    """First the unit with nothing taken away, among as much of its turn as bears on it."""
    first, stop = view.spans[number]
    reach = _NEIGHBOURING_WORDS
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
    size = -((first - stop) // _MOST_RUNS)
    for start in range(first, stop, size) if stop - first > 1 else ():
        end = min(start + size, stop)
        kept, start_char, end_char = without(start, end), view.starts[start], view.ends[end - 1]
        if closing and end == stop:  # Else the last word would get the credit of its mark.
            kept[start - 1] = _CLOSING_MARK.sub("", kept[start - 1]) + closing[0]
            end_char -= len(closing[0]) * view.turn.text.endswith(closing[0], 0, end_char)
        place = {"start_char": start_char, "end_char": end_char}
        yield trial({"kind": "words", "text": view.turn.text[start_char:end_char], **place}, kept)
    if len(view.spans) > 1:
        yield trial({"kind": "rest_of_turn"}, {place: words[place] for place in range(first, stop)})
    for place, earlier in enumerate(view.context):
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


def _effect(trial: _Trial, whole: Floats, row: Floats, labels: Sequence[str]) -> dict[str, Any]:
    column = whole.argmax()
    return trial.what | {
        "probability": round(float(row[column]), 6),
        "log_odds": round(_log_odds(whole[column]) - _log_odds(row[column]), 3),
        "act": labels[int(row.argmax())],
    }


def _log_odds(probability: float) -> float:
    probability = min(max(float(probability), 1 - _SUREST), _SUREST)
    return log(probability / (1 - probability))


def _lines(act: str, probability: float, effects: list[dict[str, Any]]) -> list[str]:
    """The strongest few of the unit's own words, the strongest earlier turn, and one against."""
    helping = [effect for effect in effects if effect["log_odds"] >= _LEAST_LOG_ODDS]
    shown = [e for e in helping if e["kind"] in ("words", "mark")][:_SHOWN_WORDS]
    shown += [e for e in helping if e["kind"] == "rest_of_turn"]
    turns = [e for e in helping if e["kind"] == "turn"][:1]
    together = [e for e in helping if e["kind"] == "all_turns"]
    shown += turns + [e for e in together if not turns or e["act"] != turns[0]["act"]]
    shown.sort(key=lambda effect: -effect["log_odds"])
    shown += [effect for effect in effects[-1:] if effect["log_odds"] <= -_LEAST_LOG_ODDS]
    if not shown:
        return [f"{act} at {probability:.2f}, which rests on no single word or earlier turn."]
    return [f"{act} at {probability:.2f}. What each adds in log odds, and the act without it:"] + [
        f"  {e['log_odds']:+6.2f}  {_name(e)}: {e['probability']:.2f}"
        + (f", and {e['act']} wins" if e["act"] != act else "")
        for e in shown
    ]


def _name(effect: dict[str, Any]) -> str:
    if "text" not in effect:
        return "the earlier turns" if effect["kind"] == "all_turns" else "the rest of this turn"
    quoted = f'"{_shortened(effect["text"])}"'
    if back := effect.get("turns_back"):
        return f"{'the turn before' if back == 1 else f'{back} turns back'}, {quoted}"
    return quoted


def _shortened(text: str) -> str:
    ending = " ".join(text[-_SHOWN_CHARACTERS:].split())
    return ending if len(text) <= _SHOWN_CHARACTERS else f"…{ending}"
