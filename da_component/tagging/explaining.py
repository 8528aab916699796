"""Why each unit of a tagged turn got its act."""

from collections.abc import Sequence

from da_component.contracts.parts import Explains, Explanation
from da_component.errors import InputError, ModelError
from da_component.records.dialog import Turn
from da_component.records.language import language_code
from da_component.records.reference import without_reference
from da_component.tagging.occlusion import explain_by_occlusion
from da_component.tagging.pipeline import NewTurn, Pipeline
from da_component.tagging.structure.layout import UNSPOKEN_ACT

_SHOWN_AS = {"code": "code", "table": "a table", "JSON": "JSON", "heading": "a heading"}


def explain(pipeline: Pipeline, turn: Turn, context: Sequence[Turn]) -> list[Explanation]:
    classifier = pipeline.classifier
    if classifier is None:
        raise ModelError(f"{pipeline.model_id} has no classifier, so it has no acts to explain.")
    step = pipeline.first_step(NewTurn(without_reference(turn), keep_units=True))
    view = step.view
    if not view.words:
        return []
    if not view.spans:
        raise InputError("only a tagged turn can be explained; tag it first.")
    language = language_code(turn.language)
    if pipeline.languages and not pipeline.languages.reads(language):
        reason = pipeline.languages.refusal(language)
        return [Explanation([reason], {"language": language}) for _ in view.spans]
    recent = context[max(0, len(context) - classifier.context_turns) :]
    view.context = list(map(without_reference, recent))
    if isinstance(classifier, Explains):
        explanations = classifier.explain(view)
    else:
        explanations = explain_by_occlusion(classifier, view)
    if pipeline.settings.rescore and turn.known_act is None:
        own_choices = classifier.classify([view])[0].acts.argmax(1).tolist()
        for explanation, unit, choice in zip(explanations, turn.units, own_choices):
            if unit.act not in (None, classifier.labels[choice]):
                explanation.lines.append(f"The acts around it then tipped it to {unit.act}.")
                explanation.details["rescored_to"] = unit.act
    if step.layout and UNSPOKEN_ACT in classifier.labels:
        for number, span in enumerate(view.spans):
            if kind := step.layout.unspoken.get(span):
                line = f"{UNSPOKEN_ACT}, because it is {_SHOWN_AS[kind]}."
                explanations[number] = Explanation([line], {"act": UNSPOKEN_ACT, "structure": kind})
    return explanations
