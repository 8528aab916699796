import json
import pickle
import shutil
from functools import partial
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from da_component import (
    Dialog,
    DialogActError,
    InputError,
    Model,
    ModelError,
    SettingsError,
    Turn,
    Unit,
    evaluate,
    load_model,
    train,
)
from da_component.records.jsonl import decode_dialog, encode_dialog
from da_component.tagging.manifest import TaggingDefaults
from da_component.tagging.pipeline import NewTurn
from da_component.tagging.results import main_act
from tests.toy import toy_dialogs

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(scope="module")
def model(toy_model_folder):
    return load_model(toy_model_folder)


@pytest.fixture
def folder(toy_model_folder, tmp_path):
    return Path(shutil.copytree(toy_model_folder, tmp_path / "model"))


def edit_manifest(folder, **changes):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def tagged(model, text):
    return next(model.tag([Dialog(turns=[Turn(text)])])).turns[0]


@given(st.text())
def test_units_cover_every_word_once(model, text):
    units = tagged(model, text).units
    assert [word for unit in units for word in unit.text.split()] == text.split()
    assert all(text[unit.start_char : unit.end_char] == unit.text for unit in units)


def test_output_keeps_unknown_keys_and_the_labels(model):
    line = {
        "id": 7,
        "site": "north",
        "turns": [
            {"text": "Hello.", "index": "mine", "units": [{"text": "Hello.", "act": "x", "by": 2}]},
            {"text": "", "extra": [1]},
        ],
    }
    output = json.loads(encode_dialog(next(model.tag([decode_dialog(json.dumps(line))]))))
    first, empty = output["turns"]
    assert (output["id"], output["site"], first["index"]) == (7, "north", "mine")
    assert first["reference_units"] == line["turns"][0]["units"]
    assert " ".join(first["units"][0]) == "text start_char end_char act confidence dimensions"
    assert empty == {"text": "", "extra": [1], "units": []}


@pytest.mark.parametrize(
    ("acts", "main"),
    [
        (["request", "thanks"], "request"),
        (["accept", "wh_question"], "wh_question"),
        (["goodbye", "acknowledge"], "goodbye"),
        (["acknowledge", "hold", None], "hold"),
        ([], None),
    ],
)
def test_the_main_act_passes_over_courtesies_and_fillers(acts, main):
    assert main_act([Unit("", act=act) for act in acts], TaggingDefaults()) == main


def test_a_model_pickles_with_its_settings(model):
    copy = pickle.loads(pickle.dumps(model.with_settings(threshold=1.0)))
    assert len(tagged(model, "Yes. I lost my card.").units) == 2
    assert len(tagged(copy, "Yes. I lost my card.").units) == 1


def test_an_unknown_setting_or_model_names_the_nearest(toy_model_folder):
    with pytest.raises(SettingsError, match="did you mean 'threshold'"):
        load_model(toy_model_folder, treshold=0.5)
    with pytest.raises(ModelError, match="did you mean 'en-general'"):
        load_model("en-generl")


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_manifest(folder, format_version=3, plugins="a shape that we don't know")
    with pytest.raises(ModelError, match="upgrade da-component"):
        load_model(folder)


def test_a_damaged_or_missing_file_is_named(folder):
    path = next((folder / "classifier").iterdir())
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ModelError, match=f"{path.name} is damaged"):
        load_model(folder)
    path.unlink()
    with pytest.raises(ModelError, match=f"{path.name} is missing"):
        load_model(folder)


@pytest.mark.parametrize("name", ["../secret", "/etc/hostname", "link", "a/../../secret"])
def test_a_manifest_reaches_nothing_outside_its_folder(folder, name):
    (folder.parent / "secret").write_text("secret")
    (folder / "link").symlink_to(folder.parent / "secret")
    edit_manifest(folder, files={name: ""})
    with pytest.raises(ModelError, match="outside the model folder"):
        load_model(folder)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=6), inner, max_size=3)
    ),
)


@given(st.data())
def test_any_manifest_gives_a_model_or_our_error(toy_model_folder, tmp_path_factory, data):
    folder = Path(shutil.copytree(toy_model_folder, tmp_path_factory.mktemp("fuzz") / "model"))
    keys = sorted(json.loads((folder / "manifest.json").read_text()))
    edit_manifest(folder, **{data.draw(st.sampled_from(keys)): data.draw(json_values)})
    try:
        assert tagged(load_model(folder), "Hello.").units
    except DialogActError as error:
        assert "\n" not in str(error)


