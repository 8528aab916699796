"""A colour for each act. Colour is never the only sign of one."""

from collections.abc import Iterable

# Hue and saturation. Kindred acts have kindred hues, and the commonest are the quietest.
_DEFAULT_TAGSET = {
    "": (0, 0),
    "statement": (215, 22),
    "assessment": (48, 90),
    "yes_no_question": (205, 90),
    "choice_question": (185, 75),
    "wh_question": (232, 80),
    "request": (24, 95),
    "suggestion": (38, 90),
    "offer": (168, 65),
    "accept": (135, 55),
    "reject": (355, 80),
    "maybe": (70, 55),
    "acknowledge": (100, 35),
    "not_understood": (8, 50),
    "greeting": (275, 65),
    "goodbye": (260, 45),
    "thanks": (300, 55),
    "apology": (328, 65),
    "hold": (40, 22),
    "abandoned": (15, 12),
    "other": (0, 0),
}
_GOLDEN_ANGLE = 137.5


class Colours:
    def __init__(self, labels: Iterable[str] = ()) -> None:
        self._others: dict[str, int] = {}
        for label in labels:
            self(label)

    def __call__(self, act: str) -> tuple[int, int]:
        if known := _DEFAULT_TAGSET.get(act.partition("|")[0]):
            return known
        place = self._others.setdefault(act, len(self._others))
        return round(200 + place * _GOLDEN_ANGLE) % 360, (75, 45)[place // 8 % 2]
