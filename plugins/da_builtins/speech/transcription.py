"""From a recording to a dialog: channels, clips, words, speakers and turns."""

import logging
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache, partial
from itertools import groupby
from pathlib import Path
from statistics import mode

from msgspec.structs import replace

from da_builtins.formats.turns import interleave, runs_of
from da_builtins.speech.cache import Heard, Transcript, TranscriptCache
from da_builtins.speech.sound import Sound, decode
from da_component.plugin import (
    Clip,
    Dialog,
    MissingExtraError,
    ReadOptions,
    Recogniser,
    SettingsError,
    Turn,
    Word,
    language_code,
    load_recogniser,
    needs_extra,
)

DEFAULT_RECOGNISER = "faster-whisper"
_FIRST_CLIPS = 4

log = logging.getLogger("da_component")
_recogniser = lru_cache(maxsize=1)(load_recogniser)


def chosen_recogniser(options: ReadOptions) -> Recogniser:
    return _recogniser(options.recogniser or DEFAULT_RECOGNISER, options.recogniser_model)


def transcribe(path: Path, options: ReadOptions) -> Dialog:
    if options.speaker_count is not None and options.speaker_count < 1:
        raise SettingsError(f"speaker_count must be 1 or more, not {options.speaker_count}.")
    stored, sound = TranscriptCache(path, options), cache(partial(decode, path))
    if (transcript := stored.transcript()) is None:
        transcript = _recognised(sound, stored, options)
        _keep(stored.save, transcript)
    placed = [
        (heard.clip[0], Word(*word))
        for heard in sorted(transcript.clips, key=lambda heard: heard.clip)
        for word in heard.words
    ]
    notes = transcript.flaws + ["no speech was heard in it"] * (not placed)
    try:
        speakers = _speakers(placed, sound, transcript, stored, options.speaker_count)
        if options.speaker_count is None and len(set(speakers)) == 1:
            notes.append("only one voice was found; if there are more, give --speakers")
    except MissingExtraError as error:
        speakers = [None] * len(placed)
        notes.append(f"its speakers are not told apart, so a turn may hold several; {error}")
    for note in notes:
        log.warning("%s: %s.", path, note)
    runs = []
    for channel, group in groupby(zip(placed, speakers), lambda each: each[0][0]):
        words, names = zip(*((word, name) for (_, word), name in group))
        runs += runs_of(list(words), names, channel if len(transcript.channels) > 1 else None)
    extra = {"note": "; ".join(notes)} if notes else None
    return Dialog(turns=_with_languages(interleave(runs), transcript), extra=extra)


def _with_languages(turns: list[Turn], transcript: Transcript) -> list[Turn]:
    """A turn that spans several clips has the language of most of its words."""
    heard_in = {Word(*w): heard.language for heard in transcript.clips for w in heard.words}
    return [
        replace(turn, language=language_code(mode(heard_in[word] for word in turn.words or ())))
        for turn in turns
    ]


def _recognised(
    sound: Callable[[], Sound], stored: TranscriptCache, options: ReadOptions
) -> Transcript:
    with needs_extra("speech", "transcribing it"):
        from da_builtins.speech.clips import packed_clips  # noqa: I001  (It names the main library.)
        from da_builtins.speech.channels import distinct_tracks

    tracks = distinct_tracks(sound())
    clips = sorted((c for track in tracks for c in packed_clips(track)), key=lambda c: c.key[1])
    # The first clip settles the language, so it should be a long one.
    clips[:_FIRST_CLIPS] = sorted(clips[:_FIRST_CLIPS], key=lambda clip: -clip.length)
    total, earlier = sum(clip.length for clip in clips), stored.clips()
    done: list[Heard] = []
    languages: Counter[str | None] = Counter()
    for clip in clips:
        if (heard := earlier.get(clip.key)) is None:
            likely = max(languages, key=languages.__getitem__, default=None)
            found = chosen_recogniser(options).recognise(
                Clip(clip.samples(), options.spoken_language, likely)
            )
            words = list(clip.placed(found.words))
            heard = Heard(clip.key, clip.length / total, found.language, words)
            _keep(stored.add, heard)
        done.append(heard)
        languages.update([heard.language] * len(heard.words))
    return Transcript(done, [track.channel for track in tracks], sound().flaws)


def _speakers(
    placed: list[tuple[int, Word]],
    sound: Callable[[], Sound],
    transcript: Transcript,
    stored: TranscriptCache,
    count: int | None,
) -> list[str | None]:
    channels = sorted({channel for channel, _ in placed})
    if not placed or len(channels) >= (count or 2):
        return [f"Speaker {channels.index(channel) + 1}" for channel, _ in placed]
    if (voices := transcript.voices.get(count or 0)) is None:
        with needs_extra("speech", "that"):
            from da_builtins.speech.voices import tell_voices_apart

        voices = tell_voices_apart(sound(), placed, count)
        _keep(stored.save, replace(transcript, voices={**transcript.voices, count or 0: voices}))
    return [f"Speaker {voice + 1}" for voice in voices]


def _keep(store: Callable[..., None], record: object) -> None:
    """A service may have no home to write to, and hours of work must not fail for that."""
    try:
        store(record)
    except OSError as error:
        _warn_once(f"Transcripts cannot be kept ({error.strerror}); set DA_COMPONENT_CACHE.")


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)
