import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_component import Dialog, Turn, Unit, load_model, read_dialogs
from tests.command_line import write_jsonl
from tests.toy import toy_dialogs

cells = st.text("=+-@'\",; é1a\n", min_size=1).map(str.strip).filter(bool)


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_columns_are_ours_then_dimensions_then_the_users(written):
    unit = Unit("Hi.", act=["greeting", "other"], dimensions={"level": "social"})
    first = Turn("Hi. More.", "Zoë", start=1.5, end=3, units=[unit])
    later = Turn("", extra={"Act": "own", "tags": [1, 2]})
    path = written(
        "csv", [Dialog(id="a", turns=[first]), Dialog(turns=[later], extra={"team": "x"})]
    )
    assert path.read_bytes().decode().split("\r\n") == [
        "\ufeffdialog,turn,unit,speaker,start,end,text,act,confidence,dimension:level,"
        "team,input:Act,tags",
        "a,1,1,Zoë,1.5,,Hi.,greeting|other,,social,,,",
        "a,1,2,Zoë,,3,More.,,,,,,",
        '2,1,1,,,,,,,,x,own,"[1,2]"',
        "",
    ]


@given(cells, cells, cells, cells)
def test_no_cell_is_a_formula_and_every_cell_reads_back(written, id, speaker, text, own):
    turn = Turn(text, speaker, units=[Unit(text, act="+")], extra={"=own": own})
    path = written("csv", [Dialog(id=id, turns=[turn])])
    [row] = rows(path)
    assert not any(cell.startswith(tuple("=+-@")) for cell in [*row, *row.values()])
    [dialog] = read_dialogs(path)
    assert (dialog.id, dialog.turns) == (id, [turn])


def test_a_column_of_the_inputs_units_follows_their_words(written, tagged):
    units = [Unit("Thanks. Bye.", extra={"row": 1}), Unit("Hello.", extra={"row": 2})]
    path = written("csv", tagged([Dialog(turns=[Turn("Thanks. Bye. Hello.", units=units)])]))
    assert [(row["text"], row["row"]) for row in rows(path)] == [
        ("Thanks.", "1"),
        ("Bye.", "1"),
        ("Hello.", "2"),
    ]


def test_the_inputs_own_labels_stand_beside_the_models(written, tagged):
    unit = Unit("Thanks.", act="positive", dimensions={"level": "social"})
    [row] = rows(written("csv", tagged([Dialog(turns=[Turn("Thanks.", units=[unit])])])))
    assert (row["reference_act"], row["reference_level"]) == ("positive", "social")


def test_a_long_value_of_the_dialog_is_not_repeated_on_every_row(written):
    dialog = Dialog(turns=[Turn("Hi.")] * 2, extra={"team": "x", "log": "y" * 600})
    found = [(row["team"], len(row["log"])) for row in rows(written("csv", [dialog]))]
    assert found == [("x", 600), ("x", 0)]


@pytest.mark.parametrize("act", ["", "statement"])
@pytest.mark.parametrize("widths", [[30_000], [400] * 75])
def test_nor_are_a_rows_own_long_columns_repeated_for_its_units(cli, act, widths):
    own = {f"note{n}": "y" * width for n, width in enumerate(widths)} | {"team": "x"}
    row = {"speaker": "A", "text": "Hello. Thanks. " * 40, **({"act": act} if act else {}), **own}
    Path("in.csv").write_text(f"{','.join(row)}\n{','.join(row.values())}\n")
    cli("tag -m toy in.csv -o out.csv")
    first, *rest = rows(Path("out.csv"))
    assert own.items() <= first.items() and len(rest) > 40
    assert all(row["team"] == "x" and len("".join(row.values())) < 4200 for row in rest)
    assert "y" * widths[0] in cli("convert out.csv").stdout


def test_a_formula_behind_a_tab_is_guarded_too(written):
    path = written("csv", [Dialog(turns=[Turn("Hi.", extra={"note": "\t=1"})])])
    assert rows(path)[0]["note"] == "'\t=1"
    assert next(read_dialogs(path)).turns[0].extra == {"note": "\t=1"}


def test_a_user_corrects_the_acts_and_trains_on_them(cli):
    write_jsonl("calls.jsonl", toy_dialogs(30))
    cli("tag -m toy calls.jsonl -o acts.csv")
    Path("acts.csv").write_bytes(Path("acts.csv").read_bytes().replace(b",goodbye,", b",farewell,"))
    cli("train acts.csv -o mine")
    [dialog] = load_model("mine").tag([Dialog(turns=[Turn("Thanks. See you later.")])])
    assert [unit.act for unit in dialog.turns[0].units] == ["thanks", "farewell"]


def test_parquet_has_the_rows_of_csv_under_one_schema(written, tagged):
    parquet = pytest.importorskip("pyarrow.parquet")
    dialogs = tagged(toy_dialogs(3, timed=True))
    table = parquet.read_table(written("parquet", dialogs))
    for ours, theirs in zip(table.to_pylist(), rows(written("csv", dialogs)), strict=True):
        ours |= {f"dimension:{name}": tag for name, tag in ours["dimensions"]}
        ours |= json.loads(ours["extra"])
        cells = {
            key: int(value) if isinstance(value, bool) else value for key, value in ours.items()
        }
        assert {key: "" if cells[key] is None else str(cells[key]) for key in theirs} == theirs
    odd = Turn("Hi.", units=[Unit("Hi.", dimensions={"level": "social"})], extra={"n": 1})
    other = parquet.read_table(written("parquet", [Dialog(id=7, turns=[odd])]))
    assert other.schema == table.schema
    [row] = other.to_pylist()
    assert (row["dimensions"], json.loads(row["extra"])) == ([("level", "social")], {"n": 1})
