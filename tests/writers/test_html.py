"""The pages, as Chromium shows them."""

import wave
from collections import Counter

import numpy as np
import pytest

from da_component import Dialog, Turn, Unit, Word
from tests.command_line import write_jsonl
from tests.toy import toy_dialogs

MARKUP = "</script><!--<img src=x onerror=\"document.title='run'\"><b>&amp;"
TALK = Dialog(
    id="talk",
    turns=[
        Turn(
            "Hi. Open?",
            "Ann",
            units=[
                Unit("Hi.", act="greeting", confidence=0.9),
                Unit("Open?", act="ask", confidence=0.4),
            ],
        ),
        Turn("Yes.", "Bob", units=[Unit("Yes.", act="accept", confidence=0.8)]),
        Turn("Today?", "Ann", units=[Unit("Today?", act="ask", confidence=0.7)]),
        Turn("Sure.", "Bob", units=[Unit("Sure.", act="accept", confidence=0.3)]),
    ],
)


def test_a_dialog_shows_its_acts_by_name_in_every_chart(page, written):
    page.open(written("html", [TALK]))
    assert page.texts("#conversation .act") == ["greeting", "ask", "accept", "ask", "accept"]
    assert page.texts(".lanes b") == ["Ann", "Bob"]
    assert Counter(page.texts(".lit text")) == {"greeting": 1, "ask": 2, "accept": 2}
    assert page.texts(".mix tr")[1:] == ["ask67%", "accept100%", "greeting33%"]
    assert "ask, then accept in the next turn: 2 times, 50% of all" in page.texts(".arrow title")
    assert "greeting, then ask in the same turn: 1 time, 25% of all" in page.texts(".arrow title")


def test_it_filters_by_act_speaker_confidence_and_words(page, written):
    page.open(written("html", [TALK]))
    page.click("#acts button", "ask")
    assert page.lit() == ["Open?", "Today?"]
    page.set("#lowest", 50)
    assert page.lit() == ["Today?"]
    page.click("#clear")
    page.set("#speaker", "Bob")
    assert page.lit() == ["Yes.", "Sure."]
    page.set("#highest", 50)
    assert page.lit() == ["Sure."]
    page.click("#clear")
    page.set("#search", "TOD")
    assert page.lit() == ["Today?"]


def test_the_timeline_leads_to_the_unit(page, written):
    page.open(written("html", [TALK]))
    page.click(".lit text", "greeting")
    assert page.texts(".chosen bdi") == ["Hi."]


def test_a_thousand_dialogs_open_on_an_overview_that_leads_to_each(page, written):
    page.open(written("html", [*toy_dialogs(999), TALK]))
    assert page.texts("#summary")[0].startswith("1,000 dialogs")
    assert page.run("return document.querySelectorAll('main *').length") < 2000
    assert len(page.texts("#tags li")) > 2
    page.click("#acts button", "ask")
    assert page.texts("#dialogs a") == ["talk"]
    assert page.lit() == ["Open?", "Today?"]
    page.click("#found a")
    assert (page.texts("h1"), page.texts(".chosen bdi")) == (["talk"], ["Open?"])
    page.click("#clear")
    page.click("nav a", "← Previous")
    assert page.texts("h1") == ["toy-998"]


def test_markup_shows_as_text(page, written):
    unit = Unit(MARKUP, act=MARKUP, dimensions={MARKUP: MARKUP}, extra={"explanation": MARKUP})
    turns = [Turn(MARKUP, speaker, units=[unit]) for speaker in (MARKUP, "__proto__")]
    page.open(written("html", [Dialog(id=MARKUP, turns=turns), Dialog(turns=[])]))
    page.click("#dialogs a", MARKUP)
    assert page.lit() == [MARKUP, MARKUP]
    assert page.texts(".speaker b") == [MARKUP, "__proto__"]
    assert page.texts("img") == []
    page.click("nav a", "Next")
    assert page.texts("#conversation p") == ["Nobody says anything."]


