"""The trees for one style of text: for the acts, for each dimension, and for dialog states."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from da_builtins.classifiers.labels import ActShares, last_act
from da_builtins.classifiers.sct.growing import grow_tree
from da_builtins.classifiers.sct.patterns import Keywords
from da_builtins.classifiers.sct.tree import Tree
from da_builtins.polygrams.tokens import bare_tokens, split_marks
from da_component.plugin import PartFiles, TrainingJob, TurnView

_CONTENTS = "forest.json"
_QUESTION_MARKS = frozenset("?？؟")
# With fewer development units than this, a state's tree could beat the general one only by luck.
_LEAST_JUDGES = 20


class _Contents(Struct):
    punctuated: bool
    keywords: list[str]
    labels: list[str]
    dimensions: dict[str, list[str]]
    states: list[str]


_Example = tuple[str, dict[str, float]]
"""An encoded unit, and the share of each class in it."""


class Decision(NamedTuple):
    unit: str
    """Encoded."""
    state: str | None
    """The dialog state whose tree decided, or None for the general tree."""
    tree: Tree
    leaf: int


@dataclass
class Forest:
    punctuated: bool
    keywords: Keywords
    general: Tree
    dimensions: dict[str, Tree] = field(default_factory=dict)
    by_state: dict[str, Tree] = field(default_factory=dict)

    @classmethod
    def grow(cls, job: TrainingJob, punctuated: bool, dialog_states: bool) -> "Forest":
        units = [unit for view in job.train for unit in _tokens(view, punctuated)]
        counts = Counter(token for unit in units for token in unit)
        keywords = Keywords([token for token, count in counts.most_common() if count > 1])
        shares = ActShares(job.train)
        texts = [keywords.encode(tokens) for tokens in units]
        labels = [unit for view in job.train for unit in view.reference]
        forest = cls(punctuated, keywords, _grow(zip(texts, map(shares.of, labels)), job.labels))
        for name, tags in job.dimensions.items():
            tagged = ({u.dimensions[name]: 1.0} if name in u.dimensions else {} for u in labels)
            forest.dimensions[name] = _grow(zip(texts, tagged), tags)
        if dialog_states:
            train, dev = (forest._in_states(views, shares) for views in (job.train, job.dev))
            forest.by_state = _state_trees(train, dev, forest.general)
        return forest

    @classmethod
    def read(cls, files: PartFiles) -> "Forest":
        contents = files.read_json(_CONTENTS, _Contents)
        classes = [contents.labels] * (1 + len(contents.states)) + [*contents.dimensions.values()]
        trees = (Tree.read(files, str(number), names) for number, names in enumerate(classes))
        general, by_state = next(trees), dict(zip(contents.states, trees))
        dimensions = dict(zip(contents.dimensions, trees))
        return cls(contents.punctuated, Keywords(contents.keywords), general, dimensions, by_state)

    def write(self, files: PartFiles) -> None:
        tags = {name: tree.classes for name, tree in self.dimensions.items()}
        contents = _Contents(
            self.punctuated, self.keywords.tokens, self.general.classes, tags, [*self.by_state]
        )
        files.write_json(_CONTENTS, contents)
        for number, tree in enumerate(
            [self.general, *self.by_state.values(), *self.dimensions.values()]
        ):
            tree.write(files, str(number))

    def decide(self, turn: TurnView) -> Iterator[Decision]:
        """The leaf of each span. Its act sets the dialog state for the next."""
        state = _opening_state(last_act(turn.context[-1]) if turn.context else "")
        for tokens in _tokens(turn, self.punctuated):
            unit, tree = self.keywords.encode(tokens), self.by_state.get(state, self.general)
            leaf = tree.leaf(unit)
            yield Decision(unit, None if tree is self.general else state, tree, leaf)
            state = _inner_state(tree.answers[leaf])

    def _in_states(self, views: list[TurnView], shares: ActShares) -> dict[str, list[_Example]]:
        """Sort units by the act that the general tree gives the one before.

        Trees grown in the true states trust them, and in use then repeat each mistake.
        """
        groups, act, tagged = defaultdict(list), "", None
        for view in views:
            before = view.context[-1] if view.context else None
            if before is not tagged:
                act = last_act(before) if before else ""
            state, tagged = _opening_state(act), view.turn
            for decision, unit in zip(self.decide(view), view.reference):
                groups[state].append((decision.unit, shares.of(unit)))
                state = _inner_state(act := decision.tree.answers[decision.leaf])
        return groups


def asks(word: str) -> bool:
    return not _QUESTION_MARKS.isdisjoint(split_marks(word)[2])


def _tokens(turn: TurnView, punctuated: bool) -> Iterator[list[str]]:
    """For each span its bare words, and in punctuated text its closing question mark.

    Other marks would only split the examples, as between "yeah," and "yeah.".
    """
    for first, stop in turn.spans:
        tokens = [token for word in turn.words[first:stop] for token in bare_tokens(word)]
        yield [*tokens, "?"] if punctuated and asks(turn.words[stop - 1]) else tokens


def _opening_state(act: str) -> str:
    return f"after a turn that ends in {act}" if act else "with no act before"


def _inner_state(act: str) -> str:
    return f"after {act} in the same turn"


def _grow(units: Iterable[_Example], classes: list[str]) -> Tree:
    """Units with the same label go to the two halves in turn, so that both see every class."""
    numbers = {name: number for number, name in enumerate(classes)}
    examples: dict[tuple[str, int, int], float] = defaultdict(float)
    seen: Counter[tuple[str, ...]] = Counter()
    for unit, shares in units:
        seen[label := tuple(shares)] += 1
        for name, share in shares.items():
            examples[unit, numbers[name], seen[label] % 2] += share
    return grow_tree(examples, classes)


def _state_trees(
    train: dict[str, list[_Example]], dev: dict[str, list[_Example]], general: Tree
) -> dict[str, Tree]:
    """A state keeps its own tree only where that beats the general one on development data."""
    trees = {}
    for state, judges in dev.items():
        if len(judges) >= _LEAST_JUDGES:
            tree = _grow(train.get(state, []), general.classes)
            if _right(tree, judges) > _right(general, judges):
                trees[state] = tree
    return trees


def _right(tree: Tree, examples: list[_Example]) -> int:
    return sum(tree.answers[tree.leaf(unit)] in acts for unit, acts in examples)
