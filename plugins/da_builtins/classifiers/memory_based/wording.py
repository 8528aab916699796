"""A unit's nearest stored examples, and the feature weights, in words."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from da_builtins.classifiers.memory_based.chain import Chain, Decisions
from da_builtins.classifiers.memory_based.ib1 import Ib1, Vote
from da_component.plugin import Explanation

_EXAMPLES_SHOWN = 5
_CLASSES_SHOWN = 4


def explanation(chain: Chain, unit: Decisions, columns: list[str], row: list[str]) -> Explanation:
    """`row` holds the unit's value for each of the `columns`."""
    *tags, act = (
        _decision(memory, vote, unit.query, columns, row)
        for memory, vote in zip(chain.memories, unit.votes)
    )
    dimensions = dict(zip(columns[-len(unit.tags) :], tags))
    lines = [f"{unit.tags[-1]} ({_tally(act)})", "  weight  feature"]
    lines += [f"  {f['weight']:6.3g}  {f['name']} = {_shown(f['value'])}" for f in act["features"]]
    lines.append("  distance  nearest examples")
    for example in act["examples"]:
        differences = ", ".join(f"{n} = {_shown(v)}" for n, v in example["differences"].items())
        label = f"{example['label']} ×{example['count']:.3g}"
        lines.append(f"  {example['distance']:8.3g}  {label}: {differences or 'the same'}")
    lines += [
        f"{name} is {tag} ({_tally(d)})" for (name, d), tag in zip(dimensions.items(), unit.tags)
    ]
    by_name = {name: {"tag": tag, **d} for (name, d), tag in zip(dimensions.items(), unit.tags)}
    return Explanation(lines, {"act": unit.tags[-1], **act, "dimensions": by_name})


def weight_lines(chain: Chain, columns: list[str]) -> Iterator[str]:
    for memory in chain.memories:
        weights = (f"{columns[c]} {memory.weights[c]:.3g}" for c in memory.heaviest_first)
        yield f"  {columns[len(memory.weights)]}: {', '.join(weights) or 'none'}"


def _decision(
    memory: Ib1, vote: Vote, query: tuple[int, ...], columns: list[str], row: list[str]
) -> dict[str, Any]:
    stored, used = memory.examples, memory.heaviest_first
    nearest = (
        (distance, number)
        for distance, rows in islice(memory.neighbours(query), vote.distances)
        for number in sorted(stored.listed(rows).tolist(), key=lambda n: -stored.counts[n])
    )
    examples = []
    for distance, number in islice(nearest, _EXAMPLES_SHOWN):
        values = [column[code] for column, code in zip(stored.values, stored.columns[:, number])]
        examples.append(
            {
                "label": values[len(memory.weights)],
                "count": float(stored.counts[number]),
                "distance": distance,
                "differences": {columns[c]: values[c] for c in used if values[c] != row[c]},
            }
        )
    votes = sorted(zip(memory.classes, vote.votes.tolist()), key=lambda pair: -pair[1])
    return {
        "votes": {name: count for name, count in votes if count},
        "features": [
            {"name": columns[c], "value": row[c], "weight": memory.weights[c]} for c in used
        ],
        "examples": examples,
    }


def _tally(decision: dict[str, Any]) -> str:
    votes = islice(decision["votes"].items(), _CLASSES_SHOWN)
    return "votes: " + ", ".join(f"{name} {round(count, 1):g}" for name, count in votes)


def _shown(value: str) -> str:
    return value or "(none)"
