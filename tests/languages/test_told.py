"""A language that is told, and how it is given back."""

import json

import pytest

from da_component import (
    Dialog,
    DialogActTracker,
    InputError,
    SettingsError,
    Turn,
    load_model,
    read_dialogs,
    train,
)
from da_component.plugin import decode_dialog, encode_dialog, language_code
from tests.toy import toy_dialogs

POLISH = "Gdzie jest moja paczka?"


@pytest.fixture
def tracker(listing_folder):
    return DialogActTracker(listing_folder)


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("pt", ["pt", "PT", "pt-BR", "pt_br", "por", "Portuguese", " portuguese "]),
        ("zh", ["zh_Hans", "zh-Hant-TW", "cmn-Hans-CN", "chi", "Chinese (Simplified)", "yue"]),
        ("ceb", ["ceb"]),
        ("und", ["und", "xx", "auto", "", "NA"]),
        (None, ["python", "js", "formal", "Even", "n/a", 7, None, "de" * 100]),
    ],
)
def test_names_of_languages(code, names):
    assert {language_code(name) for name in names} == {code}


def test_a_told_language_wins_and_comes_back_as_told(tracker):
    turn = tracker.track(POLISH, "c", language="pt-BR")
    assert turn.language == "pt-BR"
    assert turn.act
    assert tracker.track("ok", "c").language == "pt"
    assert tracker.history("c")[0] == turn
    assert tracker.peek("Hello there", language="sw").act is None
    assert tracker.track("Wo ist mein Paket?", language="auto").language == "de"


def test_the_setting_tells_and_the_expectation_yields(listing_folder):
    told = DialogActTracker(listing_folder, language="de")
    assert told.track(POLISH).language == "de"
    assert told.track(POLISH, language="fr").language == "fr"
    expecting = DialogActTracker(listing_folder, expected_language="nl-BE")
    assert [expecting.track(text).language for text in ("ja", POLISH)] == ["nl", "pl"]


def test_what_names_no_language_is_an_error(tracker, listing_folder):
    with pytest.raises(InputError, match="'Elvish' names no language"):
        tracker.track("Hello", language="Elvish")
    with pytest.raises(SettingsError, match="language: 'Elvish'"):
        load_model(listing_folder, language="Elvish")
    with pytest.raises(SettingsError, match="languages: 'auto'"):
        train(toy_dialogs(), languages=["auto"])


def test_the_user_is_told_once_why_and_what_to_do(tracker, caplog):
    assert tracker.track(POLISH, act="statement").act == "statement"
    assert not caplog.messages
    turn = tracker.track(POLISH)
    tracker.track("Jag vill inte ha det här längre.")
    (message,) = caplog.messages
    assert all(part in message for part in ("Polish (pl)", "en, de, fr", "train a model"))
    assert str(tracker.explain(turn)[0]) in message


def test_a_model_without_a_list_takes_any_language(toy_model_folder, caplog):
    tracker = DialogActTracker(toy_model_folder, expected_language="de")
    assert tracker.track(POLISH).language is None
    told = tracker.track(POLISH, language="pl")
    assert (told.language, told.units) == ("pl", tracker.track(POLISH).units)
    assert told.act
    assert not caplog.messages


def test_a_batch_finds_what_the_tracker_finds(tracker):
    texts = ["Wo ist mein Paket?", "ja", *["", "?"] * 3, "ja", POLISH, "ok", "Tak", "Thank you"]
    turns = [Turn(text, "ab"[number % 2]) for number, text in enumerate(texts)]
    (dialog,) = tracker.model.tag([Dialog(turns=turns)])
    assert dialog.turns == [tracker.track(turn.text, "c", turn.speaker) for turn in turns]


@pytest.mark.parametrize("own", ["python", 3, {"code": "de"}, ["de", "en"]])
def test_a_users_own_language_key_stays_theirs(tracker, own):
    line = json.dumps({"turns": [{"text": "Wo ist mein Paket?", "language": own}]})
    (tagged,) = tracker.model.tag([decode_dialog(line)])
    assert tagged.turns[0].language == "de"
    assert json.loads(encode_dialog(tagged))["turns"][0]["language"] == own


@pytest.mark.parametrize("suffix", ["jsonl", "csv"])
def test_our_files_carry_the_language(cli, listing_folder, tmp_path, suffix):
    turns = [{"text": "Wo ist mein Paket?"}, {"text": "Obrigado", "language": "pt-BR"}]
    (tmp_path / "in.jsonl").write_text(json.dumps({"turns": [*turns, {"text": POLISH}]}))
    cli(f"tag in.jsonl -m {listing_folder} -o out.{suffix}")
    (dialog,) = read_dialogs(tmp_path / f"out.{suffix}")
    assert [turn.language for turn in dialog.turns] == ["de", "pt-BR", "pl"]
