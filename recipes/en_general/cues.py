"""Label units with the cues that the networks learn besides the acts."""

from collections.abc import Iterable

from msgspec.structs import replace

from da_component import Dialog, Turn, Unit

ANSWERS = ("yes", "no", "unsure")
WANTS_YES = {"yes_no_question", "offer", "suggestion", "request"}
_MAY_AWAIT = WANTS_YES | {"wh_question", "choice_question", "not_understood"}
_MAY_PROMISE = {"offer", "statement", "accept"}


def with_cues(unit: Unit, **cues: bool) -> Unit:
    known = (unit.extra or {}).get("cues", {})
    return replace(unit, extra={**(unit.extra or {}), "cues": known | cues})


def marks_as_cues(scene: Dialog) -> Dialog:
    """In a scene, a mark that is absent is a label too."""

    def labelled(unit: Unit) -> Unit:
        answers = {answer: unit.answer == answer for answer in ANSWERS}
        return with_cues(unit, awaits=unit.awaits, promise=unit.promise, **answers)

    return replace(
        scene, turns=[replace(t, units=list(map(labelled, t.units))) for t in scene.turns]
    )


def acts_as_cues(dialog: Dialog) -> Dialog:
    """Where there are only acts, they still rule some cues out."""

    def labelled(unit: Unit) -> Unit:
        possible = {"awaits": _MAY_AWAIT, "promise": _MAY_PROMISE}
        ruled_out = [cue for cue, acts in possible.items() if acts.isdisjoint(unit.acts)]
        return with_cues(unit, **dict.fromkeys(ruled_out, False)) if unit.acts else unit

    return replace(
        dialog, turns=[replace(t, units=list(map(labelled, t.units))) for t in dialog.turns]
    )


def in_context(context: Iterable[Turn], turn: Turn) -> Dialog:
    """A dialog of which only the last turn is trained on."""
    shown = (replace(earlier, extra={"context_only": True}) for earlier in context)
    return Dialog(turns=[*shown, turn])
