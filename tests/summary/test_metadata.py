"""Roles and other columns from a table of the user's own."""

import json
from pathlib import Path

import pytest

from da_component import read_dialogs, summarise

TABLE = """Dialog,Speaker,Role,Équipe,id
,Ann,agent,,
,BOB,customer,,
one,,,nord,7
march\\two.txt,,,sud,8
two,Ann,trainee,,
"""


@pytest.fixture
def calls(cli):
    Path("calls/march").mkdir(parents=True)
    for name in "one", "march/two", "three":
        Path(f"calls/{name}.txt").write_text("Ann: Thanks.\nBob: Bye.\n")


@pytest.mark.parametrize(
    "saved",
    [
        TABLE.encode(),
        TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
        f"sep=;\n{TABLE}".replace(",", ";").encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        f"\n{TABLE},,,,\n".replace(",", " , ").encode(),
    ],
)
def test_the_most_exact_row_gives_each_column(cli, calls, saved):
    Path("calls/about.csv").write_bytes(saved)
    lines = cli("summarise calls -m toy --metadata calls/about.csv -f jsonl").stdout.splitlines()
    rows = list(map(json.loads, lines))
    assert rows == summarise("calls", "toy", metadata="calls/about.csv").rows
    assert {(row["dialog"], row["role"], row["Équipe"], row["own:id"]) for row in rows} == {
        *(("one.txt", role, "nord", "7") for role in ("agent", "customer")),
        *(("march/two.txt", role, "sud", "8") for role in ("trainee", "customer")),
        *(("three.txt", role, None, None) for role in ("agent", "customer")),
    }


def test_a_changed_table_changes_the_results_and_is_never_overwritten(cli, calls):
    for role in "agent", "clerk":
        Path("about.csv").write_text(f"speaker,role\nAnn,{role}")
        cli("convert calls --metadata about.csv -o out/")
        assert {dialog.turns[0].role for dialog in read_dialogs("out")} == {role}
    [dialog] = read_dialogs("calls/one.txt", metadata="about.csv")
    assert [turn.role for turn in dialog.turns] == ["clerk", None]
    assert (
        "input" in cli("convert calls --metadata about.csv -o about.csv --force", status=1).stderr
    )


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "", "'dialog' or 'speaker'"),
        ("a.csv", "call,team\none,north", "'dialog' or 'speaker'"),
        ("a.csv", "dialog,team\none,north\none,south", "two rows give 'team' for one"),
        ("a.xlsx", "", "from CSV"),
        ("other.csv", "", "cannot be read"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused(cli, calls, name, text, message):
    Path(name.replace("other", "a")).write_text(text)
    error = cli(f"summarise calls -m toy --metadata {name}", status=1).stderr
    assert name in error and message in error
