"""Variants of the written scenes, with what real talk has often and they have seldom."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from random import Random

from msgspec.structs import replace

from da_builtins.linker.features import QUESTION_MARKS
from da_component import Dialog, Link, Turn, Unit
from da_component.plugin import Answer
from da_component.records.links import counted_from
from recipes.en_general.link_data import QUESTIONS
from recipes.en_general.written_text import turn_of

_WANT_CONTENT = {"wh_question", "choice_question"}
_RECEIPTS = ["Okay.", "Right.", "Yeah.", "Uh-huh.", "Mm-hm.", "Oh.", "Oh, right.", "Alright."]
_ASKS_LEAVE = re.compile(r"^(?:can|could|may|shall) I\b", re.IGNORECASE)
_DO_YOU_MIND = ["Do you mind if I", "Would you mind if I", "Mind if I", "Do you object if I"]
# By what they amount to after "Can I" and after "Do you mind", where a bare "yes" may be either.
_REPLIES: dict[tuple[Answer | None, Answer | None], list[str]] = {
    ("no", "yes"): ["No.", "Nope.", "Of course not.", "Not at all.", "No, I don't.", "Not really."],
    ("yes", "no"): ["Yes, I do.", "Actually, yes.", "Yes, actually."],
    ("yes", None): ["Yes.", "Yeah."],
    ("yes", "yes"): ["I don't mind.", "That's fine.", "Go ahead.", "Sure.", "Why not."],
    ("no", "no"): ["I do mind.", "I'd rather you didn't.", "Please don't."],
}
_SHORTEST_CUT = 6
_MOST_IN_BETWEEN = 4
_LEAST_SHARED_LETTERS = 4

Exchange = tuple[Unit, Unit]
"""A question and its reply."""


def exchanges(scene: Dialog) -> Iterator[tuple[int, Exchange]]:
    """Each turn that ends with its only question, which the next turn answers."""
    for index, (turn, following) in enumerate(zip(scene.turns, scene.turns[1:])):
        asked, link = turn.units[-1], Link(index, len(turn.units) - 1)
        if asked.awaits and not asked.repair and sum(unit.awaits for unit in turn.units) == 1:
            for unit in following.units:
                if unit.replies_to == link and not unit.awaits:
                    yield index, (replace(asked, replies_to=None, answer=None), unit)


def two_questions(scenes: Iterable[Dialog], draw: Random) -> Iterator[Dialog]:
    """A speaker asks two of their questions at once, and gets one answer or both."""
    for scene in scenes:
        found = [e for e in exchanges(scene) if e[1][0].text.endswith(QUESTION_MARKS)]
        for both in combinations(found, 2):
            (at, (first, _)), (then, (second, _)) = both
            asker, other = scene.turns[at].speaker, scene.turns[at + 1].speaker
            if scene.turns[then].speaker == asker and QUESTIONS.issuperset(first.acts):
                replies = []
                for n in draw.choice([(0, 1), (0, 1), (0,), (0,), (1,)]):
                    index, (_, reply) = both[n]
                    replies += _whole_reply(scene.turns[index + 1], reply, Link(at, n))
                asking = turn_of([first, second], asker)
                yield Dialog(turns=[*scene.turns[:at], asking, turn_of(replies, other)])


def cut_in_two(scenes: Iterable[Dialog], draw: Random) -> Iterator[Dialog]:
    """A false cut in a question. The longer part stands for it."""
    for scene in scenes:
        long = [e for e in exchanges(scene) if len(e[1][0].text.split()) >= _SHORTEST_CUT]
        if long:
            at, (asked, reply) = draw.choice(long)
            words = asked.text.split()
            cut = draw.randrange(3, len(words) - 2)
            main = int(2 * cut <= len(words))
            parts = [
                replace(asked, text=" ".join(part), awaits=n == main)
                for n, part in enumerate((words[:cut], words[cut:]))
            ]
            asking = turn_of(parts, scene.turns[at].speaker)
            replying = turn_of(
                [replace(reply, replies_to=Link(at, main))], scene.turns[at + 1].speaker
            )
            yield Dialog(turns=[*scene.turns[:at], asking, replying])


def restated(scenes: Iterable[Dialog], draw: Random) -> Iterator[Dialog]:
    """A first try at a question, which lacks some of its words, and then the whole of it."""
    for scene in scenes:
        for at, (asked, reply) in exchanges(scene):
            words = asked.text.split()
            if len(words) >= _SHORTEST_CUT and QUESTIONS.issuperset(asked.acts):
                gap = draw.randrange(2, len(words) - 2)
                del words[gap : gap + draw.randint(1, 2)]
                attempt = replace(asked, text=" ".join(words), awaits=False)
                asking = turn_of([attempt, asked], scene.turns[at].speaker)
                reply = replace(reply, replies_to=Link(at, 1))
                replying = turn_of([reply], scene.turns[at + 1].speaker)
                yield Dialog(turns=[*scene.turns[:at], asking, replying])


def put_off(scenes: Sequence[Dialog], draw: Random) -> Iterator[Dialog]:
    """The reply comes after some questions in return, and takes up a word of what was asked."""
    others = [e for scene in scenes for _, e in exchanges(scene) if e[0].acts[0] in QUESTIONS]
    for scene in scenes:
        for at, (asked, reply) in exchanges(scene):
            if _long_words(asked) & _long_words(reply):
                turns = scene.turns[: at + 1]
                asker, other = turns[-1].speaker, scene.turns[at + 1].speaker
                for question, answer in draw.sample(others, draw.randint(1, _MOST_IN_BETWEEN)):
                    answer = replace(answer, replies_to=Link(len(turns), 0))
                    turns += turn_of([question], other), turn_of([answer], asker)
                yield Dialog(turns=[*turns, turn_of([reply], other)])


def after_a_receipt(scenes: Iterable[Dialog], draw: Random) -> Iterator[Dialog]:
    """An "okay" is no answer to a question that wants more than a yes."""
    for scene in scenes:
        for at, (asked, reply) in exchanges(scene):
            if _WANT_CONTENT.issuperset(asked.acts):
                other = scene.turns[at + 1].speaker
                receipt = turn_of([Unit(draw.choice(_RECEIPTS), act="acknowledge")], other)
                yield Dialog(turns=[*scene.turns[: at + 1], receipt, turn_of([reply], other)])
                break


def turned_round(scenes: Iterable[Dialog], draw: Random) -> Iterator[Dialog]:
    """One reply to a plain question and to its "Do you mind", after which a "no" consents."""
    replies = [(text, answers) for answers, texts in _REPLIES.items() for text in texts]
    for scene in scenes:
        for at, (asked, reply) in exchanges(scene):
            if _ASKS_LEAVE.match(asked.text) and reply.answer:
                asker, other = (turn.speaker for turn in scene.turns[at : at + 2])
                wordings = asked.text, _ASKS_LEAVE.sub(draw.choice(_DO_YOU_MIND), asked.text)
                text, answers = draw.choice(replies)
                for wording, answer in zip(wordings, answers):
                    act = "reject" if answer == "no" else "accept"
                    said = Unit(text, act=act, replies_to=Link(at, 0), answer=answer)
                    asking = turn_of([replace(asked, text=wording)], asker)
                    yield Dialog(turns=[*scene.turns[:at], asking, turn_of([said], other)])


def around_two_questions(meetings: Iterable[Dialog]) -> Iterator[Dialog]:
    """In real talk, two questions in one breath are mostly one, and get one reply."""
    for meeting in meetings:
        for at, turn in enumerate(meeting.turns):
            if sum(not QUESTIONS.isdisjoint(unit.acts) for unit in turn.units) > 1:
                first = max(0, at - 1)
                yield Dialog(turns=counted_from(first, meeting.turns[first : at + 5]))


def _whole_reply(turn: Turn, reply: Unit, link: Link) -> list[Unit]:
    """With the statement that goes on with it, which answers no other question."""
    head, _, rest = reply.text.partition(", ")
    units = [replace(reply, replies_to=link)]
    if " " in rest and " " not in head and reply.answer:  # As the model often cuts "Yes, it is".
        units = [replace(units[0], text=f"{head},"), Unit(rest, act="statement")]
    for unit in turn.units[turn.units.index(reply) + 1 :]:
        goes_on = units[-1].text.endswith(",") or (len(units) == 1 and "statement" in unit.acts)
        if unit.replies_to or unit.awaits or not goes_on:
            break
        units.append(unit)
    return [*units[:-1], replace(units[-1], text=re.sub(",$", ".", units[-1].text))]


def _long_words(unit: Unit) -> set[str]:
    words = (word.strip(".,?!") for word in unit.text.lower().split())
    return {word for word in words if len(word) >= _LEAST_SHARED_LETTERS and word.isalpha()}
