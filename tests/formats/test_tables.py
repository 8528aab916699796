import csv
import datetime
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from da_builtins.writers.csv import CsvWriter
from da_component import Dialog, InputError, Turn, Unit, limits
from da_component.plugin import WriteRequest
from tests.formats.files import csv_of, xlsx_of

ROWS = [["SPEAKER", " Utterance "], ["José", "Café; it’s £20, señor."], ["Zoë", 'Say "no"\nthen.']]
SAID = [tuple(row) for row in ROWS[1:]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_any_separator_and_encoding_with_a_title_and_empty_rows(said, separator, encoding):
    rows = [["Transcript"], ["Calls, week 3", ""], [], *ROWS[:2], ["", ""], ROWS[2]]
    assert said("a.csv", csv_of(rows, separator).encode(encoding)) == SAID


def test_an_encoding_can_be_named(said):
    assert said("a.csv", "text\nę".encode("cp1250"), encoding="cp1250") == [(None, "ę")]


def test_a_workbook_with_a_title_times_and_another_sheet(read):
    rows = [["Transcript"], [], ["Speaker", "Start", "Text"], [1, datetime.time(0, 1, 2), 42]]
    rows.append([2, 63.5, "Yes"])
    (dialog,) = read("a.xlsx", xlsx_of(Key=[["code", "meaning"], [1, "agent"]], Calls=rows))
    assert dialog.turns == [Turn("42", "1", start=62), Turn("Yes", "2", start=63.5)]


def test_own_columns_are_kept_and_dialogs_gathered(read):
    rows = [["Call ID", "Text", "CSAT", "channel"], [7, "a", 5, "web"], [8, "b", "", ""], [7, "c"]]
    first, second = read("a.csv", csv_of(rows))
    assert (first.id, second.id, first.turns[1].text) == ("7", "8", "c")
    assert first.turns[0].extra == {"CSAT": "5", "own:channel": "web"}


def test_rows_with_acts_are_the_units_of_turns(read):
    rows = [["speaker", "text", "Dialog Act", "by"], ["A", "Yes.", "accept", "x"]]
    rows += [["A", "When?", "wh", "y"], ["B", "Now.", "statement", "x"]]
    first, second = read("a.csv", csv_of(rows))[0].turns
    assert first.text == "Yes. When?"
    assert first.units[1] == Unit("When?", act="wh", extra={"by": "y"})
    assert second.extra == {"by": "x"}


def test_an_act_typed_in_another_case_is_the_same_act(read):
    turns = read("a.csv", "text,act\na,Accept\nb,accept\nc,accept\n  \nd,S\ne,s\n")[0].turns
    assert [turn.units[0].act for turn in turns] == ["accept"] * 3 + ["S", "s"]


def test_doubt_names_the_candidates_and_the_option(said):
    table = "message,transcript\nhi,ho\n"
    with pytest.raises(InputError, match=r"'message' or 'transcript'.*--column text="):
        said("a.csv", table)
    assert said("a.csv", table, columns={"text": "Transcript"}) == [(None, "ho")]
    with pytest.raises(InputError, match=r"'Q' and 'Answer'.*--column text="):
        said("a.csv", "Q,Answer\nhi,ho\n")


def test_a_column_of_numbers_is_not_the_text(said):
    assert said("a.csv", "utterance,text\n1,hi\n") == [(None, "hi")]


@pytest.mark.parametrize(
    ("header", "cell"), [("start", "62,5"), ("Start time", "0:01:02.5"), ("start (ms)", "62,500")]
)
def test_times_as_people_write_them(read, header, cell):
    assert read("a.csv", f"{header};text\n{cell};hi\n")[0].turns[0].start == 62.5


def test_a_column_of_ids_names_the_turns(read):
    assert read("a.csv", "id,text\nm1,hi\n")[0].turns == [Turn("hi", id="m1")]


def test_a_date_is_no_time_in_a_recording(read):
    (turn,) = read("a.csv", "start,text\n2024-01-02 10:00,hi\n")[0].turns
    assert (turn.start, turn.extra) == (None, {"own:start": "2024-01-02 10:00"})


@pytest.mark.parametrize(
    "table",
    [
        "from,to,text\n0,1,a\nsoon,2,b\n2,3,c\n",
        "start,text\n1,a\nsoon,b\n",
        'speaker,text\nA,a\nB,"b\nA,c\n',
        "text,speaker\na,A\nb, c,B\n",
    ],
)
def test_a_bad_row_is_named(read, table):
    with pytest.raises(InputError, match=r"a\.csv: row 3"):
        read("a.csv", table)


def test_unquoted_text_loses_nothing(said):
    assert said("a.csv", "speaker,text\nA,Well, yes\n") == [("A", "Well, yes")]
    assert said("a.tsv", 'speaker\ttext\nA\t"No" he said\n') == [("A", '"No" he said')]


def test_a_very_long_cell(said):
    assert said("a.csv", "text\n" + "word " * 30_000) == [(None, ("word " * 30_000).strip())]


def our_csv(dialogs):
    stream = io.BytesIO()
    CsvWriter().write(WriteRequest(dialogs, stream))
    return stream.getvalue()


def labelled(speaker, *units):
    units = [Unit(text, act=act, dimensions={"level": "task"}) for text, act in units]
    return Turn(" ".join(unit.text for unit in units), speaker, units=units, extra={"label": "-x"})


cells = st.text("'=+-@a \",;\né", min_size=1, max_size=6).map(str.strip).filter(bool)
units = st.lists(
    st.tuples(cells, st.sampled_from(["+", "x", ["x", "y"], None])), min_size=1, max_size=3
)


@given(st.lists(st.tuples(st.none() | cells, units), min_size=1, max_size=4), cells)
def test_our_own_csv_reads_back(read, turns, id):
    dialogs = [Dialog(id=id, turns=[labelled(speaker, *units) for speaker, units in turns])]
    assert read("a.csv", our_csv(dialogs)) == dialogs


def test_our_own_csv_after_sorting_and_correcting_in_a_spreadsheet(read):
    turns = [labelled("A", ("Yes.", "x"), ("=Né?", "x")), *[labelled("A", ("So.", "x"))] * 10]
    header, *rows = csv.reader(
        io.StringIO(our_csv([Dialog(id="c", turns=turns)]).decode("utf-8-sig"))
    )
    rows[1][header.index("act")] = "question "
    rows = [header, *reversed(rows)]
    expected = [labelled("A", ("Yes.", "x"), ("=Né?", "question")), *turns[1:]]
    assert read("a.csv", csv_of(rows, ";").encode("cp1252"))[0].turns == expected
    assert read("a.xlsx", xlsx_of(Sheet=rows))[0].turns == expected


def test_two_dialogs_of_one_id_in_our_csv_stay_two(read):
    dialogs = [Dialog(id="1", turns=[labelled("A", (text, "x"))] * 2) for text in ("a", "b")]
    assert read("a.csv", our_csv(dialogs)) == dialogs


def changed(workbook, old, new):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(data, "w", 8) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return data.getvalue()


def test_a_workbook_that_unpacks_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 10**5)
    with pytest.raises(InputError, match="over the limit"):
        read("a.xlsx", changed(xlsx_of(Calls=ROWS), b"<sheetData>", b"<sheetData>" + b" " * 10**5))


