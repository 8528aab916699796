"""Train the linker: the marks of units, then the links, then the thresholds."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct, field
from msgspec.structs import replace

from da_builtins.linker.annotator import Linker
from da_builtins.linker.features import COMPARED_CHARACTERS, Features, own_texts, wording_of
from da_builtins.linker.fitting import fit_choices, fit_marks, fit_terms
from da_builtins.linker.lessons import Lesson, Observed, disturbed, observe
from da_builtins.linker.lexical import NEW, answer_terms
from da_builtins.linker.network import Network
from da_builtins.linker.pupil import Pupil
from da_builtins.linker.screening import IDLE_CONFIDENCE
from da_builtins.linker.spec import ANSWERS, MARKS, Spec
from da_component.plugin import Floats, InputError, Link, PartFiles, TrainingJob, Turn

_CUES = ("awaits", "promise", "yes", "no", "unsure")
_UNIT_WIDTH, _PAIR_WIDTH = 16, 32
# Weighed like the others, these marks are nearly always right, and often missed.
_RARE, _RARE_WEIGHT = ("promise", "repeat"), 3.0
_NEVER = 2.0
_HARDLY, _SELDOM, _OFTEN = 0.03, 0.08, 0.25
_ENOUGH_ANSWERS, _ENOUGH_RESTATEMENTS = 20, 30
_ENOUGH_FOR_WORDS = 1000
_ANSWER_CLASSES = (*ANSWERS, None)
_ANSWER_SHAPE, _RESTATEMENT_SHAPE = (2**16, len(_ANSWER_CLASSES)), (2**13, 3)
_ANSWER_PENALTY, _RESTATEMENT_PENALTY = 0.15, 0.3


class Options(Struct, frozen=True):
    not_understood_acts: list[str] = field(default_factory=lambda: ["not_understood"])
    answer_precision: float = 0.9
    link_threshold: float = 0.3


def train_on_job(job: TrainingJob) -> None:
    if "classifier" not in job.parts:
        raise InputError("the linker learns from acts, and no unit of the corpus has an `act`.")
    train, dev = (observe(views, job.parts["classifier"]) for views in (job.train, job.dev))
    lesson = Lesson(train, dev)
    train_linker([lesson], job.labels, job.files, job.options(Options), job.settings.seed)


def train_linker(
    lessons: Sequence[Lesson], labels: list[str], files: PartFiles, options: Options, seed: int = 0
) -> None:
    chance = random.Random(seed)
    shown = [
        [disturbed(dialog, chance) for _ in range(lesson.copies) for dialog in lesson.train]
        for lesson in lessons
    ]
    cued = {c for lesson in lessons for d in lesson.train for v in d for u in v.cues for c in u}
    cues = [cue for cue in _CUES if cue in cued]
    spec = _spec(lessons, labels, cues, options)
    pupil = Pupil(spec, _fit_units(spec, shown, seed))
    # First it follows the labelled links, and then its own, to learn to live with its errors.
    for pupil.follows_labels in (True, False):
        for lesson, dialogs in zip(lessons, shown):
            pupil.study(lesson, dialogs)
        if max(pupil.choices.right, default=-1) < 0:
            raise InputError(
                "the linker has nothing to learn: no unit has a `replies_to` that names a unit of "
                "another speaker in one of the turns before it."
            )
        pupil.pairs = fit_choices(pupil.choices, len(ANSWERS), _PAIR_WIDTH, seed)
        if pupil.follows_labels:
            _fit_restatements(pupil, files)
    answered = [lesson for lesson in lessons if any(unit.answer for unit in lesson.labelled())]
    _fit_answers(pupil, answered, files)
    indirect, direct = _answer_thresholds(pupil, answered, options.answer_precision)
    spec = replace(pupil.spec, answer_threshold=indirect, direct_answer_threshold=direct)
    files.write_json("spec.json", spec)
    for name, network in (("units", pupil.units), ("pairs", pupil.pairs)):
        files.write_arrays(f"{name}.safetensors", network.arrays())


def _spec(lessons: Sequence[Lesson], labels: list[str], cues: list[str], options: Options) -> Spec:
    """With the acts sorted by how often they ask or promise, and how often they reply."""
    units, marked, replies, sure, sure_replies = (Counter[str]() for _ in range(5))
    for dialog in (dialog for lesson in lessons for dialog in lesson.train):
        replied_to = {unit.replies_to for view in dialog for unit in view.reference}
        for view in dialog:
            for place, (unit, label) in enumerate(zip(view.turn.units, view.reference)):
                asks = label.awaits or Link(view.turn.index or 0, place) in replied_to
                units[act := str(unit.act)] += 1
                marked[act] += asks or label.promise
                replies[act] += label.replies_to is not None
                if unit.scores.get(act, 1) >= IDLE_CONFIDENCE:
                    sure[act] += 1
                    sure_replies[act] += label.replies_to is not None
    plain = sorted(act for act in labels if marked[act] < _SELDOM * units[act])
    lost = options.not_understood_acts
    return Spec(
        labels,
        cues,
        lost,
        plain,
        options.link_threshold,
        reply_acts=sorted(act for act in labels if replies[act] > _OFTEN * units[act]),
        idle_acts=[a for a in plain if sure_replies[a] < _HARDLY * sure[a] and a not in lost],
    )


def _fit_units(spec: Spec, shown: list[list[Observed]], seed: int) -> Network:
    features = Features(spec.labels, spec.cues, spec.not_understood_acts)
    rows, truths = zip(*(_unit_examples(features, dialogs) for dialogs in shown))
    weights = np.concatenate([np.broadcast_to(truth.any(0), truth.shape) for truth in truths])
    truth = np.concatenate(truths)
    replied_to, awaits = MARKS.index("replied_to"), MARKS.index("awaits")
    if not truth[:, awaits].any():
        truth[:, awaits], weights[:, awaits] = truth[:, replied_to], weights[:, replied_to]
    weights = weights * np.where(truth, [_RARE_WEIGHT if m in _RARE else 1.0 for m in MARKS], 1.0)
    network = fit_marks(np.concatenate(rows), truth, weights, _UNIT_WIDTH, seed)
    # A mark that no corpus has is never given.
    network.output[:, ~truth.any(0)] = 0
    return network


def _unit_examples(features: Features, dialogs: Sequence[Observed]) -> tuple[Floats, Floats]:
    rows: list[Floats] = []
    truth = []
    for dialog in dialogs:
        replied_to = {unit.replies_to for view in dialog for unit in view.reference}
        context: list[Turn] = []
        for view in dialog:
            view.context = context[-Linker.context_turns :]
            puzzled = features.follows_puzzlement(view)
            said = own_texts(view)
            for place, unit in enumerate(view.turn.units):
                row = features.of_unit(view, place, wording_of(unit.text, *said), puzzled)
                rows.append(np.array(row + features.of_rest(view, place), np.float32))
            truth += [
                (
                    Link(view.turn.index or 0, n) in replied_to,
                    u.awaits,
                    u.promise,
                    u.repair == "repeat",
                )
                for n, u in enumerate(view.reference)
            ]
            context.append(view.turn)
    return np.array(rows), np.array(truth, float)


def _fit_restatements(pupil: Pupil, files: PartFiles) -> None:
    examples = pupil.second_questions
    if sum(relation != NEW for _, relation in examples) >= _ENOUGH_RESTATEMENTS:
        pupil.restatements = fit_terms(examples, _RESTATEMENT_SHAPE, _RESTATEMENT_PENALTY)
        pupil.spec = replace(pupil.spec, finds_restatements=True)
        files.write_arrays("restatements.safetensors", pupil.restatements._asdict())


def _fit_answers(pupil: Pupil, lessons: Sequence[Lesson], files: PartFiles) -> None:
    """For the languages that have enough replies. One such as "If I can." amounts to none."""
    found: dict[str | None, dict[tuple[str, str], int]] = {}
    for dialog in (dialog for lesson in lessons for dialog in lesson.train):
        texts = {
            Link(view.turn.index or 0, place): unit.text[-COMPARED_CHARACTERS:].lower()
            for view in dialog
            for place, unit in enumerate(view.reference)
        }
        for view in dialog:
            for unit in view.reference:
                if unit.replies_to and (asked := texts.get(unit.replies_to)):
                    pair = asked, unit.text.lower()
                    found.setdefault(view.language, {})[pair] = _ANSWER_CLASSES.index(unit.answer)
    if languages := [code for code, pairs in found.items() if len(pairs) >= _ENOUGH_FOR_WORDS]:
        examples = [(answer_terms(*p), n) for code in languages for p, n in found[code].items()]
        pupil.answers = fit_terms(examples, _ANSWER_SHAPE, _ANSWER_PENALTY, prior_share=0.5)
        pupil.spec = replace(pupil.spec, answer_languages=languages)
        files.write_arrays("answers.safetensors", pupil.answers._asdict())


def _answer_thresholds(
    pupil: Pupil, lessons: Sequence[Lesson], precision: float
) -> tuple[float, float]:
    """The lowest at which indirect and direct development answers are right often enough."""
    if not lessons:
        return _NEVER, _NEVER
    given: tuple[list[tuple[float, bool]], ...] = [], []
    for lesson in lessons:
        for direct, probability, is_right in pupil.examine(lesson):
            given[direct].append((probability, is_right))
    return _lowest_threshold(given[False], precision), _lowest_threshold(given[True], precision)


def _lowest_threshold(given: list[tuple[float, bool]], precision: float) -> float:
    """Too few answers to tell by leave it to the network's own probability."""
    if len(given) < _ENOUGH_ANSWERS:
        return precision
    threshold, right = precision, 0
    for count, (probability, is_right) in enumerate(sorted(given, reverse=True), 1):
        right += is_right
        if count >= _ENOUGH_ANSWERS and right >= precision * count:
            threshold = probability
    return max(0.5, round(threshold, 3))
