"""Train a model on a base model, of which it keeps every part that the data does not replace."""

from collections.abc import Mapping
from dataclasses import replace

from msgspec import structs

from da_component.contracts.parts import NeverCuts
from da_component.contracts.registry import installed
from da_component.contracts.training_job import Progress, TrainingJob, load_part
from da_component.errors import InputError
from da_component.evaluation.evaluate import count_acts, count_segments
from da_component.evaluation.measures import SegmentCounts
from da_component.records.labels import count_labels
from da_component.records.view import TurnView
from da_component.settings import ADAPTED, DEFAULT_PARTS, NETWORK, Settings
from da_component.tagging.base_model import base_model
from da_component.tagging.manifest import TaggingDefaults, tagging_choices
from da_component.tagging.structure.layout import lay_out
from da_component.training.choice import Plan, builds_on_base
from da_component.training.comparison import Comparison
from da_component.training.corpus import Corpus
from da_component.training.draft import Draft
from da_component.training.examples import labelled_views
from da_component.training.labels import label_warnings
from da_component.training.report import Report, score_of
from da_component.training.structure import agrees_with_structure
from da_component.training.tuning import best_threshold, tune

_FEWEST_BOUNDARIES = 300
_BOUNDARY_F1_GAIN = 0.03


def train_on_base(
    plan: Plan,
    corpus: Corpus,
    codes: Mapping[str, str],
    settings: Settings,
    progress: Progress,
    report: Report,
) -> Draft:
    base, adapts = plan.base, plan.classifier == ADAPTED
    given = {*corpus.labels, *count_labels(corpus.dev if corpus.has_dev else ())}
    labels = list(codes) or sorted(given | {*base.labels} if adapts else given)
    if not (corpus.units or codes):
        raise InputError(
            "no unit has an act; label some, name the labels' column with --column act=NAME, or "
            "describe your codes with --codes."
        )
    for code in (code for code in codes if not (codes[code] or corpus.labels[code])):
        raise InputError(f"the code '{code}' has neither a description nor an example; add one.")
    described = [code for code in codes if codes[code]]
    report.warnings += label_warnings(corpus.labels, base.labels if adapts else described)
    job = _job(corpus, labels, codes, settings, progress)
    draft = Draft.on(base, labels, _tagging(plan, job), settings.threads)
    for view in job.train + job.dev if draft.manifest.settings.structure else ():
        lay_out(view)

    comparison = Comparison(plan, corpus, draft, job, report)
    # Corrections are the units that were hardest, so a score on them would mislead too.
    draft = comparison.best(scored=corpus.has_dev or not (adapts and corpus.guesses))
    if adapts:
        _report_adaptation(plan, corpus, draft, comparison.views, report)
    classifier = draft.manifest.plugins.classifier or ""
    draft = _with_segmenter(draft, corpus, job, report)
    if corpus.units and (settings.sequence_model or not draft.manifest.plugins.sequence_model):
        weighs = not (corpus.is_small or builds_on_base(classifier))
        job = replace(
            job, parts={"classifier": draft.model().pipeline.classifier} if weighs else {}
        )
        name = settings.sequence_model or DEFAULT_PARTS["sequence_model"]
        draft = draft.with_part(job, "sequence model", name)
        if weighs:
            kept = structs.replace(settings, threshold=draft.manifest.settings.threshold)
            draft = Draft(
                tune(draft.manifest, draft.files.contents, corpus.dev, kept, progress), draft.files
            )
    for name in settings.annotators:
        job = replace(job, parts={"classifier": draft.model().pipeline.classifier})
        draft = draft.with_part(job, "annotator", name)
    if not builds_on_base(classifier) and plan.languages:
        report.reasons.append(f"It gives acts only in the data's own {', '.join(plan.languages)}.")
        draft = draft.changed(languages=plan.languages)
    data = {"train": {"dialogs": len(corpus.dialogs), "units": corpus.units}}
    scores = draft.manifest.scores
    if (score := report.score) and not scores:
        measures = {"accuracy": score.accuracy, "mean_recall": score.mean_recall}
        scores = {"cross_validation" if corpus.is_small else "dev": measures}
    languages = settings.languages or draft.manifest.languages
    return draft.changed(languages=languages, data=data, scores=scores)