def test_one_far_cell_does_not_exhaust_the_memory(read):
    with pytest.raises(InputError, match="stray cells"):
        read("a.xlsx", changed(xlsx_of(Calls=ROWS), b'r="B3"', b'r="XFD1048576"'))


def test_a_workbook_expands_no_entities(read):
    book = changed(xlsx_of(Calls=ROWS), b"then.", b"&e;")
    for root in b"<sst", b"<worksheet":
        book = changed(book, root, b'<!DOCTYPE a [<!ENTITY e "expanded">]>' + root)
    with pytest.raises(InputError, match="cannot be opened"):
        read("a.xlsx", book)


def test_examples_sorted_by_their_act_are_no_conversation(read):
    rows = [(f"text {number}", act) for act in ("ask", "thank") for number in range(3)]
    assert [len(d.turns) for d in read("a.csv", csv_of([("text", "act"), *rows]))] == [1] * 6
    assert len(read("a.csv", csv_of([("text", "act"), *sorted(rows)]))) == 1


@pytest.mark.filterwarnings("error")
def test_a_workbook_is_read_without_a_warning(said):
    assert said("a.xlsx", xlsx_of(Calls=[["text"], ["Hi"]])) == [(None, "Hi")]


def test_a_cell_far_past_the_limit_of_a_turn(read):
    with pytest.raises(InputError, match=r"row 2: .* limit of 1,000,000"):
        read("a.csv", "text\n" + "so " * 1_500_000)


@pytest.mark.parametrize(
    ("table", "speaker"),
    [
        ("start\tend\ttext\n0\t1500\tSo we\n1500\t3000\tleft.\n", None),
        ('start,end,text\n0,1500," So we"\n1500,3000," left."\n', None),
        ('start,end,speaker,text\n0,1500,1," So we"\n1500,3000,1," left."\n', "1"),
    ],
)
def test_the_tables_of_whisper_and_whisper_cpp_hold_captions_in_milliseconds(read, table, speaker):
    (turn,) = read("a.csv", table)[0].turns
    assert (turn.speaker, turn.text, turn.end) == (speaker, "So we left.", 3)


@pytest.mark.parametrize(("end", "seconds"), [("2", 2), ("2000", 2), ("33:20", 2000)])
def test_the_pace_of_speech_tells_milliseconds_from_seconds(read, end, seconds):
    assert read("a.tsv", f"start\tend\ttext\n0\t{end}\tSo we left.\n")[0].turns[0].end == seconds


def test_a_quotation_over_several_rows_of_a_tsv_is_no_cell(said):
    rows = [("A", '"I said no'), ("B", "and then"), ("A", 'he left"')]
    assert said("a.tsv", "\n".join(map("\t".join, [("speaker", "text"), *rows]))) == rows


def test_every_sheet_is_read_also_under_a_rarer_header(read):
    rows = [["Speaker", "Dialogue"], ["A", "Hi"]]
    dialogs = read("a.xlsx", xlsx_of(March=rows, April=rows))
    assert [dialog.extra["sheet"] for dialog in dialogs] == ["March", "April"]


@pytest.mark.parametrize("times", ["0 1.5 1.5 3", "0:00 0:01.5 0:01.5 0:03", "0 1500 1500 3000"])
def test_from_and_to_may_be_times(read, times):
    turns = read("a.csv", "From,To,Text\n{},{},Hello\n{},{},Yes\n".format(*times.split()))[0].turns
    assert turns == [Turn("Hello", start=0, end=1.5), Turn("Yes", start=1.5, end=3)]


@pytest.mark.parametrize(
    ("rows", "speakers"),
    [
        ("Anna,Ben,a\nBen,Anna,b", ["Anna", "Ben"]),
        ("1,2,a\n2,1,b", ["1", "2"]),
        ("1,9,a\n2,9,b", ["1", "2"]),
        ("2024-01-02 10:00,2024-01-02 10:01,a", [None]),
    ],
)
def test_from_names_the_speaker_unless_it_is_a_time(said, rows, speakers):
    assert [speaker for speaker, _ in said("a.csv", f"from,to,text\n{rows}")] == speakers
