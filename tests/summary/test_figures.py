"""The figures, against a call that is worked out by hand."""

import random

import pytest
from msgspec.structs import replace

from da_component import Dialog, InputError, Link, Summary, Turn, Unit, Word, read_dialogs
from tests.summary.worked import CALL, said


def summary_of(*dialogs, **options):
    summary = Summary(**options)
    for dialog in dialogs:
        summary.add(dialog)
    return summary


def column(dialog, name, **options):
    return [row[name] for row in summary_of(dialog, **options)]


@pytest.mark.parametrize(
    ("name", "of_ann", "of_bob"),
    [
        ("role", "agent", "customer"),
        ("team", "north", "north"),
        ("talk_seconds", 2 + 6 + 3 + 2, 3 + 0.5 + 3 + 1),
        ("talk_share", 0.6341, 0.3659),
        ("words", 4 + 12 + 5 + 5, 5 + 1 + 5 + 2),
        ("words_per_minute", 120, 104),
        ("turns", 4, 4),
        ("units", 5, 4),
        ("questions", 2, 1),
        ("unanswered_questions", 0, 1),
        ("unanswered_requests", 1, 0),
        ("response_seconds", 0.5, 1.5),  # Ann: 0.5, -0.2 and 4.2. Bob: 1 and 2.
        ("interruptions", 0, 1),
        ("backchannels", 0, 1),
        ("promises", 1, 0),
        ("repairs", 0, 1),
        ("dialog_seconds", 27, 27),
        ("silence_seconds", 7.7, 7.7),
        ("longest_silence_seconds", 4.2, 4.2),
        ("act:wh_question", 1, 1),
        ("act:acknowledge", 0, 1),
    ],
)
def test_the_worked_call(name, of_ann, of_bob):
    assert column(CALL, name) == [of_ann, of_bob]


def test_open_questions_and_promises_come_with_their_place_and_neighbours():
    summary = summary_of(CALL)
    question, request = summary.open_questions
    assert list(question.values()) == [
        *("call", "Bob", "customer", 5, 1, 12, "wh_question", "question"),
        *("When will the refund come?", "Ann", "I will post it today."),
    ]
    assert (request["kind"], request["said_next"]) == ("request", None)
    [promise] = summary.promises
    assert (promise["turn"], promise["said_before"]) == (6, "When will the refund come?")


def test_a_history_that_has_lost_its_first_turns_has_the_same_items():
    turns = [
        Turn("Why?", "a", index=7, units=[Unit("Why?", act="ask", awaits=True)]),
        Turn("So.", "b", index=8, units=[Unit("So.", act="tell", replies_to=Link(7, 0))]),
        Turn("How?", "a", index=9, units=[Unit("How?", act="ask", awaits=True)]),
    ]
    [item] = summary_of(Dialog(turns=turns)).open_questions
    assert (item["turn"], item["question"]) == (3, "How?")


TIMED = ["talk_seconds", "talk_share", "words_per_minute", "response_seconds", "interruptions"]


@pytest.mark.parametrize("lost", [{"start": None, "end": None}, {"end": None}])
def test_without_intervals_no_figure_of_time_is_guessed(lost):
    [row, _] = summary_of(replace(CALL, turns=[replace(turn, **lost) for turn in CALL.turns]))
    assert [row[name] for name in [*TIMED, "silence_seconds"]] == [None] * 6
    assert row["words"] == 26


def test_one_untimed_speaker_gives_the_other_no_share():
    turns = [replace(t, start=None, end=None) if t.speaker == "Bob" else t for t in CALL.turns]
    assert column(Dialog(turns=turns), "talk_share") == [None, None]


def test_what_is_not_looked_for_is_empty_and_what_is_not_found_is_zero():
    dialog = Dialog(turns=[said("a", 0, 1, "Hello.", "hi"), said("b", 2, 3, "Hello.", "hi")])
    names = ["questions", "unanswered_questions", "promises", "repairs", "backchannels"]
    [row, _] = summary_of(dialog)
    assert [row[name] for name in names] == [None] * 5
    labels, marks = ["hi", "question", "acknowledge"], ["awaits", "promise", "repair"]
    [row, _] = summary_of(dialog, labels=labels, marks=marks)
    assert [row[name] for name in names] == [0] * 5
    # A transcript of one stream cannot show an overlap, but one of two channels can.
    assert row["interruptions"] is None
    apart = Dialog(turns=[replace(turn, channel=n) for n, turn in enumerate(dialog.turns)])
    assert column(apart, "interruptions", labels=labels) == [0, 0]


def test_captions_that_touch_tell_nothing_of_silence():
    turns = [said("ab"[n % 2], n, n + 1, "So it goes.", "statement") for n in range(6)]
    [row, _] = summary_of(Dialog(turns=turns))
    assert (row["talk_seconds"], row["silence_seconds"], row["response_seconds"]) == (3, None, None)


def test_voices_that_were_not_told_apart_get_no_share():
    [row] = summary_of(Dialog(turns=[said(None, 0, 4, "Hello. Hi.", "greeting")]))
    assert (row["speaker"], row["talk_seconds"], row["talk_share"]) == (None, 4, None)


