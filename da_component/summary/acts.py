"""What a summary takes an act to be. It goes by the act's name, so other tagsets can take part."""

from da_component.records.dialog import Unit

_BACKCHANNELS = ("acknowledge", "backchannel")
_PROPOSALS = frozenset(["request", "suggestion", "offer"])
# Said while the other goes on talking, these claim no turn either.
_REACTIONS = frozenset(["accept", "reject", "maybe", "assessment", "thanks", "other"])
_LONGEST_REACTION_WORDS = 3


def names_question(act: str) -> bool:
    return "question" in act.lower()


def names_backchannel(act: str) -> bool:
    return act.lower().startswith(_BACKCHANNELS)


def is_question(unit: Unit) -> bool:
    """Also "Shall I cancel it?", which is an offer, but not "Cancel it."."""
    acts = unit.acts
    if acts and names_question(acts[0]):
        return True
    return unit.awaits and (_PROPOSALS.isdisjoint(acts) or unit.text.endswith(("?", "？", "؟")))


def is_backchannel(unit: Unit) -> bool:
    return any(map(names_backchannel, unit.acts))


def is_listening(unit: Unit) -> bool:
    """Whether it can be said over another speaker without interrupting them."""
    short = len(unit.text.split()) <= _LONGEST_REACTION_WORDS
    return is_backchannel(unit) or (short and not _REACTIONS.isdisjoint(unit.acts))
