"""A user's own corpus: talk at a help desk, with links, in a tagset that no shipped model has."""

import random

from da_component import Dialog, Link, Turn, Unit

WHERE, WHEN, CANCEL, FEE = (
    "Where do you live?",
    "When are you in?",
    "Shall I cancel it?",
    "Is there a fee?",
)
PLACE, TIME, PROMISE = "In Leeds.", "On Monday.", "You will get a refund."
CHATTER, WAIT, PARDON = "The weather is fine.", "One moment.", "Pardon?"
OPTIONS = {"linker": {"not_understood_acts": ["PARDON"]}}

_ACTS = {
    WHERE: "ASK_PLACE",
    WHEN: "ASK_TIME",
    CANCEL: "offer",
    FEE: "CHECK",
    PLACE: "PLACE",
    TIME: "TIME",
    PROMISE: "COMMIT",
    CHATTER: "CHAT",
    WAIT: "WAIT",
    PARDON: "PARDON",
    "Yes.": "YES",
    "No.": "NO",
}
_REPLIES = {WHERE: [PLACE], WHEN: [TIME], CANCEL: ["Yes.", "No."], FEE: ["Yes.", "No."]}


def desk_dialogs(count=80, seed=0):
    chance = random.Random(seed)
    return [Dialog(id=f"desk-{number}", turns=_turns(chance)) for number in range(count)]


def _turns(chance):
    turns = []

    def say(speaker, *units):
        turns.append(Turn(" ".join(unit.text for unit in units), speaker, units=list(units)))
        return [Link(len(turns) - 1, place) for place in range(len(units))]

    def reply(question, link):
        text = chance.choice(_REPLIES[question])
        return _unit(text, replies_to=link, answer={"Yes.": "yes", "No.": "no"}.get(text))

    for _ in range(3):
        asker, other = chance.sample(["agent", "caller"], 2)
        asked = chance.choice([[WHERE], [WHEN], [CANCEL], [CANCEL], [WHERE, WHEN], [WHEN, WHERE]])
        links = say(asker, *(_unit(text, awaits=True) for text in asked))
        detour = chance.choice(["none", "wait", "chat", "pardon", "fee"])
        if detour == "wait":
            say(other, _unit(WAIT))
        elif detour == "chat":
            for number in range(chance.randrange(1, 12)):
                say((other, asker)[number % 2], _unit(CHATTER))
        elif detour == "pardon":
            say(other, _unit(PARDON, repair="not_understood"))
            links = say(asker, *(_unit(text, awaits=True, repair="repeat") for text in asked))
        elif detour == "fee":
            say(asker, reply(FEE, *say(other, _unit(FEE, awaits=True))))
        replies = list(map(reply, asked, links))
        say(other, *chance.sample(replies, len(replies)))
        say(asker, chance.choice([_unit(PROMISE, promise=True), _unit(CHATTER), _unit(CHATTER)]))
    return turns


def _unit(text, **marks):
    return Unit(text, act=_ACTS[text], **marks)


def talk(tracker, *texts, conversation="c", first="agent"):
    """The two sides take turns."""
    speakers = ["agent", "caller"][:: 1 if first == "agent" else -1]
    return [tracker.track(text, conversation, speakers[n % 2]) for n, text in enumerate(texts)]
