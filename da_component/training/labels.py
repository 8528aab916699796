"""Look over a corpus's labels: whose they are, and which of them are slips."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from da_component.errors import InputError
from da_component.records.dialog import NO_CODE, Dialog, Unit
from da_component.records.labels import count_labels, is_guess, plain_name, relabelled, units_of

ENOUGH_EXAMPLES = 5
_MOST_NAMED = 8
_MOST_COMPARED = 500


def as_examples(dialog: Dialog) -> list[Dialog]:
    """Labelled rows without speakers or times are a list, in which order means nothing."""
    if any(t.speaker or t.role or t.start is not None or len(t.units) > 1 for t in dialog.turns):
        return [dialog]
    units = list(units_of([dialog]))
    if not units or any(map(is_guess, units)):
        return [dialog]
    return [replace(dialog, id=None, turns=[turn]) for turn in dialog.turns]


def in_codes(dialogs: Sequence[Dialog], codes: Collection[str]) -> tuple[list[Dialog], list[str]]:
    """The dialogs with every label as a code or as `none`, and warnings of what that changed."""
    known = {plain_name(name): name for name in (*codes, NO_CODE)}
    counts = count_labels(dialogs)
    strangers = [label for label in counts if plain_name(label) not in known]
    for label in strangers:
        if meant := next((name for name in codes if are_alike(label, name)), None):
            raise InputError(
                f"the label '{label}' is none of the codes; correct it to '{meant}', or list it."
            )
    if counts and len(strangers) == len(counts):
        dialogs = [relabelled(dialog, lambda _: None) for dialog in dialogs]
        return dialogs, [f"No label is one of the codes, so these go unused: {_listed(strangers)}."]

    def as_code(unit: Unit) -> list[str] | None:
        found = [known[name] for name in map(plain_name, unit.acts) if name in known]
        return found or (None if is_guess(unit) else [NO_CODE])

    warnings = [f"These labels are no codes, and count as '{NO_CODE}': {_listed(strangers)}."]
    unsure = {label for u in units_of(dialogs) if not is_guess(u) for label in u.acts}
    return [relabelled(d, as_code) for d in dialogs], warnings if unsure & {*strangers} else []


def are_alike(one: str, other: str) -> bool:
    """Whether one may be a slip for the other. Short names and numbered ones differ on purpose."""
    one, other = plain_name(one), plain_name(other)
    if [*filter(str.isdigit, one)] != [*filter(str.isdigit, other)]:
        return False
    shorter = min(len(one), len(other))
    return OSA.distance(one, other) <= (shorter >= 4) + (shorter >= 12)


def label_warnings(counts: Counter[str], known: Collection[str]) -> list[str]:
    """`known` are the labels that need no examples, such as the base's acts."""
    ranked = list(
        dict.fromkeys([*known, *(name for name, _ in counts.most_common(_MOST_COMPARED))])
    )
    warnings = [
        f"The labels '{label}' ({counts[label]:,}) and '{other}' ({counts[other]:,}) are nearly "
        "the same. If they are one, correct the first and train again."
        for place, label in enumerate(ranked)
        if label not in known
        for other in ranked[:place]
        if are_alike(label, other)
    ][:_MOST_NAMED]
    if len(ranked) == 1 and NO_CODE not in counts and not known:
        warnings.append(
            f"The only label is '{ranked[0]}', so every unit gets it and the score means nothing. "
            "Add examples of another label, or describe this one with --codes."
        )
    if few := [n for n, count in counts.items() if count < ENOUGH_EXAMPLES and n not in known]:
        warnings.append(
            f"Fewer than {ENOUGH_EXAMPLES} examples are too few to learn or to judge by: "
            f"{_listed(sorted(few))}."
        )
    return warnings


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(f"'{name}'" for name in names[:_MOST_NAMED]) + more
