"""A small made-up corpus that every plugin should be able to learn."""

import random

from da_component.records.dialog import Dialog, Turn, Unit, Word

THINGS = ["order", "ticket", "parcel", "table", "room", "card"]
DAYS = ["Monday", "Tuesday", "Friday", "Sunday"]
PHRASES = {
    "greeting": ["Hello.", "Good morning.", "Hi there."],
    "request": ["Please cancel my {thing}.", "Book a {thing} for {day}."],
    "yes_no_question": ["Is the {thing} ready?", "Are you open on {day}?"],
    "wh_question": ["Where is my {thing}?", "How much is the {thing}?"],
    "statement": ["The {thing} comes on {day}.", "I lost my {thing}."],
    "accept": ["Yes.", "Sure.", "Yes, of course."],
    "reject": ["No.", "Not really."],
    "thanks": ["Thanks.", "Thank you very much."],
    "goodbye": ["Bye.", "See you later."],
}
FORWARD = {"request": "directive", "yes_no_question": "question", "wh_question": "question"}
EXCHANGES = [
    (["yes_no_question"], ["accept", "statement"]),
    (["statement", "yes_no_question"], ["reject"]),
    (["wh_question"], ["statement"]),
    (["thanks", "request"], ["accept"]),
]


def toy_dialogs(count: int = 40, seed: int = 0, timed: bool = False) -> list[Dialog]:
    """Customer-service dialogs with nine acts, two dimensions and, if `timed`, word times."""
    draw = random.Random(seed)
    return [Dialog(id=f"toy-{n}", turns=_turns(draw, timed)) for n in range(count)]


def _turns(draw: random.Random, timed: bool) -> list[Turn]:
    middle = [acts for exchange in draw.choices(EXCHANGES, k=3) for acts in exchange]
    plan = [["greeting"], ["greeting", "statement"], *middle, ["thanks", "goodbye"]]
    turns, clock = [], 0.0
    for number, acts in enumerate(plan):
        units, words = [], []
        for act in acts:
            text = draw.choice(PHRASES[act]).format(
                thing=draw.choice(THINGS), day=draw.choice(DAYS)
            )
            social = "social" if act in ("greeting", "thanks", "goodbye") else "task"
            dimensions = {"level": social, "forward": FORWARD.get(act, "NA")}
            units.append(Unit(text, act=act, dimensions=dimensions))
            for word in text.split():
                end = clock + 0.06 * len(word) + draw.uniform(0, 0.05)
                words.append(Word(word, round(clock, 3), round(end, 3)))
                clock = end + draw.uniform(0, 0.04)
            clock += draw.uniform(0.3, 0.7)
        text = " ".join(unit.text for unit in units)
        speaker = ("user", "agent")[number % 2]
        turns.append(Turn(text, speaker, words=words if timed else None, units=units))
    return turns
