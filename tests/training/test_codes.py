"""`--codes`: its file, descriptions without examples, and units that fit no code."""

import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from da_component import (
    Dialog,
    DialogActTracker,
    Turn,
    agreement,
    evaluate,
    load_model,
    read_dialogs,
    summarise,
    train,
)
from da_component.errors import InputError, ModelError, SettingsError
from da_component.training.codes import read_codes
from da_component.training.labels import are_alike
from tests.command_line import write_jsonl
from tests.training.shop import CODES, ENCODER, ROWS, acts, examples, write_table


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Can you give me my money back?", "refund"),
        ("When does my package get here?", "delivery"),
        ("The screen is damaged.", "fault"),
        ("Good afternoon!", None),
        ("My cat sleeps all day.", None),
    ],
)
def test_descriptions_alone_are_enough(described_model, text, code):
    assert acts(described_model, text) == [code]


def test_a_unit_without_a_code_does_not_hide_the_turns(described_model):
    turn = DialogActTracker(described_model).track("I want my money back. My cat sleeps all day.")
    assert ([unit.act for unit in turn.units], turn.act) == (["refund", None], "refund")
    reasons = list(map(str, described_model.explain(turn)))
    assert CODES["refund"] in reasons[0] and "No code fits" in reasons[1]


def test_examples_descriptions_and_none_work_together(cli):
    Path("codes.yaml").write_text(yaml.safe_dump(CODES))
    write_table("a.csv", [(text, code.title()) for text, code in ROWS if code != "refund"])
    nones = [(f"The {thing} is lovely.", "none") for thing in ("lamp", "kettle", "phone", "chair")]
    write_table("b.csv", nones)
    cli("train a.csv b.csv --codes codes.yaml -o m")
    model = load_model("m")
    assert sorted(model.labels) == sorted(CODES)
    said = "The bed is lovely. The bed is broken. I want my money back. Thanks a lot."
    assert acts(model, said) == [None, "fault", "refund", None]
    assert (
        evaluate("b.csv", model)["accuracy"] == evaluate("b.csv", model)["end_to_end_accuracy"] == 1
    )


def test_giving_no_code_is_one_answer_in_every_measure(described_model):
    def measured(*labels):
        turns = [Turn("Thanks a lot.", known_act=label) for label in labels]
        return evaluate([Dialog(turns=turns)] * 2, described_model)

    result = measured("none", "none", "none", "refund")
    assert result["accuracy"] == result["acts"]["none"]["precision"] == 0.75
    assert result["kappa"] == 0 and result["intervals"]["kappa"] == pytest.approx([0, 0])
    assert result["der"] == 0.25 and result["aligned"]["acc"] == 0.75


def test_labels_are_measured_as_train_reads_them(described_model):
    rows = [("I want my money back.", "REFUND"), ("It is broken.", "fault"), ("Hello.", "None")]
    result = evaluate(examples(rows), described_model)
    assert result["accuracy"] == result["end_to_end_accuracy"] == result["kappa"] == 1
    one, other = (examples([("A", x), ("B", "1-1")]) for x in ("Follow up", "follow_up"))
    assert agreement(one, other)["kappa"] == 1
    assert agreement(one, examples([("B", "11")]))["agreement"] == 0


def test_a_column_headed_code_holds_labels_only_where_they_are_wanted(cli):
    write_table("a.csv", header=("Text", "Code"))
    assert sorted(train("a.csv").labels) == sorted(CODES)
    assert not any(turn.units for dialog in read_dialogs("a.csv") for turn in dialog.turns)


def test_a_single_label_is_warned_of(caplog):
    train(examples(ROWS[:4]))
    assert "The only label is 'refund'" in caplog.text


def test_no_part_of_a_codebook_is_dropped(tmp_path):
    path = tmp_path / "c.csv"
    path.write_text("code,description\n1-1,Fees, bills, and tax\n11,Time\n")
    assert read_codes(str(path)).descriptions == {"1-1": "Fees, bills, and tax", "11": "Time"}
    path.write_text("code,description,notes\nbill,Fees, bills,old\n")
    with pytest.raises(InputError, match="more cells than the header"):
        read_codes(str(path))
    with pytest.raises(InputError, match="between two codes"):
        read_codes({"a|b": "Either."})


def test_labels_outside_the_codes_never_become_acts(caplog):
    bare = dict.fromkeys(CODES, "")
    with pytest.raises(InputError, match=r"'delivry' is none of the codes.*'delivery'"):
        train(examples([*ROWS, ("Is it near?", "delivry")]), codes=bare)
    assert train(examples([*ROWS, ("Hi.", "greeting")]), codes=bare).labels == list(CODES)
    assert "count as 'none': 'greeting'" in caplog.text
    with pytest.raises(InputError, match="'praise' has neither"):
        train(examples(), codes=bare | {"praise": ""})
    with pytest.raises(SettingsError, match="cannot use codes"):
        train(examples(), codes=bare, classifier="sct")


