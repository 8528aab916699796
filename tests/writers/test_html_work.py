"""The page as a place to work: finding, listening, correcting and printing, in Chromium."""

import base64
import json
import re
import wave
from pathlib import Path

from msgspec.structs import replace

from da_component import Dialog, Link, Turn, Unit, Word, read_dialogs, summarise
from tests.command_line import wait_until, write_jsonl
from tests.summary.worked import CALL, said
from tests.toy import toy_dialogs

RIGHT, ENTER, ESCAPE = "\ue014", "\ue007", "\ue00c"
QUIET = Dialog(id="quiet", turns=[said("Ann", 0, 1, "Hello.", "greeting")])
CALLS = [CALL, QUIET, replace(CALL, id="again")]


def saved(page, folder, button):
    behaviour = {"behavior": "allow", "downloadPath": str(folder)}
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior", behaviour)
    page.click("#saving button", button)
    return wait_until(lambda: [f for f in folder.glob("*-*.jsonl") if f.stat().st_size], 20)[0]


def test_filters_last_through_opening_next_and_back(page, written):
    page.open(written("html", CALLS))
    page.click("#acts button", "wh_question")
    page.set("#role", "customer")
    found = ["When will the refund come?"]
    assert page.lit() == found * 2
    page.click("#found a", "call")
    assert page.lit() == page.texts(".chosen bdi") == found
    assert page.texts(".faint bdi")[:1] == ["That model is out, isn't it yet?"]
    page.click("nav a", "Next")
    assert (page.texts("h1"), page.lit()) == (["again"], found)
    page.click("#clear")
    page.driver.back()
    page.driver.back()
    assert (page.lit(), page.focused()) == (found * 2, "call")
    page.driver.refresh()
    assert page.lit() == found * 2


def test_each_count_heeds_the_other_filters_and_the_acts_are_explained(page, written):
    page.open(written("html", [CALL]))
    assert {"wh_question2", "offer1"} <= set(page.texts("#acts button"))
    page.set("#speaker", "Bob")
    assert {"wh_question1", "offer0"} <= set(page.texts("#acts button"))
    assert page.texts("#marks button") == ["Unanswered1", "Promises0", "Repairs1"]
    assert any(text.startswith("wh_questionAsks an open") for text in page.texts("dl div"))


def test_the_summary_leads_to_what_it_counts(page, written):
    page.open(written("html", CALLS))
    assert page.texts("#figures tbody tr:last-child > *")[:4] == ["customer", "2", "0:15", "37%"]
    page.click("#dialogs a", "call")
    assert page.texts("#figures tbody tr:first-child > *")[:4] == ["Ann", "0:13", "63%", "26"]
    page.click("#figures [data-key*=promises]")
    assert page.lit() == ["I will post it today."]
    page.click("#clear")
    page.click("#marks button", "Unanswered")
    assert page.lit() == ["When will the refund come?", "Please keep the old lamp."]


def test_a_speaker_without_a_role_stands_for_one_and_a_warning_is_shown(page, written):
    turn = said("Cy", 0, 1, "I will.", "offer", promise=True)
    page.open(written("html", [CALL, Dialog(turns=[turn], extra={"note": "<b>one voice"})]))
    assert page.texts("#dialogs .warning") == ["<b>one voice"]
    page.click("#figures [data-key='figure promises Cy']")
    assert page.lit() == ["I will."]
    page.click("#found a")
    assert page.texts(".warning") == ["Note: <b>one voice"]


def test_a_filtered_call_shows_replies_marks_its_gaps_and_steps_through_matches(page, written):
    page.open(written("html", [CALL]))
    page.set("#search", "WHAT")
    assert page.texts(".match mark") == ["What", "what"]
    assert page.texts(".faint .replies") == ["↳ replies to What is the matter?"]
    assert page.run("return document.querySelector('.links').getTotalLength()") > 10
    assert page.texts(".gap") == ["4 turns hidden", "1 turn hidden"]
    page.click("#stepper button", "↓")
    page.press(ENTER)
    assert page.texts(".chosen bdi") == ["Sorry, what?"]
    assert page.texts("#stepper span") == ["2 of 2"]
    page.click(".gap button", "4")
    assert "Mm-hm." in page.texts(".faint bdi")
    page.click(".answered button")
    assert page.texts(".chosen bdi") == ["My new lamp came broken."]


