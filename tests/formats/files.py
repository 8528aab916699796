"""Write timed turns as each vendor or tool would, after its documentation."""

import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape

from da_component import Dialog
from da_component.plugin import encode_dialog

CAPTION_WORDS = 8


def _speakers(turns):
    return list(dict.fromkeys(turn.speaker for turn in turns))


def _words(turns):
    """Each word with the number of its speaker."""
    names = _speakers(turns)
    return [(word, names.index(turn.speaker)) for turn in turns for word in turn.words]


def _captions(turns, size=CAPTION_WORDS):
    for turn in turns:
        for first in range(0, len(turn.words), size):
            words = turn.words[first : first + size]
            yield (
                turn.speaker,
                words[0].start,
                words[-1].end,
                " ".join(w.text for w in words),
                words,
            )


def _clock(time, mark="."):
    hours, rest = divmod(round(time * 1000), 3_600_000)
    return f"{hours:02}:{rest // 60_000:02}:{rest // 1000 % 60:02}{mark}{rest % 1000:03}"


def _json(value):
    return json.dumps(value, indent=2, ensure_ascii=False).encode()


def jsonl(turns):
    return encode_dialog(Dialog(turns=turns)) + b"\n"


def whisper(turns):
    segments = [
        {
            "start": start,
            "end": end,
            "text": f" {text}",
            "speaker": speaker,
            "words": [
                {"word": w.text, "start": w.start, "end": w.end, "score": 0.9, "speaker": speaker}
                for w in words
            ],
        }
        for speaker, start, end, text, words in _captions(turns, 20)
    ]
    return _json({"segments": segments, "word_segments": [w for s in segments for w in s["words"]]})


def deepgram(turns):
    words = [
        {
            "word": word.text.lower().strip(".,?"),
            "start": word.start,
            "end": word.end,
            "confidence": 0.9,
            "speaker": speaker,
            "punctuated_word": word.text,
        }
        for word, speaker in _words(turns)
    ]
    best = {"transcript": " ".join(turn.text for turn in turns), "words": words}
    return _json({"metadata": {"channels": 1}, "results": {"channels": [{"alternatives": [best]}]}})


def assemblyai(turns):
    def entry(said, speaker):
        start, end = round(said.start * 1000), round(said.end * 1000)
        return {"text": said.text, "start": start, "end": end, "speaker": speaker}

    utterances = [
        {
            **entry(turn.words[0], turn.speaker),
            "words": [entry(w, turn.speaker) for w in turn.words],
        }
        for turn in turns
    ]
    words = [word for utterance in utterances for word in utterance["words"]]
    text = " ".join(turn.text for turn in turns)
    return _json({"status": "completed", "text": text, "words": words, "utterances": utterances})


def amazon(turns):
    items = []
    for word, speaker in _words(turns):
        bare = word.text.rstrip(".,?") or word.text
        times = {"start_time": str(word.start), "end_time": str(word.end)}
        label = {"speaker_label": f"spk_{speaker}"}
        items.append(
            {"type": "pronunciation", "alternatives": [{"content": bare}], **times, **label}
        )
        if mark := word.text[len(bare) :]:
            items.append({"type": "punctuation", "alternatives": [{"content": mark}], **label})
    transcripts = [{"transcript": " ".join(turn.text for turn in turns)}]
    return _json({"jobName": "job", "results": {"transcripts": transcripts, "items": items}})


def google(turns):
    def entry(word, **more):
        return {"startTime": f"{word.start}s", "endTime": f"{word.end}s", "word": word.text, **more}

    results = [{"transcript": turn.text, "words": list(map(entry, turn.words))} for turn in turns]
    results.append({"words": [entry(word, speakerTag=n + 1) for word, n in _words(turns)]})
    return _json({"results": [{"alternatives": [best]} for best in results]})


def ctm(turns):
    words = sorted(_words(turns), key=lambda pair: pair[1])
    lines = (
        f"call {'ABCDEFGH'[n]} {w.start:.3f} {w.end - w.start:.3f} {w.text} 0.9\n" for w, n in words
    )
    return "".join(lines).encode()


def srt(turns):
    return "".join(
        f"{number}\n{_clock(start, ',')} --> {_clock(end, ',')}\n{speaker}: {text}\n\n"
        for number, (speaker, start, end, text, _) in enumerate(_captions(turns), 1)
    ).encode()


def vtt(turns):
    cues = (
        f"\n3f2a/{number}-0\n{_clock(start)} --> {_clock(end)}\n<v {speaker}>{escape(text)}</v>\n"
        for number, (speaker, start, end, text, _) in enumerate(_captions(turns))
    )
    return ("WEBVTT\n" + "".join(cues)).encode()


def speaker_tiers(turns):
    tiers = {speaker: [] for speaker in _speakers(turns)}
    for turn in turns:
        tiers[turn.speaker].append((turn.words[0].start, turn.words[-1].end, turn.text))
    return tiers


