"""What the page of an evaluation shows."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from da_builtins.writers.html.colours import Colours
from da_component.plugin import Mistake, ReportRequest

_MOST_ACTS = 50
_CONTEXT_CHARACTERS = 160
# Each curve's name, its dashes, and its value in a row of the sweep.
_CURVES = [
    ("Boundary F1", "", lambda row: row["boundary_f1"]),
    ("Acts right, aligned (acc)", "7 4", lambda row: row["aligned"]["acc"]),
    ("DSER (lower is better)", "2 3", lambda row: row["dser"]),
]


def page_values(request: ReportRequest) -> dict[str, Any]:
    report = request.report
    return {
        "report": report,
        "summary": request.summary,
        "tables": request.tables,
        "matrix": _matrix(report),
        "curves": _curves(report),
        "mistakes": [_in_context(mistake) for mistake in request.mistakes],
        "wrong": sum(each["count"] for each in report["confusions"]),
        "colour": Colours(report["acts"]),
    }


def _matrix(report: Mapping[str, Any]) -> dict[str, Any]:
    """The commonest acts of the reference, against those and whatever else they were taken as."""
    acts = dict(list(report["acts"].items())[:_MOST_ACTS])
    counts = Counter({(act, act): round(s["recall"] * s["support"]) for act, s in acts.items()})
    for each in report["confusions"]:
        if each["reference"] in acts:
            counts[each["reference"], each["predicted"]] = each["count"]
    columns = dict.fromkeys([*acts, *(got for (_, got), _ in counts.most_common())])
    return {"acts": acts, "columns": list(columns)[: _MOST_ACTS + 10], "counts": counts}


def _curves(report: Mapping[str, Any]) -> list[dict[str, Any]]:
    sweep = sorted(report.get("sweep", ()), key=lambda row: row["threshold"])
    return [
        {"name": name, "dashes": dashes, "points": points}
        for name, dashes, value in _CURVES
        if (points := [(row["threshold"], value(row)) for row in sweep if value(row) is not None])
    ]


def _in_context(mistake: Mistake) -> dict[str, Any]:
    *earlier, turn = mistake.context
    unit = mistake.reference
    start, end = unit.start_char or 0, unit.end_char or 0
    after = turn.text[end : end + _CONTEXT_CHARACTERS + 1]
    return {
        "dialog": mistake.dialog,
        "earlier": [(each.speaker, _ending(each.text, len(each.text))) for each in earlier],
        "speaker": turn.speaker,
        "before": _ending(turn.text, start),
        "text": unit.text,
        "after": after if len(after) <= _CONTEXT_CHARACTERS else f"{after[:-1]}…",
        "wanted": unit.acts,
        "got": mistake.got,
        "confidence": mistake.tagged.confidence,
    }


def _ending(text: str, end: int) -> str:
    start = max(0, end - _CONTEXT_CHARACTERS)
    return "…" * bool(start) + text[start:end]
