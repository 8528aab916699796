"""Train the classifier of a model on a base: measure those that suit, and keep the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt

from msgspec import structs

from da_component.contracts.training_job import TrainingJob
from da_component.errors import InputError, MissingExtraError
from da_component.evaluation.evaluate import count_acts
from da_component.evaluation.measures import ActCounts
from da_component.records.labels import is_guess
from da_component.records.view import TurnView
from da_component.settings import DEFAULT_PARTS, NETWORK
from da_component.tagging.base_model import base_model
from da_component.training.base_views import base_views, is_labelled
from da_component.training.choice import Plan, builds_on_base
from da_component.training.corpus import Corpus
from da_component.training.cross_validation import cross_validate, into_folds, with_tuning_fold
from da_component.training.draft import Draft
from da_component.training.report import Report, score_of

# Past this many units, a network takes more than a few minutes.
_MOST_UNITS_FOR_NETWORK = 20_000
_MOST_COMPARED_TURNS = 2000
_FEWEST_TO_SCORE = 10


@dataclass
class Comparison:
    plan: Plan
    corpus: Corpus
    draft: Draft
    job: TrainingJob
    """For the parts that learn from the data alone."""
    report: Report

    def __post_init__(self) -> None:
        dialogs = self.corpus.dialogs if self.corpus.is_small else self.corpus.train
        if self.plan.has_rivals:
            dialogs = dialogs[:: self.corpus.units // _MOST_UNITS_FOR_NETWORK + 1]
        self._by_dialog = list(base_views(self.plan.base, base_model(self.draft.files), dialogs))
        views = [view for views in self._by_dialog for view in views]
        self.views = list(filter(is_labelled, views))
        """The labelled turns, as the base saw them."""
        if not (self.views or any(self.job.codes.values())):
            raise InputError("no labelled turn is in a language that the base model reads.")
        self._on_base = replace(
            self.job,
            train=self.views,
            dev=self.views,
            files=self.draft.files,
            unlabelled=[view for view in views if not is_labelled(view)],
        )

    def best(self, scored: bool) -> Draft:
        own = self.plan.classifier
        if scored and not self.corpus.is_small:
            return self._on_development_data()
        folds = into_folds([checked for views in self._by_dialog if (checked := _checked(views))])
        if not scored or len(folds) < 2 or self.corpus.checked_units < _FEWEST_TO_SCORE:
            return self.draft.with_part(self._on_base, "classifier", own)
        rivals = [DEFAULT_PARTS["classifier"]] if self.plan.has_rivals else []
        results = {n: cross_validate(self._on_base, n, folds, n != own) for n in (own, *rivals)}
        name = self._choose(results, f"{len(folds)}-fold cross-validation")
        job = self._on_base if name == own else with_tuning_fold(self._on_base, folds, True)
        return self.draft.with_part(job, "classifier", name)

    def _on_development_data(self) -> Draft:
        own, dev = self.plan.classifier, self.corpus.dev
        drafts = {own: self.draft.with_part(self._on_base, "classifier", own)}
        if self.plan.has_rivals:
            counting = DEFAULT_PARTS["classifier"]
            drafts[counting] = self.draft.with_part(self.job, "classifier", counting)
            drafts |= self._network()
        trial = dev[:: sum(len(dialog.turns) for dialog in dev) // _MOST_COMPARED_TURNS + 1]
        results = {name: list(count_acts(draft.model(), trial)) for name, draft in drafts.items()}
        return drafts[self._choose(results, "development data")]

    def _network(self) -> dict[str, Draft]:
        settings, reasons = self.job.settings, self.report.reasons
        if self.corpus.is_few:
            return {}
        if self.corpus.units > _MOST_UNITS_FOR_NETWORK:
            reasons.append(f"{NETWORK} may well do better, but takes long; name it to train it.")
            return {}
        if self.plan.languages[:1] in ([], ["en"]):
            settings = structs.replace(settings, options={NETWORK: {"start_from": settings.base}})
        try:
            job = replace(self.job, settings=settings)
            return {NETWORK: self.draft.with_part(job, "classifier", NETWORK)}
        except MissingExtraError as error:
            reasons.append(f"{NETWORK} was not tried, since {error}")
            return {}

    def _choose(self, results: dict[str, list[ActCounts]], method: str) -> str:
        own = name = self.plan.classifier
        scores = {name: score for name, counts in results.items() if (score := score_of(counts))}
        if len(scores) > 1:
            # It alone carries over to the base's other languages, so luck must not unseat it.
            margin = 0.5 / sqrt(scores[own].units)
            name = max(scores, key=lambda each: scores[each].merit + margin * builds_on_base(each))
            self.report.compared = scores
            best = max(scores, key=lambda each: scores[each].merit)
            self.report.reasons.append(
                f"Of the classifiers that suit {self.corpus.units:,} examples, "
                + (f"{name} did best." if name == best else f"none did clearly better than {name}.")
            )
        self.report.measure(results[name], method)
        return name


def _checked(views: Sequence[TurnView]) -> list[TurnView]:
    """The turns that have a person's labels, with no others."""
    found = []
    for view in views:
        units = [structs.replace(u, act=None) if is_guess(u) else u for u in view.reference]
        found.append(replace(view, reference=units))
    return list(filter(is_labelled, found))
