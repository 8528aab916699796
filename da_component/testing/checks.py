"""Train a model around one plugin, and hold the plugin to the rules that every part must keep."""

import dataclasses
import pickle
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from msgspec.structs import replace

from da_component.contracts.hookspecs import PartKind
from da_component.contracts.parts import Explains, Explanation
from da_component.evaluation.evaluate import evaluate
from da_component.records.dialog import Dialog, Turn, Word
from da_component.records.reference import without_labels
from da_component.records.turn_json import decode_turn, encode_turn
from da_component.records.view import Floats, TurnView
from da_component.tagging.model import Model, load_model
from da_component.tagging.pipeline import Conversation, NewTurn, Step
from da_component.testing.corpus import toy_dialogs
from da_component.testing.watchers import Watcher, is_json, require
from da_component.training.examples import labelled_views
from da_component.training.train import train

_TOLERANCE = 1e-4
_LONG_TURN_WORDS = 3000
_PICKLE = re.compile(rb"\x80[\x02-\x05].*\.|PK\x03\x04.*data\.pkl.*", re.DOTALL)
_ODD_TEXTS = [
    *("", "?", "... -- !", "yes", "YES 3.50 #42 <b>", "no\tline\nbreaks\u00a0here", "\u200b \x00"),
    *("😀", "👍🏽 ok 👨‍👩‍👧", "请问几点开门？", "مرحبا، كيف حالك؟", "नमस्ते। İß e\u0301", "x" * 5000),
]


def check_plugin(
    kind: PartKind,
    name: str,
    *,
    dialogs: Sequence[Dialog] | None = None,
    learns: bool = True,
    **settings: Any,
) -> Model:
    """Raise ConformanceError at the first rule that the installed plugin breaks.

    `dialogs` replaces the toy corpus, `learns=False` excuses a plugin from beating the trivial
    baselines, and `settings` go to `train`. The trained model is returned for further tests.
    """
    several = kind == "annotator"
    field = "annotators" if several else kind.replace(" ", "_")
    dialogs = list(dialogs or toy_dialogs(48, timed=True))
    spared = max(1, len(dialogs) // 8)
    test, labelled = dialogs[:spared], [_loosely_labelled(dialogs[spared]), *dialogs[spared + 1 :]]
    if kind == "sequence model":
        settings = {**settings, "rescore": True, "decoding": "joint"}
    if kind == "language identifier":
        settings = {"languages": ["en"], **settings}
    trained = train(labelled, **{**settings, field: [name] if several else name})

    model = trained.with_settings()
    part, watcher = _watch(model, field)
    plain = [replace(d, turns=[without_labels(turn) for turn in d.turns]) for d in test]
    plain.append(_odd_dialog(model.labels))
    expected = _in_a_batch(model, plain)

    _check_turn_by_turn(model, plain, expected)
    _check_threads(model, plain, expected)
    _check_copies(trained, plain, expected)
    if not several:
        _check_blind_to_labels(kind, watcher, test)
    _check_hard_turns(model, plain[0])
    if isinstance(part, Explains):
        _check_explanations(trained, plain)
    for lines in trained.describe().values():
        require(all(isinstance(line, str) for line in lines), "describe must give lines of text.")
    if learns:
        _check_learning(kind, trained, test)
    return trained


def _watch(model: Model, field: str) -> tuple[Any, Watcher]:
    """Put a watcher in the place of one part, and return both."""
    pipeline, labels, dimensions = model.pipeline, model.labels, model.manifest.dimensions
    if field == "language_identifier":
        languages: Any = pipeline.languages
        part, languages.identifier = languages.identifier, Watcher(languages.identifier, labels, {})
        return part, languages.identifier
    part = pipeline.annotators[0] if field == "annotators" else getattr(pipeline, field)
    watcher = Watcher(part, labels, dimensions)
    watched: Any = [watcher] if field == "annotators" else watcher
    model.pipeline = dataclasses.replace(pipeline, **{field: watched})
    return part, watcher


def _check_turn_by_turn(model: Model, dialogs: list[Dialog], expected: list[Any]) -> None:
    """The conversations take turns, and each history goes through JSON as it does in a store."""
    histories: list[list[Turn]] = [[] for _ in dialogs]
    outcomes: list[list[Any]] = [[] for _ in dialogs]
    for index in range(max(len(dialog.turns) for dialog in dialogs)):
        for dialog, history, outcome in reversed(list(zip(dialogs, histories, outcomes))):
            for turn in dialog.turns[index : index + 1]:
                new = Conversation([NewTurn(turn, dialog.audio)], history, index)
                ((step,),) = model.pipeline.tag([new])
                history.append(decode_turn(encode_turn(step.turn)))
                outcome.append(_outcome(step))
    require(
        _alike(outcomes, expected),
        "a turn must get the same result alone as in a batch, whatever was tagged before.",
    )


def _check_threads(model: Model, dialogs: list[Dialog], expected: list[Any]) -> None:
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda dialog: _in_a_batch(model, [dialog])[0], dialogs))
    require(_alike(outcomes, expected), "results must not change when threads share the part.")


