"""The share of fresh turns that get every cut and act right, in context, from their raw text."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from da_component import Dialog, Model, Turn, Unit, load_model
from da_component.evaluation.intervals import interval
from recipes.en_general.written_text import LANGUAGES, read_written

FRESH = Path(__file__).parents[2] / "tests" / "behaviour" / "fresh"

_LAST_TURN, _EVERY_TURN = slice(-1, None), slice(None)
_SETS = [
    ("customer messages", "customer_messages.txt", _LAST_TURN),
    ("assistant replies", "assistant_replies.txt", _LAST_TURN),
    ("scenes, en", "service_scenes.txt", _EVERY_TURN),
    *((f"scenes, {code}", f"{code}/scenes.txt", _EVERY_TURN) for code in LANGUAGES),
]

Pair = tuple[Sequence[Unit], Sequence[Unit]]
"""A turn's expected units, and those that it got."""


def is_right(expected: Sequence[Unit], got: Sequence[Unit]) -> bool:
    """The same cuts, whatever the case and spacing, and for each unit an act that it allows."""
    return len(expected) == len(got) and all(
        _characters(wanted) == _characters(unit) and unit.act in (wanted.acts or [None])
        for wanted, unit in zip(expected, got)
    )


def shown(units: Sequence[Unit]) -> str:
    labelled = (f"<{'|'.join(unit.acts)}> {unit.text}" for unit in units)
    return " ".join(labelled).replace("\n", "\\n")


def scored_pairs(model: Model, dialogs: Sequence[Dialog], scored: slice) -> Iterator[list[Pair]]:
    """For each dialog, its scored turns. The model sees no label, not even of an earlier turn."""
    raw = (Dialog(turns=[Turn(t.text, t.speaker) for t in dialog.turns]) for dialog in dialogs)
    for dialog, tagged in zip(dialogs, model.tag(raw)):
        yield [(turn.units, got.units) for turn, got in zip(dialog.turns, tagged.turns)][scored]


def figure(dialogs: Sequence[Sequence[Pair]]) -> str:
    """With the 95% interval from resampling whole dialogs."""
    counts = [(sum(is_right(*pair) for pair in pairs), len(pairs)) for pairs in dialogs]
    right, turns = map(sum, zip(*counts))
    low, high = interval([{"turns": count} for count in counts]) or (0, 1)
    return f"{right / turns:6.1%} ({low:.0%} to {high:.0%}) of {turns} turns"


def _characters(unit: Unit) -> str:
    return "".join(unit.text.casefold().split())


@click.command(help=__doc__)
@click.argument("model", default="en-general")
@click.option("--failures", is_flag=True, help="Print the wrong turns. Never tune on them.")
def main(model: str, failures: bool) -> None:
    loaded = load_model(model)
    for title, file, scored in _SETS:
        dialogs = list(scored_pairs(loaded, read_written(FRESH / file), scored))
        print(f"{title:18} {figure(dialogs)}")
        for expected, got in (pair for pairs in dialogs for pair in pairs):
            if failures and not is_right(expected, got):
                print(f"    expected {shown(expected)}\n         got {shown(got)}")


if __name__ == "__main__":
    main()
