"""Measure a model in other languages: python -m recipes.en_general.language_figures [MODEL]

The figure is the mean recall over acts on given units. Its baseline is the best that one act for
every unit can reach. Where a set has no acts, the reference is what the reference model says of
the English line at 0.9 or more. The model is never told the language.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click
from msgspec.structs import replace

from da_component import Dialog, Model, Turn, Unit, load_model
from recipes.en_general.language_sets import chat_sets, labelled_sets, part_of, sentence_sets

LISTED = ("en", "de", "fr", "es", "it", "pt", "nl", "ru", "ar", "id", "zh", "ja", "ko")
_CACHE = Path("build/reference-labels")
_SURE_REFERENCE, _CONFIDENT = 0.9, 0.8
# A class of fewer units would move the mean by chance.
_FEWEST_UNITS = 5

Pair = tuple[Unit, Unit]
"""A reference unit, and the same as tagged."""


def scored_pairs(model: Model, dialogs: Sequence[Dialog]) -> list[Pair]:
    return [
        (reference, unit)
        for _, steps in model.tag_steps(dialogs, keep_units=True)
        for step in steps
        for reference, unit in zip(step.reference, step.turn.units)
        if reference.acts
    ]


def report_recall(name: str, pairs: Sequence[Pair], per_act: bool) -> None:
    classes: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        classes[pair[0].extra["class"]].append(pair)
    classes = {key: found for key, found in classes.items() if len(found) >= _FEWEST_UNITS}
    if not classes:
        print(f"{name:18} too few units; take a larger sample")
        return
    recalls = {key: fmean(u.act in r.acts for r, u in found) for key, found in classes.items()}
    allowed = [act for found in classes.values() for act in found[0][0].acts]
    baseline = max(map(allowed.count, allowed)) / len(classes)
    print(
        f"{name:18} mean recall {fmean(recalls.values()):.3f}  baseline {baseline:.3f}  "
        f"accuracy {fmean(u.act in r.acts for r, u in pairs):.3f}  "
        f"no act {fmean(u.act is None for _, u in pairs):.3f}  "
        f"{len(pairs):,} units, {len(classes)} acts",
        flush=True,
    )
    if per_act:
        print("  " + ", ".join(f"{k} {v:.2f} ({len(classes[k])})" for k, v in recalls.items()))


def confidently_wrong(pairs: Sequence[Pair]) -> float:
    return fmean(
        unit.act not in (None, *reference.acts) and unit.confidence >= _CONFIDENT
        for reference, unit in pairs
    )


def labelled_from_english(dialogs: Sequence[Dialog], reference: Model) -> list[Dialog]:
    """Give each turn the act that the reference model is sure of in its English."""
    lines = [[(turn.extra["english"], turn.speaker) for turn in d.turns] for d in dialogs]
    key = hashlib.sha256(json.dumps(lines).encode()).hexdigest()[:16]
    cached = _CACHE / f"{reference.id}-{key}.json"
    if not cached.is_file():
        _CACHE.mkdir(parents=True, exist_ok=True)
        cached.write_text(json.dumps(list(_sure_acts(lines, reference))))

    def labelled(turn: Turn, act: str | None) -> Turn:
        return replace(turn, units=[Unit(turn.text, act=act, extra={"class": act})])

    return [
        replace(dialog, turns=list(map(labelled, dialog.turns, acts)))
        for dialog, acts in zip(dialogs, json.loads(cached.read_text()))
    ]


def _sure_acts(lines: list[list[tuple[str, str]]], model: Model) -> Iterator[list[str | None]]:
    dialogs = (
        Dialog(turns=[Turn(text, speaker, units=[Unit(text)]) for text, speaker in turns])
        for turns in lines
    )
    for dialog in model.tag(dialogs, keep_units=True):
        yield [
            next((u.act for u in turn.units if (u.confidence or 0) >= _SURE_REFERENCE), None)
            for turn in dialog.turns
        ]


@click.command(help=__doc__)
@click.argument("model", default="en-general")
@click.option("--reference", default="en-general", help="The model that labels the English lines.")
@click.option("--test", is_flag=True, help="Use the test half of each set, not the other.")
@click.option("--sample", type=int, help="Use so many dialogs or sentences of each set.")
@click.option("--only", multiple=True, help="Use the sets whose name has this, or 'unlisted'.")
@click.option("--per-act", is_flag=True, help="Show each act's recall and each unlisted language.")
def main(
    model: str, reference: str, test: bool, sample: int | None, only: list[str], per_act: bool
) -> None:
    def wanted(name: str) -> bool:
        return not only or any(piece in name for piece in only)

    measured, labeller = load_model(model), load_model(reference)
    print(f"{measured.id}, on the {'test' if test else 'development'} half; English: {labeller.id}")
    for name, read in labelled_sets().items():
        if wanted(name):
            report_recall(name, scored_pairs(measured, part_of(read(), test, sample)), per_act)
    for name, read in chat_sets().items():
        if wanted(name):
            dialogs = labelled_from_english(part_of(read(), test, sample), labeller)
            report_recall(name, scored_pairs(measured, dialogs), per_act)
    shares = {}
    for name, read in sentence_sets().items():
        if wanted(f"unlisted-{name}") and name.rpartition("-")[2] not in LISTED:
            dialogs = labelled_from_english(part_of(read(), test, sample), labeller)
            if pairs := scored_pairs(measured, dialogs):
                shares[name] = confidently_wrong(pairs)
    if shares:
        worst = sorted(shares, key=shares.__getitem__, reverse=True)
        print(
            f"unlisted: a wrong act at {_CONFIDENT} or more for {fmean(shares.values()):.1%} of "
            f"units, as a mean of {len(shares)} sets, of which "
            f"{sum(share > 0.05 for share in shares.values())} are over 5%"
        )
        print("  " + ", ".join(f"{n} {shares[n]:.1%}" for n in worst[: None if per_act else 10]))


if __name__ == "__main__":
    main()
