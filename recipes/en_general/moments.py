"""Turns in progress, labelled with whether the speaker is done and whether they interrupt."""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from msgspec.structs import replace

from da_component import Dialog, Turn, Unit
from da_component.plugin import TurnView, is_unspaced, place_units
from recipes.en_general.cues import WANTS_YES, in_context, with_cues
from recipes.en_general.written_text import turn_of

_UNFINISHED = {"hold", "abandoned"}
_BACKCHANNELS = {"acknowledge", "assessment", "thanks"}
_INTERRUPTIONS = WANTS_YES | {"reject", "not_understood", "wh_question", "choice_question"}
_MARKS = ".,;:!?…-—。，、！？،؟"
_MEETING_PAUSE, _MEETING_WORDS = 0.25, 30
_SHORT_WORDS, _SHORT_WEIGHT = 4, 2.5


def in_progress(turn: Turn, draw: Random, **cues: bool) -> Turn:
    """A recogniser closes whatever it has with a stop, or with none, so the mark tells little."""
    last = turn.units[-1]
    stem = last.text.rstrip(_MARKS) or last.text
    own, stop = last.text[len(stem) :], "。" if is_unspaced(stem[-1]) else "."
    if "question" in last.acts[0] and draw.random() < 0.5:
        stop = own or "?"
    mark = draw.choices(["", stop, own], [35, 50, 15])[0]
    done = cues.get("complete", True)
    at_once = draw.random() < (0.4 if done else 0.5)
    return replace(
        turn,
        text=turn.text[: -len(last.text)] + stem + mark,
        units=[*turn.units[:-1], with_cues(replace(last, text=stem + mark), **cues)],
        extra={"silence": 0.0 if at_once else draw.expovariate(1.7 if done else 2.2)},
    )


def moments(dialog: Dialog, draw: Random, whole: float, cut: float) -> Iterator[Dialog]:
    """The dialog with a share of its turns shown as just finished, and some others cut short."""
    turns = list(dialog.turns)
    for place, turn in enumerate(dialog.turns):
        marks, context = turn.extra or {}, dialog.turns[max(0, place - 2) : place]
        following = dialog.turns[place + 1 : place + 2]
        if not all(unit.acts for unit in turn.units):
            continue
        pauses = marks.get("pauses", [])
        ends = [pause for pause in pauses if pause < len(turn.text)]
        if draw.random() < cut and (inner := _inner_word_ends(turn)):
            ends.append(draw.choice(inner))
        for end in ends:
            yield in_context(context, in_progress(cut_turn(turn, end), draw, complete=False))
        paused = len(turn.text) in pauses
        if "interrupts" in marks:
            turns[place] = in_progress(turn, draw, interrupts=marks["interrupts"])
        elif following and "interrupts" in (following[0].extra or {}):
            continue
        elif paused or draw.random() < whole * _weight(turn):
            done = not paused and turn.units[-1].acts[0] not in _UNFINISHED
            turns[place] = in_progress(turn, draw, complete=done)
    yield replace(dialog, turns=turns)


def overlaps(
    dialogs: Sequence[Dialog], phrases: Iterable[Unit], count: int, draw: Random
) -> Iterator[Dialog]:
    """A phrase said into a turn, part of the way through it or at its end."""
    by_act: dict[str, list[Unit]] = {}
    for unit in phrases:
        if len(unit.text.split()) <= (3 if unit.acts[0] in {*_BACKCHANNELS, "accept"} else 6):
            by_act.setdefault(unit.acts[0], []).append(unit)
    weights = {"acknowledge": 10, "assessment": 3, "thanks": 1, "accept": 6, "reject": 3}
    weights = dict.fromkeys([*sorted(_INTERRUPTIONS), "statement"], 1) | weights
    spoken = [turn for dialog in dialogs for turn in dialog.turns if _inner_word_ends(turn)]
    for turn in draw.choices(spoken, k=count):
        heard = draw.random() < 0.35
        if not heard:
            turn = cut_turn(turn, draw.choice(_inner_word_ends(turn)), draw.random() < 0.4)
        asked = [unit.acts[0] in WANTS_YES for unit in turn.units[: None if heard else -1]]
        unit = draw.choice(by_act[draw.choices(list(weights), list(weights.values()))[0]])
        interrupts = unit.acts[0] not in _BACKCHANNELS
        if "accept" in unit.acts:
            interrupts = any(asked)
            unit = replace(unit, act="accept" if interrupts else ["acknowledge", "accept"])
        reply = turn_of([unit], f"not {turn.speaker}")
        yield in_context([turn], in_progress(reply, draw, interrupts=interrupts))


def meeting_pauses(meeting: Dialog, share: float, draw: Random) -> Iterator[Dialog]:
    """Real pauses. The speaker was done if the next words with content are somebody else's."""
    spoken = [turn for turn in meeting.turns if turn.words and _has_content(turn)]
    for before, turn, following in zip(spoken, spoken[1:], spoken[2:]):
        words, ends = turn.words or [], TurnView.of(turn).ends
        if len(words) != len(ends) or not following.words:
            continue
        for count, (word, next_word) in enumerate(zip(words, [*words[1:], following.words[0]]), 1):
            pause = (next_word.start or 0) - (word.end or float("inf"))
            if count <= _MEETING_WORDS and pause >= _MEETING_PAUSE and draw.random() < share:
                done = count == len(words) and following.speaker != turn.speaker
                # A lone "Yeah." is left out above, so it would be seen only as unfinished.
                if not _has_content(so_far := cut_turn(turn, ends[count - 1])):
                    continue
                moment = in_progress(so_far, draw, complete=done)
                timed = [replace(w, text=text) for w, text in zip(words, moment.text.split())]
                silence = min(pause, draw.expovariate(2.5))
                yield in_context([before], replace(moment, words=timed, extra={"silence": silence}))


def _weight(turn: Turn) -> float:
    """Every cut makes a short text, so a short answer would otherwise look unfinished."""
    short = len(TurnView.of(turn).words) <= _SHORT_WORDS
    return _SHORT_WEIGHT if short else 1


def _has_content(turn: Turn) -> bool:
    acts = [unit.acts[0] if unit.acts else None for unit in turn.units]
    return None not in acts and not set(acts) <= _BACKCHANNELS | _UNFINISHED


def _inner_word_ends(turn: Turn) -> list[int]:
    """The places inside the units at which no mark suggests an end."""
    view = TurnView.of(turn)
    return [
        view.ends[word]
        for (first, stop), unit in zip(*place_units(view, turn.units))
        for word in range(first, stop - 1)
        if view.words[word][-1].isalnum() and (word > first or stop - first > 3) and unit.acts
    ]


def cut_turn(turn: Turn, end: int, abandoned: bool = False) -> Turn:
    text = turn.text[:end]
    _, placed = place_units(TurnView.of(turn), turn.units)
    units = [Unit(text[u.start_char : u.end_char], act=u.act) for u in placed if u.start_char < end]
    if abandoned:
        units[-1] = replace(units[-1], act="abandoned")
    return Turn(text, turn.speaker, units=units)
