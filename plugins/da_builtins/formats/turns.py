"""From timed words and captions to turns, in the order in which people spoke."""

import re
from collections.abc import Iterable, Sequence
from itertools import repeat

from msgspec import Struct
from msgspec.structs import replace

from da_component.plugin import Dialog, Turn, Unit, Word

# Scripts written without spaces: Thai, Lao, Myanmar, Khmer, Japanese and Chinese.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u9fff\uff00-\uff9f"
_ADDED_SPACE = re.compile(f" (?<=[{UNSPACED}] )(?=[{UNSPACED}])")
_FINAL_MARKS = frozenset(".?!…。？！؟।")
_CLOSERS = "\"'”’»)]"
_TITLES = frozenset(["Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St."])
_BACKCHANNEL = re.compile(
    r"(?:(?:[mh]+|u+h+|h?u[hm]|a+h+a?|o+h+|yeah?|yes|yep|yup|ok|okay|right|sure|alright|i see|wow"
    r"|got it|exactly|true|good|great|ja|genau|oui|ouais|d'accord|s[ií]|vale|claro|sim|да|угу"
    r"|はい|うん|嗯|对)(?:[-\s.,!。、]+|$)){1,4}",
    re.IGNORECASE,
)
# The seconds for which a speaker may be silent and still be in mid-sentence:
_BREATH = 0.5  # whatever the others say
_BARE_PAUSE = 1.0  # over a backchannel, where no punctuation shows that the sentence is open
_OPEN_PAUSE = 3.0  # over a backchannel, where it does
_MOST_BACKCHANNELS = 8
_LONGEST_WORD = 20.0
_NO_SPEECH = re.compile(r"\[BLANK_AUDIO\]|<\|[\w.]{1,24}\|>")  # Whisper's own tokens.
VOICE_CHANGE = "[SPEAKER_TURN]"
"""With this, whisper.cpp ends a caption after which someone else speaks."""
UNNAMED = "\n"
"""Begins the stand-in name of a voice that is only known to be another."""


class Run(Struct, gc=False):
    """Words that one speaker says in one go, such as a caption. It is never empty."""

    words: list[Word]
    speaker: str | None = None
    channel: int | None = None
    acts: list[str] | None = None
    """A list, even an empty one, says that the run is a whole unit."""


def timed_words(text: str, start: float | None, end: float | None) -> list[Word]:
    """Only the first word's start and the last word's end are known; the rest are not made up."""
    pieces = (_NO_SPEECH.sub("", text) if "[" in text or "<" in text else text).split()
    if start is not None and end is not None and end < start:
        end = None
    if len(pieces) == 1:
        # A caption may stay up long after its one word was said.
        lingers = start is not None and end is not None and end - start > _LONGEST_WORD
        return [Word(pieces[0], start, None if lingers else end)]
    words = list(map(Word, pieces))
    if words:
        words[0], words[-1] = Word(pieces[0], start), Word(pieces[-1], None, end)
    return words


def runs_of(
    words: list[Word], speakers: Iterable[str | None] | None = None, channel: int | None = None
) -> list[Run]:
    """Cut one stream of words where the speaker changes, pauses or ends a sentence."""
    runs: list[Run] = []
    current: list[Word] = []
    last_speaker, last_end, last_mark = None, None, ""
    for word, speaker in zip(words, speakers or repeat(None)):
        if not (text := word.text):
            continue
        if (
            speaker != last_speaker
            or not current
            or (
                last_end is not None
                and (start := word.start) is not None
                and (last_mark in _FINAL_MARKS or start - last_end > _BREATH)
            )
        ):
            current = []
            runs.append(Run(current, speaker, channel))
        current.append(word)
        last_speaker, last_end, last_mark = speaker, word.end, text[-1]
    return runs


def dialogs_of(runs: Iterable[Run], id: str | None = None) -> list[Dialog]:
    """One dialog, or none if nothing was said."""
    turns = interleave(runs)
    return [Dialog(id=id, turns=turns)] if turns else []


def interleave(unordered: Iterable[Run]) -> list[Turn]:
    """Join each speaker's consecutive runs. What is said during a sentence comes after it."""
    runs = _by_time([run for run in unordered if run.words])
    pause = _OPEN_PAUSE if any(map(_ends_sentence, runs)) else _BARE_PAUSE
    turns: list[list[Run]] = []
    latest: dict[str | None, tuple[int, list[Run]]] = {}
    for place, run in enumerate(runs):
        before, turn = latest.get(run.speaker, (0, []))
        if not turn or (turn is not turns[-1] and not _goes_on(runs, before, place, pause)):
            turn = []
            turns.append(turn)
        turn.append(run)
        latest[run.speaker] = place, turn
    if any(run.acts for run in runs):
        return [replace(join_runs(turn), units=list(map(_unit, turn))) for turn in turns]
    return [join_runs(turn) for turn in turns]


def joined_if_words(turns: list[Turn]) -> list[Turn]:
    """A long list of single words with their times is a recogniser's, and no chat."""
    if len(turns) < 8 or any(turn.end is None or " " in turn.text.strip() for turn in turns):
        return turns
    words = [Word(turn.text.strip(), turn.start, turn.end) for turn in turns]
    return interleave(runs_of(words, [turn.speaker for turn in turns]))


def unnamed(turns: list[Turn]) -> list[Turn]:
    """Without the stand-in names, which have kept the voices apart."""
    return [
        replace(turn, speaker=None) if (turn.speaker or "")[:1] == UNNAMED else turn
        for turn in turns
    ]


def join_runs(runs: Sequence[Run]) -> Turn:
    words = runs[0].words if len(runs) == 1 else [word for run in runs for word in run.words]
    text = " ".join([word.text for word in words])
    spaced = len(text)
    if not text.isascii():
        text = _ADDED_SPACE.sub("", text)
    start, end = words[0].start, words[-1].end
    if start is not None and end is not None and end < start:
        end = None
    useful = len(text) < spaced or any(w.start is not None or w.end is not None for w in words)
    first = runs[0]
    return Turn(
        text, first.speaker, None, start, end, first.channel, None, words if useful else None
    )


def _unit(run: Run) -> Unit:
    said, acts = join_runs([run]), run.acts or []
    act = acts if len(acts) > 1 else next(iter(acts), None)
    return Unit(said.text, act=act, start=said.start, end=said.end)


def _by_time(runs: list[Run]) -> list[Run]:
    """A run without a time stays behind the one before it."""
    start = 0.0
    starts = [start := start if (own := run.words[0].start) is None else own for run in runs]
    return [runs[place] for place in sorted(range(len(runs)), key=starts.__getitem__)]


def _ends_sentence(run: Run) -> bool:
    last = run.words[-1].text
    return last.rstrip(_CLOSERS)[-1:] in _FINAL_MARKS and last not in _TITLES


def _goes_on(runs: list[Run], before: int, place: int, pause: float) -> bool:
    """Whether the run at `place` continues the sentence that its speaker left at `before`."""
    end, start = runs[before].words[-1].end, runs[place].words[0].start
    if end is None or start is None or start - end > pause or _ends_sentence(runs[before]):
        return False
    if runs[before].acts is not None and (runs[before + 1].words[0].start or 0) >= end:
        return False  # The other waited until the unit was over.
    return start - end <= _BREATH or (
        place - before <= _MOST_BACKCHANNELS and all(map(_is_backchannel, runs[before + 1 : place]))
    )


def _is_backchannel(run: Run) -> bool:
    text = " ".join([word.text for word in run.words[:8]])
    return len(text) < 30 and bool(_BACKCHANNEL.fullmatch(text))
