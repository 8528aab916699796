"""A tree, and a unit's path through it, in words."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from da_builtins.classifiers.sct.patterns import Keywords
from da_builtins.classifiers.sct.tree import Tree

_REFUSALS_SHOWN = 3


def rules(tree: Tree, keywords: Keywords, node: int = 0) -> Iterator[str]:
    indent, children = "  " * tree.depths[node], tree.children[node]
    for number, child in enumerate(children):
        test = f"{indent}{'elif' if number else 'if'} {keywords.show(tree.patterns[child])}:"
        if tree.children[child]:
            yield test
            yield from rules(tree, keywords, child)
        else:
            yield f"{test} {_verdict(tree, child)}"
    yield f"{indent}{'else' if children else 'always'}: {_verdict(tree, node)}"


def path_lines(tree: Tree, keywords: Keywords, leaf: int) -> Iterator[str]:
    """The verdict, then the questions. A long run answered no is cut short."""
    yield _verdict(tree, leaf)
    for matched, steps in groupby(tree.path(leaf), key=lambda step: step[1]):
        patterns = [keywords.show(tree.patterns[node]) for node, _ in steps]
        if matched:
            yield from (f"  yes  {pattern}" for pattern in patterns)
        else:
            more = len(patterns) - _REFUSALS_SHOWN
            yield f"  no   {'  '.join(patterns[:_REFUSALS_SHOWN])}" + (
                f"  and {more} more" if more > 0 else ""
            )


def path_details(tree: Tree, keywords: Keywords, leaf: int) -> dict[str, Any]:
    path = [
        {"pattern": keywords.show(tree.patterns[n]), "matched": yes} for n, yes in tree.path(leaf)
    ]
    counts = zip(tree.classes, tree.counts[leaf].tolist())
    return {"path": path, "leaf": {name: count for name, count in counts if count}}


def _verdict(tree: Tree, node: int) -> str:
    counts = tree.counts[node]
    agreeing = counts[tree.classes.index(tree.answers[node])]
    return f"{tree.answers[node]} ({agreeing:,.0f} of {counts.sum():,.0f})"