def _check_copies(model: Model, dialogs: list[Dialog], expected: list[Any]) -> None:
    for name, content in model.contents.items():
        require(
            not _PICKLE.fullmatch(bytes(content)),
            f"{name} is a pickle, which runs code on loading.",
        )
    with TemporaryDirectory() as folder:
        model.save(Path(folder) / "model")
        loaded = load_model(Path(folder) / "model", decoding=model.pipeline.settings.decoding)
    require(
        _alike(_in_a_batch(pickle.loads(pickle.dumps(loaded)), dialogs), expected),
        "a saved, loaded and pickled model must give the same results; keep everything in `files`.",
    )


def _check_blind_to_labels(kind: PartKind, part: Watcher, dialogs: list[Dialog]) -> None:
    """A part is tuned on views that hold the answers, and must not look at them."""

    def rescore(view: TurnView) -> Floats:
        even = np.full((len(view.spans), len(part.labels)), 1 / len(part.labels))
        return part.rescore(view, even)[0]

    calls: dict[PartKind, Callable[[TurnView], Any]] = {
        "segmenter": lambda view: part.segment([view])[0],
        "classifier": lambda view: part.classify([view])[0].acts,
        "normaliser": part.normalise,
        "language identifier": lambda view: part.identify(view, None),
        "sequence model": rescore,
    }
    for view in labelled_views(dialogs):
        view.context = view.context[max(0, len(view.context) - part.context_turns) :]
        blind = dataclasses.replace(
            view,
            turn=without_labels(view.turn),
            spans=[] if kind in ("segmenter", "normaliser") else view.spans,
            reference=[],
            notes={},
            shared={},
        )
        require(
            _alike(calls[kind](view), calls[kind](blind)),
            f"the {kind} must not look at a turn's own labels outside `train`.",
        )


def _check_hard_turns(model: Model, dialog: Dialog) -> None:
    """The watcher judges the results: of a long turn, of turns in progress, after foreign acts."""
    words = [word for turn in dialog.turns for word in turn.text.split()]
    long = " ".join(words[place % len(words)] for place in range(_LONG_TURN_WORDS))
    history = next(model.tag([dialog])).turns
    foreign = [
        replace(turn, units=[replace(u, act=act, scores={}, dimensions={}) for u in turn.units])
        for turn, act in zip(history, [None, "another model's act"] * len(history))
    ]
    cases: list[tuple[Turn, list[Turn], float | None]]
    cases = [(Turn(long), history, None), (dialog.turns[-1], foreign, None)]
    cases += [(turn, history, silence) for turn in dialog.turns[:2] for silence in (0.0, 2.0)]
    for turn, earlier, silence in cases:
        model.pipeline.tag([Conversation([NewTurn(turn, silence=silence)], earlier, len(earlier))])


def _check_explanations(model: Model, dialogs: list[Dialog]) -> None:
    for dialog in model.tag(dialogs):
        for index, turn in enumerate(dialog.turns):
            reasons = model.explain(turn, dialog.turns[:index])
            require(
                len(reasons) == len(turn.units)
                and all(isinstance(r, Explanation) and is_json(r.details) for r in reasons),
                "explain must give an Explanation for each span, with `details` that are JSON.",
            )


def _check_learning(kind: PartKind, model: Model, dialogs: list[Dialog]) -> None:
    scores = evaluate(dialogs, model).measures()
    measure, baseline = (
        ("boundary_accuracy", "never_split_baseline")
        if kind == "segmenter"
        else ("accuracy", "majority_baseline")
    )
    require(
        scores[measure] > scores[baseline],
        f"the {measure} must beat the {baseline}, {scores[baseline]:.2f}, and is "
        f"{scores[measure]:.2f}; pass learns=False if that is as intended.",
    )


def _loosely_labelled(dialog: Dialog) -> Dialog:
    """Real corpora have units with several allowed acts, and units with none."""
    acts = sorted({act for turn in dialog.turns for unit in turn.units for act in unit.acts})
    turns = list(dialog.turns)
    for place, turn in enumerate(turns[:2]):
        if turn.units:
            first = turn.units[0]
            loose = None if place else list(dict.fromkeys([*first.acts, *acts[-1:]]))
            turns[place] = replace(turn, units=[replace(first, act=loose), *turn.units[1:]])
    return replace(dialog, turns=turns)


def _odd_dialog(labels: list[str]) -> Dialog:
    partly_timed = [Word("is", 0.0, 0.0), Word("it"), Word("open", 0.5), Word("now", 0.4, 0.9)]
    turns = [Turn(text, speaker) for text, speaker in zip(_ODD_TEXTS, [None, "a", "a", "b"] * 9)]
    turns.insert(4, Turn("the bot speaks", "bot", known_act=labels[0] if labels else None))
    turns.append(Turn("is it open now", words=partly_timed))
    turns.append(Turn("几点开门", words=[Word("几点"), Word("开门")]))
    return Dialog(turns=turns)


def _in_a_batch(model: Model, dialogs: list[Dialog]) -> list[list[Any]]:
    return [[_outcome(step) for step in steps] for _, steps in model.tag_steps(dialogs)]


def _outcome(step: Step) -> list[Any]:
    scores = [step.scores.acts, step.scores.dimensions] if step.scores else None
    # Annotations are compared here; the scores only to within the tolerance.
    units = [replace(unit, confidence=None, scores={}) for unit in step.turn.units]
    return [step.view.language, step.view.words, step.boundaries, step.view.spans, scores, units]


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one.shape == other.shape and np.allclose(one, other, rtol=0, atol=_TOLERANCE)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_alike, one, other))
    return type(one) is type(other) and one == other
