"""The figures of a summary's row: what each means, and how it follows from the tallies."""

from collections.abc import Collection, Mapping, Sequence
from statistics import median
from typing import Any

from da_component.summary.acts import names_backchannel, names_question
from da_component.summary.tally import DialogTally, Tally

ACT_PREFIX = "act:"
MEANINGS = {
    "talk_seconds": "The time spent talking, from the source's own intervals.",
    "talk_share": "The share of all the talk time in the dialog.",
    "words": "The words said.",
    "words_per_minute": "The pace while talking.",
    "turns": "The turns taken.",
    "units": "The runs of words that each do one thing, and so have one act.",
    "questions": "The questions asked, also requests and offers that are put as questions.",
    "unanswered_questions": "Those of the questions that awaited a reply and got none.",
    "unanswered_requests": "Other requests, offers and suggestions that got no reply.",
    "response_seconds": "The median time from another's end, or message, to this speaker's start.",
    "interruptions": "The times this speaker began half a second or more before another's end.",
    "backchannels": "The times they only showed that they follow, as with 'mm-hm'.",
    "promises": "What they committed to, and their offers that were accepted.",
    "repairs": "The times they repeated themselves, or did not understand.",
    "dialog_seconds": "Of the whole dialog: the time from its first word to its last.",
    "silence_seconds": "Of the whole dialog: the time in which nobody talks.",
    "longest_silence_seconds": "Of the whole dialog: its longest silence.",
}


def figures(
    parts: Mapping[DialogTally[Any], Tally], acts: Sequence[str], marks: Collection[str]
) -> dict[str, Any]:
    """One row, from its part of each dialog. A figure rests on the dialogs that support it."""
    whole, timed, tagged = Tally(), Tally(), Tally()
    for dialog, part in parts.items():
        whole.add(part)
        if dialog.seconds is not None:
            timed.add(part)
        if dialog.has_acts:
            tagged.add(part)
    has_acts = any(dialog.has_acts for dialog in parts)
    counts = whole.counts
    lengths = [dialog.seconds for dialog in parts if dialog.seconds is not None]
    shared = [dialog for dialog in parts if dialog.seconds is not None and dialog.has_speakers]
    overlapping = [
        part for dialog, part in parts.items() if dialog.shows_overlap and dialog.has_acts
    ]
    silences = [dialog.silence for dialog in parts if dialog.silence is not None]
    longest = [dialog.longest_silence for dialog in parts if dialog.longest_silence is not None]
    knows_backchannels = any(map(names_backchannel, acts))

    def count(name: str, supported: bool) -> int | None:
        return tagged.counts[name] if supported and has_acts else None

    return {
        "talk_seconds": round(timed.talk_seconds, 2) if lengths else None,
        "talk_share": _ratio(
            sum(parts[dialog].talk_seconds for dialog in shared),
            sum(dialog.talk_seconds for dialog in shared),
            4,
        ),
        "words": counts["words"],
        "words_per_minute": _ratio(60 * timed.counts["timed_words"], timed.talk_seconds, 1),
        "turns": counts["turns"],
        "units": counts["units"],
        "questions": count("questions", any(map(names_question, acts))),
        "unanswered_questions": count("unanswered_questions", "awaits" in marks),
        "unanswered_requests": count("unanswered_requests", "awaits" in marks),
        "response_seconds": round(median(whole.responses), 2) + 0.0 if whole.responses else None,
        "interruptions": sum(part.counts["interruptions"] for part in overlapping)
        if overlapping and knows_backchannels
        else None,
        "backchannels": count("backchannels", knows_backchannels),
        "promises": count("promises", "promise" in marks),
        "repairs": count("repairs", "repair" in marks),
        "dialog_seconds": round(sum(lengths), 2) if lengths else None,
        "silence_seconds": round(float(sum(silences)), 2) if silences else None,
        "longest_silence_seconds": round(max(longest), 2) if longest else None,
        **{ACT_PREFIX + act: tagged.acts[act] if has_acts else None for act in acts},
    }


def _ratio(part: float, whole: float, digits: int) -> float | None:
    return round(part / whole, digits) if whole else None
