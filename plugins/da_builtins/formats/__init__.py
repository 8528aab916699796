"""The built-in readers of transcript files."""

from da_component.plugin import Plugin, hookimpl

# In the order in which they are asked whether a file is theirs.
_FORMATS = [
    ("textgrid", "textgrid:TextGrid", "Praat TextGrid, long or short."),
    ("elan", "elan:Elan", "ELAN annotation files."),
    ("vtt", "subtitles:WebVtt", "WebVTT, as from Teams or Zoom."),
    ("srt", "subtitles:Srt", "SubRip subtitles."),
    ("xlsx", "xlsx:Xlsx", "Excel workbooks with a row for each turn or unit."),
    ("docx", "docx:Docx", "Word documents that hold a plain transcript, as from Teams."),
    ("sbv", "subtitles:Sbv", "SubViewer captions, as from YouTube or Meet's chat."),
    ("ctm", "nist:Ctm", "NIST CTM: a timed word a line."),
    ("stm", "nist:Stm", "NIST STM: a timed segment a line."),
    ("talkbank", "talkbank:Talkbank", "TalkBank's CHAT transcripts."),
    ("zoom-chat", "transcript:ZoomChat", "The chat that Zoom saves from a meeting."),
    ("rasa", "rasa:RasaTracker", "Rasa trackers and events."),
    ("vcon", "vcon:Vcon", "vCon, with texts or a transcript."),
    ("elevenlabs", "recognisers:ElevenLabs", "ElevenLabs Scribe JSON."),
    ("assemblyai", "recognisers:AssemblyAI", "AssemblyAI JSON."),
    ("amazon", "recognisers:Amazon", "Amazon Transcribe JSON."),
    ("azure", "recognisers:Azure", "Azure's batch and fast transcription JSON."),
    ("deepgram", "recognisers:Deepgram", "Deepgram JSON, of a recording or a stream."),
    ("speechmatics", "recognisers:Speechmatics", "Speechmatics JSON."),
    ("rev", "recognisers:Rev", "Rev JSON."),
    ("ibm", "recognisers:Watson", "IBM Watson Speech to Text JSON."),
    ("vosk", "recognisers:Vosk", "Vosk JSON."),
    ("meeting-json", "recognisers:Meeting", "Meeting transcripts in JSON, of Teams or Recall.ai."),
    ("google", "google:Google", "Google Speech-to-Text JSON."),
    ("whisper", "recognisers:Whisper", "JSON of Whisper and its variants."),
    ("messages", "chats:Messages", "Chats in JSON: exports, logs and lists of messages."),
    ("jsonl", "jsonl:DialogLines", "Dialog JSONL: a dialog a line."),
    ("csv", "delimited:Delimited", "CSV or TSV with a row for each turn or unit."),
    ("transcript", "transcript:Transcript", "Plain text, as `Name: words`, with or without times."),
]


@hookimpl
def register_formats() -> list[Plugin]:
    return [Plugin(name, f"{__name__}.{target}", summary) for name, target, summary in _FORMATS]
