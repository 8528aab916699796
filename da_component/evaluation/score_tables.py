"""An evaluation's figures as tables of text, for the terminal and for the page alike."""

from collections.abc import Mapping
from typing import Any

from da_component.contracts.reports import ScoreTable
from da_component.evaluation.measures import share

Report = Mapping[str, Any]

_MOST_CONFUSIONS = 10
_ALIGNED = ("acc", "corr", "sub", "del", "ins")
# Each measure's key and name, and the key and name of its baseline.
_MEASURES = [
    ("end_to_end_accuracy", "End-to-end accuracy", "majority_baseline", "the commonest act"),
    ("end_to_end_mean_recall", "End-to-end mean recall", "one_act_recall", "the commonest act"),
    ("accuracy", "Act accuracy", "majority_baseline", "the commonest act"),
    ("mean_recall", "Act mean recall", "one_act_recall", "the commonest act"),
    ("macro_f1", "Act macro F1", "majority_macro_f1", "the commonest act"),
    ("kappa", "Cohen's kappa", "", ""),
    ("calibration_error", "Calibration error", "", ""),
    ("boundary_accuracy", "Boundary accuracy", "never_split_baseline", "never splitting"),
    ("boundary_f1", "Boundary F1", "never_split_f1", "never splitting"),
    ("dser", "DSER (wrong cut)", "never_split_dser", "never splitting"),
    ("der", "DER (wrong cut or act)", "", ""),
    ("unit_count_accuracy", "Units per turn right", "one_unit_baseline", "always one"),
]


def percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{fraction:.1%}"


def decimal(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def score_summary(report: Report) -> str:
    several = share(report["units_with_several_acts"], report["labelled_units"])
    return (
        f"{report['model']} on {report['turns']:,} turns and {report['units']:,} units "
        f"({report['units_per_turn']:.2f} units a turn)"
    ) + (f"; for {percent(several)} of the labelled units, several acts count" if several else "")


def score_tables(report: Report) -> dict[str, ScoreTable]:
    """The tables that have something to show, from `Evaluation.to_dict`."""
    tables = {
        "measures": measures_table(report),
        "dimensions": _dimensions(report),
        "boundaries": _boundaries(report),
        "aligned": _aligned(report),
        "acts": _acts(report),
        "confusions": _confusions(report),
    }
    return {key: table for key, table in tables.items() if table.rows}


def measures_table(report: Report) -> ScoreTable:
    known = {
        **report,
        "never_split_f1": 0.0,
        "majority_macro_f1": _majority_macro_f1(report),
        "one_act_recall": share(1, len(report.get("acts", ()))),
    }
    intervals = report.get("intervals", {})
    rows = [
        [
            name,
            (shown := decimal if key == "kappa" else percent)(report[key]),
            " to ".join(map(shown, intervals.get(key, ()))),
            *(("", "") if known.get(baseline) is None else (percent(known[baseline]), meaning)),
        ]
        for key, name, baseline, meaning in _MEASURES
        if report.get(key) is not None
    ]
    header = ["Measure", "Model", "95% interval" if intervals else "", "Baseline", ""]
    return ScoreTable("Measures", header, rows, (1, 2, 3))


def _majority_macro_f1(report: Report) -> float | None:
    """Always answering the commonest act scores on that act alone."""
    if not (acts := report.get("acts")):
        return None
    precision: float = report["majority_baseline"]
    return 2 * precision / (1 + precision) / len(acts)


def _dimensions(report: Report) -> ScoreTable:
    named = []
    if found := report.get("dimensions"):
        named = [*found["each"].items(), ("Mean", found["mean"]), ("All right", found["all_right"])]
    rows = [[name, percent(s["accuracy"]), percent(s["majority_baseline"])] for name, s in named]
    return ScoreTable("Dimensions", ["Dimension", "Accuracy", "Majority baseline"], rows, (1, 2))


def _boundaries(report: Report) -> ScoreTable:
    cells = report["boundaries"]
    rows = [
        [name, f"{cut + left:,}", *(percent(share(each, cut + left)) for each in (cut, left))]
        for name, cut, left in (
            ("Boundary (D)", cells["found"], cells["missed"]),
            ("None (¬D)", cells["spurious"], cells["passed"]),
        )
    ]
    header = ["Reference", "Gaps", "Taken as D", "Taken as ¬D"]
    return ScoreTable("Boundaries (Mast et al., Table 1)", header, rows, (1, 2, 3))


def _aligned(report: Report) -> ScoreTable:
    joint = report.get("decoding") == "joint"
    used = "joint" if joint else f"{report.get('threshold', '')}"
    named = [(f"{row['threshold']:g}", row) for row in report.get("sweep", ())]
    rows = [
        [
            name,
            *(percent(row["aligned"][key]) for key in _ALIGNED),
            *(percent(row[key]) for key in ("boundary_f1", "dser")),
        ]
        for name, row in [(f"{used} (in use)".strip(), report), *named]
    ]
    header = ["Threshold", *_ALIGNED, "Boundary F1", "DSER"]
    title = "Acts on the model's own units (Mast et al., Table 2)"
    return ScoreTable(title, header, rows, range(1, len(header)))


def _acts(report: Report) -> ScoreTable:
    keys = ("precision", "recall", "f1", "end_to_end_recall")
    rows = [
        [act, f"{s['support']:,}", *(percent(s[key]) for key in keys)]
        for act, s in report["acts"].items()
    ]
    header = ["Act", "Units", "Precision", "Recall", "F1", "End-to-end recall"]
    return ScoreTable("Each act", header, rows, range(1, len(header)))


def _confusions(report: Report) -> ScoreTable:
    rows = [
        [
            each["reference"],
            each["predicted"],
            f"{each['count']:,}",
            percent(each["count"] / report["acts"][each["reference"]]["support"]),
        ]
        for each in report["confusions"][:_MOST_CONFUSIONS]
    ]
    header = ["Reference", "Taken as", "Units", "Of the reference's"]
    return ScoreTable("Most frequent confusions", header, rows, (2, 3))
