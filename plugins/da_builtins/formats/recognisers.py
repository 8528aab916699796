"""The layouts of speech recognisers' JSON."""

from collections.abc import Iterator
from dataclasses import replace

from da_builtins.formats.accounting import vendors_error
from da_builtins.formats.json_layout import RECORDS, JsonLayout
from da_builtins.formats.paths import value_at
from da_builtins.formats.recognised import Recogniser, read_speech
from da_component.plugin import Dialog, InputError, Source

_NO_CHAT = "!role|from|sender|author|user"
_TIMED = JsonLayout(text="text", start="start", end="end", speaker="speaker", words="words")

_WHISPER = replace(
    _TIMED,
    word="word|text",
    speaker="speaker.name|speaker|speaker_id|speaker_label",
    start="start|timestamp.0|start_time|startTime",  # transformers gives a pair.
    end="end|timestamp.1|end_time|endTime",
    per_second=None,  # Other programs write the same keys in milliseconds.
    text_counts=True,
)


class Whisper(Recogniser):
    layouts = (
        JsonLayout(
            marks=("transcription.0.offsets",),  # whisper.cpp
            messages="transcription",
            text="text",
            speaker="speaker",
            nobody="?",
            start="offsets.from",
            end="offsets.to",
            per_second=1000,
            turn_ends="speaker_turn_next=true",
        ),
        replace(
            _WHISPER,  # OpenAI's API lists the words beside the segments.
            marks=("text", "words.0.word", "!segments.0.words|segments.0.speaker|start"),
        ),
        replace(
            _WHISPER,  # insanely-fast-whisper
            marks=("speakers.0.timestamp", "speakers.0.text"),
            messages="speakers",
        ),
        replace(
            _WHISPER,
            marks=("text", "start", "end", "!segments|conversation_id|session_id", _NO_CHAT),
            messages=RECORDS,
        ),
        replace(
            _WHISPER,
            marks=("text", "usage|languages|task|logprobs", "!segments|chunks|speaker", _NO_CHAT),
        ),
        replace(
            _WHISPER,
            marks=("text", "start", "duration", "!speaker|id", _NO_CHAT),
            messages=RECORDS,
            duration="duration",
        ),  # youtube-transcript-api
        replace(
            _WHISPER,  # Hosts such as Replicate and RunPod wrap it in `output`.
            marks=("segments|chunks.0.timestamp|output.segments",),
            messages="segments|chunks|output.segments",
        ),
    )


_DEEPGRAM = replace(_TIMED, word="punctuated_word|word")


class Deepgram(Recogniser):
    layouts = (
        replace(
            _DEEPGRAM,
            marks=("channel.alternatives",),
            messages=RECORDS,
            repeated=("is_final=false", "type=Metadata|UtteranceEnd|SpeechStarted"),
            text="channel.alternatives.0.transcript",
            words="channel.alternatives.0.words",
            channel="channel_index.0",
            duration="duration",
        ),
        replace(
            _DEEPGRAM,  # Its utterances and paragraphs only repeat these words.
            marks=("results.channels",),
            messages="results.channels",
            text="alternatives.0.transcript",
            words="alternatives.0.words",
            channel="#",
        ),
    )


_ASSEMBLYAI = replace(_TIMED, word="text", channel="channel", first_channel=1, per_second=1000)


class AssemblyAI(Recogniser):
    layouts = (
        replace(
            _ASSEMBLYAI,
            marks=("sentences|paragraphs", "audio_duration", "confidence"),
            messages="sentences|paragraphs",
        ),
        replace(
            _ASSEMBLYAI,
            marks=("status", "audio_url|audio_duration|words.0.text", "!speaker", _NO_CHAT),
            failed=("status!=completed",),
            messages="utterances",
        ),
    )


_AMAZON = JsonLayout(
    marks=("results.transcripts|results.items",),
    text="results.transcripts.0.transcript",
    words="results.items|items",
    word="alternatives.0.content",
    punctuation="type=punctuation",
    speaker="speaker_label",
    speaker_spans="results.speaker_labels.segments",  # Older results name the speakers only here.
    start="start_time",
    end="end_time",
)


class Amazon(Recogniser):
    layouts = (
        JsonLayout(
            marks=("Transcript.0.Content",),  # Call Analytics and Contact Lens
            messages="Transcript",
            text="Content",
            words="Items",
            word="Content",
            punctuation="Type=punctuation",
            speaker="ParticipantRole|ParticipantId",
            start="BeginOffsetMillis",
            end="EndOffsetMillis",
            per_second=1000,
        ),
        replace(
            _AMAZON,
            marks=("results.channel_labels.channels.0",),
            messages="results.channel_labels.channels",
            channel="channel_label",
            speaker_spans="",
        ),
        _AMAZON,
    )