def test_the_keyboard_keeps_its_place_and_works_the_timeline(page, written):
    page.open(written("html", CALLS))
    page.click("#dialogs th button", "Turns")
    assert page.focused() == "Turns ▼"
    page.click("#acts button", "wh_question")
    assert page.focused() == "wh_question4"
    page.click("#dialogs a", "call")
    page.run("document.querySelector('[aria-label=\"Zoom in\"]').focus()")
    page.press("\t")
    page.press(RIGHT, RIGHT)
    assert page.texts("p.cursor") == ["Bob, wh_question: When will the refund come?"]
    page.press(ENTER)
    assert "When will the refund come?" in page.focused()


def test_it_plays_the_recording_from_a_unit_also_after_both_have_moved(page, cli):
    Path("job/sound").mkdir(parents=True)
    with wave.open("job/sound/call #1?.wav", "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * 28)
    write_jsonl("job/call.jsonl", [replace(CALL, audio="sound/call #1?.wav")])
    cli("convert job/call.jsonl -o job/call.html")
    Path("job").rename("moved")
    assert str(Path.cwd()) not in Path("moved/call.html").read_text("utf-8")
    page.open("moved/call.html")
    page.run("audio.onplaying = () => { window.began ??= audio.currentTime }")
    page.click(".play", "0:19")
    page.until("window.began !== undefined")
    assert 19.8 <= page.run("return began + 0.01") < 22


def test_a_recording_that_the_page_lacks_can_be_chosen(page, written, tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(b"\x80" * 8000 * 28)
    page.open(written("html", [CALL]))
    page.driver.find_element("id", "recording").send_keys(str(tmp_path / "a.wav"))
    page.click(".play", "0:06")
    page.until("document.querySelector('audio').played.length")
    assert page.texts(".playing bdi")


def test_corrected_acts_and_cuts_are_saved_and_train_a_model(page, cli, tmp_path):
    words = [Word("😀", 0, 1), Word("Thanks.", 1, 2), Word("Bye.", 3, 4)]
    units = [Unit("😀 Thanks. Bye.", act="thanks")]
    turn = Turn("😀 Thanks.  Bye.", "Ann", role="agent", words=words, units=units)
    chinese = Turn("好。再见", units=[Unit("好。", act="accept"), Unit("再见", act="goodbye")])
    write_jsonl("a.jsonl", [Dialog(id="mine", turns=[turn, chinese]), *toy_dialogs(12)])
    cli("convert a.jsonl -o a.html")
    page.open("a.html")
    page.click("#dialogs a", "mine")
    page.click("#conversation .act", "thanks")
    page.set("#new-act", "accept")
    page.click("#saving button", "Undo")
    page.click("#conversation .act", "thanks")
    page.click(".cuts button", "Bye.")
    page.click("#conversation .line:not(.first) .act", "thanks")
    page.click("#own-act")
    page.press("farewell", ENTER)
    page.click("#conversation .act", "accept")
    page.click(".editor button", "Join with next")
    page.click(".cuts button", "见")
    page.press(ESCAPE)
    [dialog] = read_dialogs(saved(page, tmp_path, "Save 1 corrected"))
    assert [[(unit.text, unit.act) for unit in turn.units] for turn in dialog.turns] == [
        [("😀 Thanks.", "thanks"), ("Bye.", "farewell")],
        [("好。再", "accept"), ("见", "accept")],
    ]
    assert replace(dialog.turns[0], units=units) == turn
    cli("train a-corrected.jsonl -o mine")
    assert "farewell" in json.loads(cli("info -m mine --json").stdout)["labels"]


def test_a_saved_file_tells_a_persons_choices_from_the_models_guesses(page, cli, tmp_path):
    write_jsonl("a.jsonl", [Dialog(turns=[Turn("Thanks a lot.", name) for name in "abcd"])])
    cli("tag a.jsonl -m toy --threshold 1 -o a.html")
    page.open("a.html")
    page.click("#unit-1 .act")
    page.set("#new-act", "accept")
    page.click("#unit-2 .act")
    page.click(".editor button", "The act is right")
    page.click("#unit-3 .act")
    page.click(".cuts button", "lot")
    path = saved(page, tmp_path, "Save")
    units = [unit for turn in next(read_dialogs(path)).turns for unit in turn.units]
    assert [(unit.corrected, unit.confidence is None) for unit in units] == [
        *[(("act",), True)] * 2,
        *[(("cut",), False)] * 2,
        ((), False),
    ]
    cli(f"summarise {path.name} -m toy -o again.html")
    page.open("again.html")
    assert "Corrected4" in page.texts("#marks button")


def test_a_saved_dialog_keeps_its_times_and_links(page, cli, written, tmp_path):
    page.open(written("html", [CALL]))
    page.click("#conversation .act", "wh_question")
    page.click(".cuts button", "the")
    page.click("#conversation .act", "request")
    page.click(".editor [data-key=Unanswered]")
    path = saved(page, tmp_path, "Save")
    assert next(read_dialogs(path)).turns[1].units[0].replies_to == Link(0, 1)
    (before, bob), (after, same) = summarise(CALL, "toy"), summarise(path, "toy")
    assert {name for name in after if after[name] != before[name]} == {
        *("units", "questions", "act:wh_question", "unanswered_requests")
    }
    assert same == {name: value for name, value in bob.items() if name != "team"}


def test_any_run_of_corrections_saves_a_whole_dialog_and_can_be_undone(page, cli, written):
    page.open(written("html", [CALL]))
    before = page.run("return savedDialog(current)")
    steps = """let seed = 1;
        const pick = (some) => some[(seed = (seed * 48271) % 2147483647) % some.length];
        for (let step = 0; step < 40; step++) {
          pick(document.querySelectorAll("#conversation button.act")).click();
          const controls = ".editor [type=checkbox], .cuts button:last-child, [data-key^=join]";
          pick(document.querySelectorAll(controls)).click();
          document.querySelector("[data-key=done]").click();
        }"""
    page.run(steps)
    shown = page.texts("#conversation bdi")
    [dialog] = read_dialogs(saved(page, Path.cwd(), "Save"))
    assert [unit.text for turn in dialog.turns for unit in turn.units] == shown
    assert " ".join(shown) == " ".join(turn.text for turn in CALL.turns)
    summary = summarise(dialog, "toy")
    assert [row["talk_seconds"] for row in summary] == [13, 7.5]
    assert [item["question"] for item in summary.open_questions] == page.texts(
        "bdi:has(~ .unanswered)"
    )
    assert [item["promise"] for item in summary.promises] == page.texts("bdi:has(~ .promised)")
    assert page.run("while (undoable.length) undo(); return savedDialog(current)") == before


def test_printing_leaves_nothing_out(page, written):
    turns = [said("AB"[n % 2], n, n + 1, f"Line {n}.", "statement") for n in range(400)]
    page.open(written("html", [Dialog(id="long", turns=turns), *[QUIET] * 120]))
    count = "window.printed = [...arguments[0]].map(each => document.querySelectorAll(each).length)"
    listen = f"addEventListener('beforeprint', () => {{ {count} }})"
    page.run(listen, ["#dialogs a", ".line", ".lanes svg[viewBox]"])

    def printed():
        pdf = base64.b64decode(page.driver.print_page())
        return page.run("return printed"), len(re.findall(rb"/Type /Page\b", pdf))

    page.click("#acts button", "greeting")
    counts, pages = printed()
    assert counts == [120, 120, 0] and pages > 5
    page.click("#clear")
    page.click("#dialogs a", "long")
    counts, pages = printed()
    assert counts == [0, 400, 8] and pages > 8
    assert len(page.lit()) < 400
