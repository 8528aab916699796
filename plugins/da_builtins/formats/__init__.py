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
    ("ctm", "ctm:Ctm", "NIST CTM: a timed word a line."),
    ("zoom-chat", "zoom_chat:ZoomChat", "The chat that Zoom saves from a meeting."),
    ("rasa", "rasa:RasaTracker", "Rasa trackers and events."),
    ("assemblyai", "assemblyai:AssemblyAI", "AssemblyAI JSON."),
    ("amazon", "amazon:Amazon", "Amazon Transcribe JSON."),
    ("google", "google:Google", "Google Speech-to-Text JSON."),
    ("deepgram", "deepgram:Deepgram", "Deepgram JSON."),
    ("whisper", "whisper:Whisper", "Whisper and WhisperX JSON."),
    ("messages", "chats:Messages", "Chats as JSON messages with a role and content."),
    ("jsonl", "jsonl:DialogLines", "Dialog JSONL: a dialog a line."),
    ("csv", "delimited:Delimited", "CSV or TSV with a row for each turn or unit."),
    ("transcript", "transcript:Transcript", "Plain text, as `Name: words`, with or without times."),
]


@hookimpl
def register_formats() -> list[Plugin]:
    return [Plugin(name, f"{__name__}.{target}", summary) for name, target, summary in _FORMATS]
