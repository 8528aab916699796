"""Numbers read out in groups. Whether the speaker is done depends on what they were asked for."""

from collections.abc import Iterator
from random import Random

from da_component import Dialog, Unit
from recipes.en_general.cues import in_context
from recipes.en_general.moments import in_progress
from recipes.en_general.written_text import turn_of

# What is asked for, and the sizes of the groups in which people say it.
_NUMBERS = {
    "phone number|mobile number|cell number|contact number|callback number|telephone number": [
        (3, 3, 4),
        (3, 3, 2, 2),
        (5, 3, 3),
    ],
    "card number|credit card number|debit card number|sixteen digit number": [(4, 4, 4, 4)],
    "account number|policy number|member number|customer number": [(4, 4), (3, 3, 3), (3, 3, 4)],
    "social security number|routing number": [(3, 2, 4), (3, 3, 3)],
    "sort code|six digit code|verification code": [(2, 2, 2), (3, 3)],
    "zip code|zip|billing zip code|five digit zip": [(3, 2), (2, 3)],
    "last four digits|four digit PIN|card's last four|PIN": [(2, 2)],
    "security code|three digit code|CVV|area code|extension|room number": [(3,)],
}
_QUESTIONS = [
    ("What's your {}?", "wh_question"),
    ("And the {}?", "wh_question"),
    ("And what is the {} on the account?", "wh_question"),
    ("What's the best {} for you?", "wh_question"),
    ("Can I get your {}, please?", "request"),
    ("Could you read me the {}?", "request"),
    ("Please say your {}.", "request"),
    ("I'll just need your {} to look that up.", "request"),
]
_OPENINGS = ["", "", "", "It's ", "it's ", "That's ", "Uh, ", "It is ", "My {} is ", "Um, it's "]
DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def dictations(count: int, draw: Random) -> Iterator[Dialog]:
    for names in draw.choices(list(_NUMBERS), [5, 2, 2, 1, 1, 2, 2, 2], k=count):
        name, sizes = draw.choice(names.split("|")), draw.choice(_NUMBERS[names])
        groups = ["".join(draw.choices("0123456789", k=size)) for size in sizes]
        done = len(groups) == 1 or draw.random() < 0.5
        said = groups if done else groups[: draw.randrange(1, len(groups))]
        text = draw.choice(_OPENINGS).format(name) + _as_recognised(said, draw)
        question, act = draw.choice(_QUESTIONS)
        answer = in_progress(turn_of([Unit(text, act="statement")], "B"), draw, complete=done)
        yield in_context([turn_of([Unit(question.format(name), act=act)], "A")], answer)


def _as_recognised(groups: list[str], draw: Random) -> str:
    form = draw.random()
    if form < 0.35:
        return draw.choice([" ", " ", "-", ""]).join(groups)
    names = list("0123456789") if form < 0.45 else [draw.choice(["zero", "oh"]), *DIGITS[1:]]
    spelt = (" ".join(names[int(digit)] for digit in group) for group in groups)
    return draw.choice([" ", ", "]).join(spelt)