def test_a_download_is_announced_and_training_goes_on_without_it(monkeypatch, caplog):
    said_before = []

    def offline(*names, local_files_only, **options):
        said_before.append(local_files_only or "Downloading the encoder" in caplog.text)
        raise OSError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    train(examples(), options={"few-shot": {"encoder": "none"}})
    assert not said_before
    model = train(examples())
    assert said_before == [True, True] and "download failed" in caplog.text
    assert acts(model, "Where is my sofa?") == ["delivery"]


def test_a_named_encoder_is_held_by_the_model(tmp_path):
    train(codes=CODES, output=tmp_path, options={"few-shot": {"encoder": ENCODER}})
    assert (tmp_path / "common/few-shot/encoder.onnx").is_file()
    assert acts(load_model(tmp_path), "Give me my money back.") == ["refund"]


def test_an_encoder_that_is_none_is_refused(tmp_path):
    options = {"few-shot": {"encoder": str(tmp_path)}}
    with pytest.raises(ModelError, match=r"needs tokenizer\.json"):
        train(examples(), options=options)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(ModelError, match="cannot be run"):
        train(examples(), options=options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.yaml", "yes: Agrée.\n1:\n  description: One.\n  examples: [No]\n"),
        (
            "c.yml",
            "codes:\r\n- yes: Agrée.\r\n- name: 1\r\n  definition: One.\r\n  example: No\r\n",
        ),
        ("c.json", '{"yes": "Agrée.",\n\t"1": {"description": "One.", "examples": ["No"]}}'),
        ("c.csv", "Code;Description;Example;Notes\r\nyes;Agrée.;;x\r\n;;;\r\n1 ;One.;No;\r\n"),
        ("c.csv", "Codes, by Anna\n\ncode;meaning;example 1;example 2\nyes;Agrée.\n1;One.;;No"),
        ("c.csv", "sep=,\nName,Code,Examples\nAgrée.,yes,\nOne.,1,No\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_codes_are_read_as_people_save_them(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    codes = read_codes(str(tmp_path / name))
    assert codes.descriptions == {"yes": "Agrée.", "1": "One."}
    assert [(u.text, u.act) for d in codes.examples for u in d.turns[0].units] == [("No", "1")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no codes"),
        ("just words", "no codes"),
        ("a: One.\nA: Two.", "'A' stands twice"),
        ("a: One.\nb: Says: two", "line 2.*quotes"),
        ("a: {descripton: One.}", "code 'a'.*did you mean 'description'"),
        ("a: {examples: [{b: c}]}", "list of examples"),
    ],
)
def test_a_bad_file_of_codes_is_placed(tmp_path, text, words):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match=f"c.yaml.*{words}"):
        read_codes(str(tmp_path / "c.yaml"))


KEYS = st.sampled_from(["codes", "name", "description", "examples", "a", "none", ""])


@given(
    st.recursive(KEYS | st.none(), lambda v: st.lists(v) | st.dictionaries(KEYS, v), max_leaves=8)
)
def test_any_values_give_codes_or_a_clear_error(tmp_path, values):
    (tmp_path / "c.json").write_text(json.dumps(values))
    try:
        assert all(read_codes(str(tmp_path / "c.json")).descriptions)
    except InputError as error:
        assert "c.json" in str(error)


def test_only_slips_count_as_alike():
    assert are_alike("Open question", "open_questions") and are_alike("thnaks", "thanks")
    for one, other in [("sd", "sv"), ("level 1", "level 2"), ("wh_question", "yn_question")]:
        assert not are_alike(one, other)


def test_a_summary_counts_codes_though_most_units_fit_none(described_model, cli):
    chat = ["Good afternoon!", "My cat sleeps all day.", "Thanks a lot."]
    dialogs = [
        Dialog(id=name, turns=[Turn(text, "A") for text in texts])
        for name, texts in {"a": [*chat, "I want my money back."], "b": chat}.items()
    ]
    rows = summarise(dialogs, described_model).rows
    assert [(row["act:refund"], row["act:fault"]) for row in rows] == [(1, 0), (0, 0)]
    assert rows[0]["questions"] is None
    write_jsonl("coded.jsonl", described_model.tag(dialogs[:1]))
    cli("convert coded.jsonl -o coded.csv")
    for name in "coded.jsonl", "coded.csv":
        [row] = summarise(name).rows
        assert {key: n for key, n in row.items() if key.startswith("act:")} == {"act:refund": 1}
