"""Transcripts and chats as Teams, Meet, Zoom and transcribers save them."""

import pytest

from da_component import InputError, Turn, limits
from tests.formats.files import docx_of

TALK = [("Lee, Anna", "Can you hear me?"), ("Ben", "Yes.")]
PLAIN = "Lee, Anna: Can you hear me?\nBen: Yes.\n"
TEAMS = """Weekly sync-20240312_100102-Meeting Recording
March 12, 2024, 10:01AM
32m 5s

Ben started transcription

Lee, Anna   0:03
Can you hear me?

Ben   0:06
Yes.

Ben stopped transcription
"""
MEET = f"""Weekly sync - Transcript
Attendees
Anna Lee, Ben
Transcript
This editable transcript was computer generated and might contain errors.
{PLAIN}Meeting ended after 00:06:10
"""


@pytest.mark.parametrize("text", [TEAMS, MEET, f"Interview 7\n\n{PLAIN}"])
def test_titles_and_notices_are_not_speech(said, text):
    assert said("a.txt", text) == TALK


def test_fields_above_the_first_turn_are_kept_and_are_no_speakers(read):
    (dialog,) = read("a.txt", f"Date: 12 March 2024\nCall ID: 8812\nDuration: 5:02\n\n{PLAIN}")
    assert [(turn.speaker, turn.text) for turn in dialog.turns] == TALK
    assert dialog.extra == {"heading": "Date: 12 March 2024 | Call ID: 8812 | Duration: 5:02"}


@pytest.mark.parametrize(
    "text",
    [
        f"Thank you for calling.\n{PLAIN}",
        f"thank you for calling\n{PLAIN}",
        f"So the thing is: no\n{PLAIN}",
        "Hello\nNote: call back\n",
        f"Subject: Hello\n{PLAIN}Subject: Bye\n",
    ],
)
def test_speech_above_the_first_name_stays_speech(read, text):
    assert len(read("a.txt", text)[0].turns) == text.count("\n")


def test_older_teams_pads_no_number(read):
    text = "0:0:0.0 --> 0:0:2.90\nLee, Anna\nCan you hear me?\n0:0:2.500 --> 0:0:4.10\nBen\nYes.\n"
    turns = read("a.txt", text)[0].turns
    assert [(turn.speaker, turn.text) for turn in turns] == TALK
    assert [(turn.start, turn.end) for turn in turns] == [(0, 2.09), (2.5, 4.01)]


@pytest.mark.parametrize(
    "heading",
    [
        "10:01:02 From {} to Everyone:\n\t",
        "2025-03-12 10:01:02 From {} To Cleo(Direct Message):\n\t",
        "10:01:02\xa0From\xa0{}\xa0to\xa0Everyone:\n\t",
        "10:01:02\t From  {} : ",
        "10:01:02 From  {}  to  Everyone : ",
    ],
)
def test_a_zoom_chat(said, heading):
    talk = [*TALK, ("Ben", "10:30 works: see you")]
    assert said("a.txt", "\n".join(heading.format(name) + text for name, text in talk)) == talk


def test_what_zoom_quotes_above_a_reply_is_not_the_reply(read):
    text = '10:01:02 From Ben to Everyone:\n\tReplying to "Can you he..."\n\t\n\tYes.\n'
    extra = {"timestamp": "10:01:02", "replying_to": "Can you he..."}
    assert read("a.txt", text)[0].turns == [Turn("Yes.", "Ben", extra=extra)]


@pytest.mark.parametrize(("name", "top"), [("a.vtt", "WEBVTT\n\n"), ("a.txt", "")])
def test_older_teams_cues_without_names(read, name, top):
    text = "0:0:0.0 --> 0:0:1.500\nSo we\n\n0:0:1.500 --> 0:0:2.90\nleft early.\n"
    (turn,) = read(name, top + text)[0].turns
    assert (turn.text, turn.end) == ("So we left early.", 2.09)


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def test_a_document_with_tracked_changes(said):
    runs = "<w:r><w:t>Ben: </w:t></w:r><w:del><w:r><w:delText>No.</w:delText></w:r></w:del>"
    runs += "<w:moveFrom><w:r><w:t>Yes.</w:t></w:r></w:moveFrom>"
    runs += "<w:ins><w:r><w:t>Yes.</w:t></w:r></w:ins>"
    body = paragraph("Lee, Anna: Can you hear me?") + f"<w:p>{runs}</w:p>"
    assert said("a.docx", docx_of(body)) == TALK


def test_a_text_box_is_read_once(said):
    box = f"<w:txbxContent>{paragraph('Ben: Yes.')}</w:txbxContent>"
    namespace = "http://schemas.openxmlformats.org/markup-compatibility/2006"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    run = f'<w:r><mc:AlternateContent xmlns:mc="{namespace}">{copies}</mc:AlternateContent></w:r>'
    body = paragraph("Lee, Anna: Can you hear me?") + f"<w:p>{run}</w:p>"
    assert said("a.docx", docx_of(body)) == TALK


def table(*rows):
    cells = ["".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows]
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


@pytest.mark.parametrize("time", [(), ("0:05",)])
def test_a_documents_table_without_a_header(said, time):
    assert said("a.docx", docx_of(table(*((*time, *row) for row in TALK)))) == TALK


def test_a_documents_table_is_read_by_its_header(read):
    header = ("Time", "Speaker", "Text", "Notes")
    body = paragraph("Interview 7") + table(header, ("0:05", "Anna:", "Can you hear me?", "loud"))
    body += table(header, ("All laugh.",), ("0:07", "Ben", "Yes.", ""))
    (dialog,) = read("a.docx", docx_of(body))
    assert dialog.extra == {"heading": "Interview 7"}
    assert dialog.turns == [
        Turn("Can you hear me?", "Anna", start=5, extra={"Notes": "loud"}),
        Turn("All laugh."),
        Turn("Yes.", "Ben", start=7),
    ]


def test_a_small_table_does_not_displace_the_paragraphs(said):
    body = "".join(map(paragraph, PLAIN.splitlines())) + table(("Name", "Text"), ("Cy", "Bye."))
    assert said("a.docx", docx_of(body)) == [*TALK, ("Cy", "Bye.")]


def test_a_document_that_unpacks_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1000)
    with pytest.raises(InputError, match="over the limit"):
        read("a.docx", docx_of(paragraph("so " * 1000)))