class Azure(Recogniser):
    layouts = (
        replace(
            _TIMED,
            marks=("phrases", "combinedPhrases"),  # Fast transcription
            messages="phrases",
            word="text",
            channel="channel",
            start="offsetMilliseconds",
            duration="durationMilliseconds",
            per_second=1000,
            text_counts=True,
        ),
        JsonLayout(
            marks=("RecognitionStatus", "Offset"),  # The Speech SDK, and short audio
            messages=RECORDS,
            failed=("RecognitionStatus=Error",),
            text="DisplayText|NBest.0.Display",
            speaker="SpeakerId",
            nobody="Unknown",
            start="Offset",
            duration="Duration",
            per_second=10**7,
        ),
        JsonLayout(
            marks=("recognizedPhrases",),
            messages="recognizedPhrases",
            failed=("recognitionStatus=Failure|Error",),
            text="nBest.0.display",
            words="nBest.0.displayWords|nBest.0.words",
            word="displayText|word",
            speaker="speaker",
            channel="channel",
            start="offsetInTicks",
            duration="durationInTicks",
            per_second=10**7,
            text_counts=True,
        ),
    )


class ElevenLabs(Recogniser):
    layouts = (
        replace(
            _TIMED,
            marks=("words.0.type|transcripts.0.words.0.type=word|spacing|audio_event",),
            messages="transcripts",
            word="text",
            unspoken=("type=audio_event",),
            speaker="speaker_id",
            channel="channel_index",
        ),
    )


_SPEECHMATICS = JsonLayout(
    marks=("results.0.alternatives.0.content",),
    words="results",
    word="alternatives.0.content",
    punctuation="type=punctuation",
    speaker="alternatives.0.speaker",
    nobody="UU",
    channel="channel",
    start="start_time",
    end="end_time",
)


class Speechmatics(Recogniser):
    layouts = (
        replace(
            _SPEECHMATICS,
            marks=("message=RecognitionStarted|AddPartialTranscript|AddTranscript",),
            messages=RECORDS,
            failed=("message=Error",),
            repeated=("message!=AddTranscript",),
        ),
        _SPEECHMATICS,
    )


_REV = JsonLayout(
    marks=("monologues",),
    messages="monologues",
    words="elements",
    word="value",
    punctuation="type=punct",
    unspoken=("type=unknown|tag",),
    speaker="speaker_info.display_name|speaker_name|speaker",
    start="ts|timestamp",
    end="end_ts|end_timestamp",
)


class Rev(Recogniser):
    layouts = (
        replace(
            _REV,
            marks=("type=partial|final", "elements"),
            messages=RECORDS,
            repeated=("type=partial|connected",),
            speaker="speaker_id",
        ),
        _REV,
    )


class Vosk(Recogniser):
    layouts = (
        replace(
            _TIMED,
            marks=("result.0.conf", "result.0.word"),
            messages=RECORDS,
            repeated=("partial",),
            words="result",
            word="word",
        ),
    )


class Meeting(Recogniser):
    layouts = (
        JsonLayout(
            marks=("entries.0.startOffset", "entries.0.text"),  # Teams, through Stream
            messages="entries",
            text="text",
            speaker="speakerDisplayName|speakerId",
            start="startOffset",
            end="endOffset",
        ),
        JsonLayout(
            marks=("participant", "words.0.start_timestamp"),  # Recall.ai
            messages=RECORDS,
            words="words",
            word="text",
            speaker="participant.name|participant.id",
            start="start_timestamp.relative",
            end="end_timestamp.relative",
        ),
    )


_WATSON = JsonLayout(
    marks=("result_index|results.0.result_index|results.0.final",),
    failed=("status!=completed",),
    messages="results.results|results",  # A job wraps its results once more.
    repeated=("final=false",),
    text="alternatives.0.transcript",
    words="alternatives.0.timestamps",
    word="0",
    unspoken=("0=%HESITATION",),
    speaker="speaker",
    speaker_spans="speaker_labels|results.speaker_labels",
    start="1|from",
    end="2",
)


class Watson(Recogniser):
    layouts = (_WATSON,)

    def read(self, source: Source) -> Iterator[Dialog]:
        """The messages of a stream number their results through, and are one recording."""
        if not any(value_at(record, "result_index") for record in source.json_sample):
            return super().read(source)
        records = [record for _, record in source.json_values()]
        for error in filter(None, map(vendors_error, records)):
            raise InputError(error)
        whole = {key: value_at(records, key) for key in ("results", "speaker_labels")}
        return iter(read_speech(whole, _WATSON, source.options))