def textgrid_of(tiers, length=None, short=False):
    length = length or max(end for spans in tiers.values() for _, end, _ in spans)
    rows = [("xmin =", 0), ("xmax =", length), ("tiers?", "<exists>"), ("size =", len(tiers))]
    rows.append(("item []:", ""))
    for number, (name, spans) in enumerate(tiers.items(), 1):
        intervals, now = [], 0
        for start, end, text in [*spans, (length, length, "")]:
            intervals += [(now, start, "")] * (start > now) + [(start, end, text)] * bool(text)
            now = end
        rows += [(f"    item [{number}]:", ""), ("        class =", '"IntervalTier"')]
        rows += [("        name =", f'"{name}"'), ("        xmin =", 0), ("        xmax =", length)]
        rows.append(("        intervals: size =", len(intervals)))
        for place, (start, end, text) in enumerate(intervals, 1):
            rows += [(f"        intervals [{place}]:", ""), ("            xmin =", start)]
            quoted = '"' + text.replace('"', '""') + '"'
            rows += [("            xmax =", end), ("            text =", quoted)]
    lines = [f"{value}" if short else f"{key} {value} " for key, value in rows]
    header = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\n'
    return (header + "\n".join(filter(None, lines)) + "\n").encode()


def textgrid(turns):
    return textgrid_of(speaker_tiers(turns))


def elan_of(tiers, more=""):
    slots, body = [], []
    for name, spans in tiers.items():
        body.append(f'<TIER LINGUISTIC_TYPE_REF="default" TIER_ID="{name}">')
        for start, end, text in spans:
            number = len(slots)
            for time in start, end:
                slots.append(
                    f'<TIME_SLOT TIME_SLOT_ID="t{len(slots)}" TIME_VALUE="{time * 1000:.0f}"/>'
                )
            body.append(
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{number}" '
                f'TIME_SLOT_REF1="t{number}" TIME_SLOT_REF2="t{number + 1}">\n'
                f"<ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE>\n"
                "</ALIGNABLE_ANNOTATION></ANNOTATION>"
            )
        body.append("</TIER>")
    opening = '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT FORMAT="3.0">'
    lines = [
        opening,
        "<TIME_ORDER>",
        *slots,
        "</TIME_ORDER>",
        *body,
        more,
        "</ANNOTATION_DOCUMENT>",
    ]
    return "\n".join(lines).encode()


def elan(turns):
    return elan_of(speaker_tiers(turns))


def _rows(turns):
    rows = ([turn.speaker, turn.words[0].start, turn.words[-1].end, turn.text] for turn in turns)
    return [["Speaker", "Start", "End", "Text"], *rows]


def csv_of(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def table(turns):
    return csv_of(_rows(turns)).encode()


def xlsx_of(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def xlsx(turns):
    return xlsx_of(Calls=_rows(turns))


def transcript(turns):
    return "".join(f"{turn.speaker}: {turn.text}\n" for turn in turns).encode()


def timed_transcript(turns):
    return "".join(f"[{_clock(t.words[0].start)}] {t.speaker}: {t.text}\n" for t in turns).encode()


def docx_of(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        xml = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", xml)
    return data.getvalue()


def docx(turns):
    """Teams breaks the line between a speaker's heading and the words."""
    paragraph = "<w:p><w:r><w:br/><w:t>{}   {}</w:t></w:r><w:r><w:br/><w:t>{}</w:t></w:r></w:p>"
    return docx_of(
        "".join(
            paragraph.format(t.speaker, _clock(t.words[0].start), escape(t.text)) for t in turns
        )
    )


def zoom_chat(turns):
    return "".join(f"10:01:02 From {t.speaker} to Everyone:\n\t{t.text}\n" for t in turns).encode()


def messages(turns):
    return _json({"messages": [{"role": turn.speaker, "content": turn.text} for turn in turns]})


def rasa(turns):
    first = turns[0].speaker
    events = []
    for turn in turns:
        event = {"event": "bot", "timestamp": 1.7e9 + turn.words[0].start, "text": turn.text}
        if turn.speaker == first:
            event |= {"event": "user", "parse_data": {"intent": {"name": "inform"}, "entities": []}}
        events += [{"event": "action", "name": "action_listen"}, event]
    return _json({"sender_id": "visitor", "slots": {}, "events": events})


# Each writer with the ending of its files.
WRITERS = {
    jsonl: ".jsonl",
    whisper: ".json",
    deepgram: ".json",
    assemblyai: ".json",
    amazon: ".json",
    google: ".json",
    ctm: ".ctm",
    srt: ".srt",
    vtt: ".vtt",
    textgrid: ".TextGrid",
    elan: ".eaf",
    table: ".csv",
    xlsx: ".xlsx",
    transcript: ".txt",
    timed_transcript: ".txt",
    docx: ".docx",
    zoom_chat: ".txt",
    messages: ".json",
    rasa: ".json",
}
