import pytest

from da_component import InputError
from da_component.plugin import TurnView


def vtt(*texts):
    cues = (
        f"\n00:{n:02}.000 --> 00:{n + 1:02}.000 align:start\n{t}\n" for n, t in enumerate(texts)
    )
    return "WEBVTT - a title\nKind: captions\n" + "".join(cues)


def test_voice_tags_styles_and_escapes(said):
    text = vtt("<v.loud Lee, Anna>Note: <i>R&amp;D</i>\nis &lt;b&gt;.</v> <v Ben>Why?", "Tell me.")
    assert said("a.vtt", text) == [("Lee, Anna", "Note: R&D is <b>."), ("Ben", "Why? Tell me.")]


def test_comments_and_names_of_cues_are_not_speech(said):
    text = "WEBVTT\n\nSTYLE\n::cue { color: red }\n\nintro\n0:0:1.0 --> 0:0:2.5\nOne\n\n"
    text += "NOTE checked\ntwice\n\nnext-one\n00:03.000 --> 00:04.000\ntwo\n\nNOTE the end\n"
    assert said("a.vtt", text) == [(None, "One two")]


def test_a_stray_or_missing_blank_line_loses_no_word(said):
    text = (
        "1\n00:00:01,000 --> 00:00:02,000\nOne\n\ntwo\n\n2\n00:00:02,000 --> 00:00:03,000\n1999\n"
    )
    text += "3\n00:00:03,000 --> 00:00:04,000\nthree\n\nfour"
    assert said("a.srt", text) == [(None, "One two 1999 three four")]


def test_a_colon_in_a_sentence_names_nobody(said):
    texts = ["It is simple.", "the rule is: wait", "until 10:30."]
    assert said("a.vtt", vtt(*texts)) == [(None, " ".join(texts))]


def test_a_name_holds_until_the_next_and_may_come_on_any_line(said):
    text = vtt("[SPEAKER_00]: So we", "went home.", "Well.\nBen: Did you?")
    assert said("a.vtt", text) == [("SPEAKER_00", "So we went home. Well."), ("Ben", "Did you?")]


def test_zoom_names_are_whatever_people_chose(said):
    names = ["Anna Lee (she/her)", "ben's old iPad"] + ["Anna Lee (she/her)", "Cy"] * 5
    found = said("a.vtt", vtt(*(f"{name}: Hello." for name in names), "Who was that?"))
    assert [speaker for speaker, _ in found] == [*names, None]


def test_dashes_part_voices_that_have_no_names(said):
    assert said("a.vtt", vtt("- Coming?\n- Yes.")) == [(None, "Coming?"), (None, "Yes.")]
    assert said("a.vtt", vtt("-Cold?\n-It is", "-5 now.")) == [
        (None, "Cold?"),
        (None, "It is -5 now."),
    ]


def test_rolling_captions_are_not_doubled(said):
    texts = [" \nso<00:00:00.500><c> we</c>", "so we\n ", "so we\nleft<00:00:02.500><c> early</c>"]
    assert said("a.vtt", vtt(*texts)) == [(None, "so we left early")]


def test_a_broken_timing_is_named(read):
    with pytest.raises(InputError, match="line 7"):
        read("a.vtt", vtt("One", "two").replace("00:01.000 -->", "00:0x.000 -->"))


def test_an_arrow_in_the_text_is_text(said):
    assert said("a.vtt", vtt("go a --> b")) == [(None, "go a --> b")]


def test_a_caption_that_lingers_is_not_taken_for_milliseconds(read):
    (turn,) = read("a.srt", "1\n00:00:01,000 --> 00:01:01,000\nBye.\n")[0].turns
    assert TurnView.of(turn).words == ["Bye."]


@pytest.mark.parametrize(("on", "off"), [("<u>", "</u>"), ('<font color="#00ff00">', "</font>")])
def test_a_caption_shown_again_for_each_highlighted_word_is_read_once(read, on, off):
    thanks = [f"{on}Thank{off} you.", "Thank you.", f"Thank {on}you.{off}"]
    (turn,) = read("a.vtt", vtt(*thanks, *thanks, f"{on}No.{off}", f"{on}No.{off}"))[0].turns
    assert turn.text == "Thank you. Thank you. No. No."
    assert (turn.words[0].start, turn.words[1].end) == (0, 3)


@pytest.mark.parametrize("texts", [["OK: let us go.", "Fine."], ["Go on.", "Plan B: wait.", "No."]])
def test_one_label_in_a_tiny_file_names_nobody(said, texts):
    assert said("a.vtt", vtt(*texts)) == [(None, " ".join(texts))]


def test_a_greeting_returned_in_another_colour_is_no_highlight(said):
    texts = ["Hello.", '<font color="yellow">Hello.</font>', "Hello."]
    assert said("a.vtt", vtt(*texts)) == [(None, "Hello. Hello. Hello.")]