def test_timed_words_are_talk_over_a_breath_but_not_over_a_pause():
    words = [Word("one", 0, 1), Word("two", 1.25, 2), Word("three", 5, 6)]
    assert column(Dialog(turns=[Turn("one two three", words=words)]), "talk_seconds") == [3]


def test_a_backchannel_at_the_head_of_a_later_turn_is_no_interruption():
    words = [Word("Mm-hm.", 2, 2.5), Word("Fine", 7, None), Word("then.", None, 8)]
    units = [Unit("Mm-hm.", act="acknowledge"), Unit("Fine then.", act="accept")]
    turns = [said("a", 0, 6, "It is late.", "statement"), Turn("Mm-hm. Fine then.", "b")]
    turns[1] = replace(turns[1], words=words, units=units)
    _, row = summary_of(Dialog(turns=turns))
    assert (row["backchannels"], row["interruptions"], row["response_seconds"]) == (1, 0, 1)


@pytest.mark.parametrize("seed", range(5))
def test_talk_time_is_the_sum_of_the_captions_however_they_are_joined(seed, tmp_path):
    pick, now, cues, talk = random.Random(seed), 0, ["WEBVTT"], {"Ann": 0, "Bob": 0}
    for _ in range(60):
        speaker, length = pick.choice(list(talk)), pick.randint(1, 9)
        now += pick.choice([0, 1, 1, 20])
        talk[speaker] += length
        times = [f"00:{time // 60:02}:{time % 60:02}.000" for time in (now, now + length)]
        text = "so it went " * pick.randint(1, 5) + pick.choice(["on", "on."])
        cues.append(f"{' --> '.join(times)}\n<v {speaker}>{text}")
        now += length
    (tmp_path / "a.vtt").write_text("\n\n".join(cues))
    rows = summary_of(*read_dialogs(tmp_path / "a.vtt"))
    assert {row["speaker"]: row["talk_seconds"] for row in rows} == talk


def test_groups_add_up_the_dialogs_that_support_each_figure():
    chat = [Turn("Two words", "Cy", role="agent"), Turn("Hi", "Di", role="customer")]
    other = Dialog(turns=chat, extra={"team": "south"})
    agents, _ = summary_of(CALL, CALL, other, by="role")
    assert (agents["role"], agents["dialogs"], agents["words"]) == ("agent", 3, 54)
    assert [agents[name] for name in TIMED] == [26, 0.6341, 120, 0.5, 0]
    north, south = summary_of(CALL, other, by="Team")
    assert (north["silence_seconds"], north["talk_share"], south["words"]) == (7.7, 1, 3)


def test_a_column_may_change_within_a_dialog():
    turns = [replace(t, extra={"phase": "early" if t.start < 6 else "late"}) for t in CALL.turns]
    summary = summary_of(Dialog(turns=turns), by=["phase", "speaker"])
    assert [row["talk_seconds"] for row in summary] == [2, 3, 11, 4.5]
    assert "phase" not in summary.speakers[0]


def test_a_misspelt_column_is_named():
    with pytest.raises(InputError, match=r"no dialog has a 'teem'.*team.*metadata"):
        list(summary_of(CALL, by="teem"))


@pytest.mark.parametrize(
    "sent",
    [
        lambda second: 1_700_000_000.5 + second,
        lambda second: str(1_700_000_000_000 + 1000 * second),
        lambda second: f"2025-03-04T10:00:{second:02}.25Z",
        lambda second: f"2025-03-04 {10 + second % 2}:00:{second:02}+0{second % 2}:00",
    ],
)
def test_in_a_chat_the_time_to_respond_counts_from_the_others_last_message(sent):
    turns = [
        Turn("Hi.", speaker, extra={"date": "2025-03-04 09:00", "Sent at": sent(second)})
        for speaker, second in zip("aaba", [0, 3, 10, 50])
    ]
    assert column(Dialog(turns=turns), "response_seconds") == [40, 7]
    assert column(Dialog(turns=turns), "talk_seconds") == [None, None]
    assert column(Dialog(turns=[*turns, Turn("Hi.", "b")]), "response_seconds") == [None, None]


def test_a_dialog_that_got_no_acts_has_no_figure_that_rests_on_them():
    turns = [replace(turn, units=[Unit(turn.text)]) for turn in CALL.turns]
    known = {"labels": ["acknowledge", "wh_question"], "marks": ["awaits", "promise"]}
    [row, _] = summary_of(Dialog(turns=turns), **known)
    names = ["questions", "promises", "interruptions", "backchannels", "act:wh_question"]
    assert ([row[name] for name in names], row["talk_seconds"]) == ([None] * 5, 13)


def test_a_link_still_settles_its_question_behind_words_that_have_no_label():
    asked = Turn("Well, why?", "a", units=[Unit("why?", act="ask", awaits=True)])
    reply = Turn("So.", "b", units=[Unit("So.", act="tell", replies_to=Link(0, 0))])
    assert column(Dialog(turns=[asked, reply]), "unanswered_questions") == [0, 0]