def _job(
    corpus: Corpus,
    labels: list[str],
    codes: Mapping[str, str],
    settings: Settings,
    progress: Progress,
) -> TrainingJob:
    tagging = TaggingDefaults(**tagging_choices(settings))
    train, dev = (
        (labelled_views(corpus.train, tagging), labelled_views(corpus.dev, tagging))
        if corpus.has_cuts
        else ([], [])
    )
    if corpus.has_cuts and not dev:
        raise InputError("no turn of the development data has `units` or an `act`.")
    minor = [*tagging.courtesy_acts, *tagging.filler_acts]
    return TrainingJob(
        train, dev, labels, {}, settings, progress=progress, minor_acts=minor, codes=codes
    )


def _tagging(plan: Plan, job: TrainingJob) -> TaggingDefaults:
    """The base's settings, as far as they hold for other labels and cuts, and the user's."""
    own, views = plan.base.manifest.settings, job.train + job.dev
    if job.labels != plan.base.labels:
        own = structs.replace(own, rescore=False, decoding="threshold")
    cut = any(len(view.spans) > 1 for view in views)
    if _never_cuts(job.settings.segmenter) or (
        cut and not agrees_with_structure(views, job.labels)
    ):
        own = structs.replace(own, structure=False)
    return structs.replace(own, **tagging_choices(job.settings))


def _never_cuts(name: str | None) -> bool:
    segmenter = name and installed().load("segmenter", name)
    return isinstance(segmenter, NeverCuts) and segmenter.never_cuts


def _with_segmenter(draft: Draft, corpus: Corpus, job: TrainingJob, report: Report) -> Draft:
    """The base's, unless another is named or cuts the held-out turns clearly better."""

    def tuned(other: Draft) -> Draft:
        if job.settings.threshold is not None or not corpus.has_cuts:
            return other
        return other.with_settings(threshold=best_threshold(other.cutter(), corpus.dev))

    def boundary_f1(other: Draft) -> float:
        total = SegmentCounts()
        for counts in count_segments(other.cutter(), corpus.dev):
            total += counts
        return total.measures()["boundary_f1"] or 0.0

    if named := job.settings.segmenter:
        if not (job.train or _never_cuts(named)):
            raise InputError(f"the segmenter '{named}' needs labelled units to learn from.")
        return tuned(draft.with_part(job, "segmenter", named))
    base, boundaries = base_model(draft.files).manifest.name, corpus.boundaries()
    if boundaries < _FEWEST_BOUNDARIES:
        shown = "too few cuts to learn from" if boundaries else "no cuts of its own"
        report.reasons.append(f"The data shows {shown}, so turns are cut as {base} cuts them.")
        return draft
    name = NETWORK if draft.manifest.plugins.classifier == NETWORK else DEFAULT_PARTS["segmenter"]
    options = [
        (f"Turns are cut as {base} cuts them", draft),
        (f"Turns are cut by {base}, at a threshold that suits the data", tuned(draft)),
        (
            f"Turns are cut by {name}, trained on the data",
            tuned(draft.with_part(job, "segmenter", name)),
        ),
    ]
    scores = [boundary_f1(option) for _, option in options]
    best = max(range(len(options)), key=lambda n: scores[n] - n * _BOUNDARY_F1_GAIN)
    others = f", against {scores[0]:.0%} for {base} as it is" if best else ""
    report.reasons.append(f"{options[best][0]}: boundary F1 is {scores[best]:.0%}{others}.")
    return options[best][1]


def _report_adaptation(
    plan: Plan, corpus: Corpus, draft: Draft, views: list[TurnView], report: Report
) -> None:
    name, base = plan.base.manifest.name, base_model(draft.files)
    if report.score:
        dialogs = corpus.dialogs if corpus.is_small else corpus.dev
        unchanged = score_of(list(count_acts(plan.base, dialogs)))
        report.compared = {ADAPTED: report.score} | ({name: unchanged} if unchanged else {})
        report.reasons.append(
            f"If these labels began as the output of {name}, the scores below are too high."
        )
        return
    adapted = load_part("classifier", ADAPTED, draft.files.folder("classifier"))
    corrections = learnt = 0
    for view, before in zip(views, base.classify(views)):
        acts = [base.labels[best] for best in before.acts.argmax(1)]
        if wrong := [n for n, u in enumerate(view.reference) if u.acts and acts[n] not in u.acts]:
            after = adapted.classify([view])[0].acts.argmax(1)
            corrections += len(wrong)
            learnt += sum(adapted.labels[after[n]] in view.reference[n].acts for n in wrong)
    report.reasons.append(
        f"{corrections:,} of the {corpus.units:,} acts differ from those of {name}. The new model "
        f"gives your act for {learnt:,} of them."
    )