def test_a_recording_gives_the_pitch_and_the_pause_at_a_boundary(page, cli):
    pytest.importorskip("parselmouth")
    seconds = np.arange(2 * 8000) / 8000
    sound = np.sin(2 * np.pi * np.where(seconds < 1, 120, 240) * seconds) * (
        abs(seconds - 1) > 0.25
    )
    with wave.open("voice.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((sound * 9000).astype("<i2").tobytes())
    words = [Word("Thanks.", 0, 0.75), Word("Bye.", 1.25, 2)]
    write_jsonl("a.jsonl", [Dialog(turns=[Turn("Thanks. Bye.", words=words)])])
    cli("tag -m toy a.jsonl --audio voice.wav -o a.html")
    page.open("a.html")
    low, high = map(int, page.texts(".pitch title")[0].split()[2:5:2])
    assert (low, high) == (pytest.approx(120, abs=5), pytest.approx(240, abs=10))
    assert page.texts(".pause")[0].endswith("pause 0.50 s")


def test_a_missing_recording_costs_only_the_pitch(page, written):
    [dialog] = toy_dialogs(1, timed=True)
    page.open(written("html", [Dialog(turns=dialog.turns, audio="gone.wav")]))
    assert "gone.wav" in page.texts("#conversation p")[0]
    assert len(page.lit()) == sum(len(turn.units) for turn in dialog.turns)


def test_the_same_trouble_with_the_pitch_is_logged_once(written, caplog):
    dialogs = [Dialog(turns=each.turns, audio="gone.wav") for each in toy_dialogs(3, timed=True)]
    written("html", dialogs)
    assert caplog.text.count("The pitch is not shown") == 1


def test_an_evaluations_matrix_leads_to_the_errors_in_context(page, cli):
    odd = [
        Turn(MARKUP, MARKUP),
        Turn("Thanks. Bye.", units=[Unit("Thanks.", act="thanks"), Unit("Bye.", act=MARKUP)]),
    ]
    other = [Turn("Hello.", units=[Unit("Hello.", act="accept")])]
    write_jsonl("test.jsonl", [*toy_dialogs(4, seed=5), Dialog(turns=odd), Dialog(turns=other)])
    cli("evaluate -m toy test.jsonl -o e.html")
    page.open("e.html")
    assert len(page.texts("#curve circle")) == 3 * 9
    units = sum(len(turn.units) for dialog in toy_dialogs(4, seed=5) for turn in dialog.turns) + 3
    assert sum(int(cell) for cell in page.texts(".matrix td") if cell) == units
    assert {"Bye.", "Hello."} <= set(page.texts(".mistake:not([hidden]) mark"))
    page.click(".matrix button[data-got=goodbye]")
    assert page.texts(".mistake:not([hidden]) bdi") == [MARKUP, "Thanks. Bye."]
    assert page.texts("img") == []


def test_every_count_in_the_matrix_leads_to_errors_however_many_there_are(page, cli, monkeypatch):
    monkeypatch.setattr("da_component.evaluation.evaluate._MOST_MISTAKES", 3)
    turns = [Turn("Thanks.", units=[Unit("Thanks.", act=act)]) for act in ["a"] * 9 + ["b"]]
    write_jsonl("test.jsonl", [Dialog(turns=turns)])
    cli("evaluate -m toy test.jsonl --thresholds 0.5 -o e.html")
    page.open("e.html")
    for act, found in ("a", "5 of 9 kept"), ("b", "1 found"):
        page.click(f".matrix button[data-wanted={act}]")
        assert page.texts("#found") == [found]


def test_a_dialog_draws_itself_in_a_notebook(page, tagged, tmp_path):
    [dialog] = tagged([Dialog(turns=[Turn("Thanks. Bye.", "Ann"), Turn(MARKUP, MARKUP)])])
    (tmp_path / "cell.html").write_text(dialog._repr_html_(), "utf-8")
    page.open(tmp_path / "cell.html")
    assert page.texts("span")[:2] == ["Thanks. thanks", "Bye. goodbye"]
    assert page.texts("th") == ["Ann", MARKUP]
    assert page.texts("img, script, style") == []