@given(st.data())
def test_any_file_gives_a_model_or_our_error(model, data):
    name = data.draw(st.sampled_from(sorted(model.contents)))
    content = model.contents[name]
    at = data.draw(st.integers(0, min(len(content), 400)))
    damaged = content[:at] + data.draw(st.binary(max_size=4)) + content[at + 2 :]
    try:
        assert Model(model.manifest, model.contents | {name: damaged}).labels == model.labels
    except DialogActError as error:
        assert "copy or train the model again" in str(error) or "labels" in str(error)


def test_saving_replaces_a_model_but_nothing_else(model, folder):
    model.save(folder)
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match=r"holds notes\.txt"):
        model.save(folder)
    assert (folder / "notes.txt").read_text() == "mine"
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


def test_a_failed_save_leaves_the_earlier_model(model, folder):
    broken = Model(model.manifest, dict(model.contents))
    broken.contents["last"] = None
    with pytest.raises(TypeError):
        broken.save(folder)
    assert load_model(folder).id == model.id
    assert [path.name for path in folder.parent.iterdir()] == ["model"]


def test_training_names_the_place_of_a_bad_unit():
    dialogs = toy_dialogs(3)
    dialogs[1] = replace(dialogs[1], turns=[Turn("yes", units=[Unit("no", act="reject")])])
    with pytest.raises(InputError, match="dialog toy-1, turn 1: unit 1"):
        train(dialogs)


def test_one_labelled_turn_is_enough_to_train():
    model = train([Dialog(turns=[Turn("hello there", known_act="greeting")])])
    assert tagged(model, "hello").act == "greeting"


def test_a_model_is_saved_and_loaded_under_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    assert train(toy_dialogs(3), output="~/mine").id == load_model("~/mine").id


def test_a_part_is_not_shown_the_main_act_of_a_labelled_turn(model):
    turn = Turn("Hello.", units=[Unit("Hello.", act="greeting")], main_act="greeting")
    assert model.pipeline.first_step(NewTurn(turn)).view.turn == Turn("Hello.")


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({"request": 0.6, "reject": 0.4}, None),
        ({"hold": 0.4, "request": 0.3, "reject": 0.3}, None),
        ({"acknowledge": 0.5, "hold": 0.4, "request": 0.1}, "thanks"),
    ],
)
def test_a_rejected_unit_that_may_have_content_leaves_no_main_act(scores, expected):
    rejected, settings = Unit("...", scores=scores), TaggingDefaults(reject_below=0.7)
    assert main_act([rejected, Unit("Thanks.", act="thanks")], settings) == expected
    assert main_act([rejected, Unit("Do it.", act="request")], settings) == "request"


def test_evaluate_takes_settings(model, toy_model_folder):
    for chosen in (model, toy_model_folder):
        assert evaluate(toy_dialogs(2), chosen, threshold=1.0)["boundary_f1"] == 0


def test_a_folder_of_links_is_not_replaced(model, tmp_path):
    (tmp_path / "corpora").mkdir()
    (tmp_path / "corpora" / "calls").symlink_to(FIXTURES)
    with pytest.raises(ModelError, match="holds calls"):
        model.save(tmp_path / "corpora")


def test_a_place_that_cannot_take_the_model_is_refused_before_training(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(ModelError, match="notes"):
        train(toy_dialogs(2), output=tmp_path / "notes" / "model", progress=pytest.fail)


@pytest.mark.parametrize(
    "settings",
    [
        {"classifier": "nonsense"},
        {"sequence_model": "nonsense"},
        {"annotators": ["nonsense"]},
        {"store": "nonsense://secret@host"},
        {"options": {"nonsense": {}}},
    ],
)
def test_a_plugins_name_is_checked_where_it_is_given(model, toy_model_folder, settings):
    for call in (partial(load_model, toy_model_folder), model.with_settings):
        with pytest.raises(SettingsError, match="named 'nonsense'"):
            call(**settings)


def test_a_part_that_the_model_was_not_trained_with_is_reported(toy_model_folder, caplog):
    load_model(toy_model_folder, classifier="polygram", threshold=0.4)
    assert not caplog.text
    load_model(toy_model_folder, classifier="sct")
    assert "The classifier 'sct' goes unused" in caplog.text
