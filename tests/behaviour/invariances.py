"""Changes to a case that must leave its cuts and acts as they were."""

import re
from collections.abc import Callable
from dataclasses import dataclass

_OPENS_A_MESSAGE = {"yes_no_question", "choice_question", "wh_question", "request", "statement"}


@dataclass(frozen=True)
class Change:
    """`rewrite` is applied to every turn and to every unit. `front` goes before the whole."""

    rewrite: Callable[[str], str] = str
    front: str = ""

    def of(self, script):
        if self.front.endswith(", ") and not re.match(r"I\b", script):
            script = script[0].lower() + script[1:]
        return self.front + self.rewrite(script)


def _case(case, slots, draw):
    return Change(draw.choice([str.lower, str.upper]))


def _spacing(case, slots, draw):
    pattern, replacement = draw.choice(
        [
            (r"(?<=\w) (?=\w)", "  "),
            (r"(?<=\w) (?=\w)", "\u00a0"),
            (r"(?<=\w)(?=[?!？！؟])", " "),
            (r"(?<=[.?!。？！]) ?(?=\w\w)(?<!\w\.)", "  "),
            (r"\A|\Z", " "),
            (r"\Z", "\n"),
        ]
    )
    return Change(lambda text: re.sub(pattern, replacement, text))


def _apostrophes(case, slots, draw):
    apostrophe = draw.choice(["’", ""])
    # Without theirs, "I'll" and "we're" would be other words.
    return Change(lambda text: re.sub(r"(?<=\w)'(?=[stm]\b)", apostrophe, text))


def _names(case, slots, draw):
    # Only Latin letters go on a name, since particles follow it with no space in Korean.
    names, other = f"(?:{'|'.join(slots['name'])})(?![a-z])", draw.choice(slots["other_name"])
    return Change(lambda text: re.sub(names, other, text))


def _numbers(case, slots, draw):
    digits = str.maketrans("123456789", "".join(draw.sample("123456789", 9)))
    return Change(lambda text: text.translate(digits))


def _courtesy(case, slots, draw):
    has_context = " >> " in case.script
    if has_context or case.expected[0].acts[0] not in _OPENS_A_MESSAGE:
        return Change()
    return Change(front=draw.choice(slots["courtesy"]).replace("_", " "))


INVARIANCES = {
    "same in any case": _case,
    "same with any spacing": _spacing,
    "same with any apostrophe": _apostrophes,
    "same with other names": _names,
    "same with other numbers": _numbers,
    "same after a courtesy": _courtesy,
}
