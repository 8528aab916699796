"""An optional head that judges `complete` anew, from the whole of a turn in progress.

The cue of that name sees only the last unit, and shares its layers with the acts.
"""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from da_builtins.neural.context import NOTHING
from da_builtins.neural.encoders import Encoded
from da_builtins.neural.lexicon import split_word
from da_builtins.neural.prompt import count_digits, find_prompt
from da_builtins.neural.spec import Spec
from da_builtins.onnx_session import open_session
from da_builtins.word_cache import WordCache
from da_component.plugin import Floats, PartFiles, TurnView

END_OF_TURN, COMPLETE = "end_of_turn.onnx", "complete"
_MOST_WORDS, _MOST_DIGITS, _MOST_LETTERS, _SHORT = 40, 20, 10, 4
_CROSSED_ROWS, _CROSSING_STEP = 8191, 1237

# The rows of the head's table.
_LENGTHS = NOTHING + 1
_DIGITS = _LENGTHS + (_MOST_WORDS**2).bit_length() + 1
_CLOSING_DIGITS = _DIGITS + _MOST_DIGITS + 1
_ENDS_IN_DIGIT = _CLOSING_DIGITS + _MOST_DIGITS + 1
_ENDS_IN_LETTER = _ENDS_IN_DIGIT + _MOST_DIGITS + 1
_ENDS_IN_WORD = _ENDS_IN_LETTER + _MOST_LETTERS + 1
_CROSSED = _ENDS_IN_WORD + _SHORT + 1
_NO_PROMPT = _CROSSED + _CROSSED_ROWS
_PROMPT_ACTS = _NO_PROMPT + 1


class EndOfTurn:
    def __init__(self, files: PartFiles, spec: Spec) -> None:
        self._inputs = EndingFeatures(spec).inputs
        self._run = open_session(files, END_OF_TURN).run

    def complete(
        self, turn: TurnView, encoded: Encoded, acts: Floats, cues: Mapping[str, float]
    ) -> float:
        return float(self._run([COMPLETE], self._inputs(turn, encoded, acts, cues))[0].item())


class EndingFeatures:
    """What the head is told. The turn's own words have no rows, since such rows overfit."""

    def __init__(self, spec: Spec) -> None:
        prompt_rows = spec.prompt_rows()
        assert prompt_rows, "the head needs a network that is told of the prompt"
        self._prompt, self._passed_over = prompt_rows, frozenset(spec.passed_over)
        self._acts = {act: row for row, act in enumerate(spec.labels, _PROMPT_ACTS + 1)}
        self._slots = 5 + spec.prompt_words + 1
        self.table_rows = _PROMPT_ACTS + 1 + len(spec.labels)

    def inputs(
        self, turn: TurnView, encoded: Encoded, acts: Floats, cues: Mapping[str, float]
    ) -> dict[str, NDArray[Any]]:
        """The acts and cues are those of the last unit."""
        boundaries, states = encoded
        ends = states[-1], states[-min(2, len(states))], states[turn.spans[-1][0]]
        chances = [*cues.values(), boundaries[-1]]
        return {
            "states": np.concatenate((*ends, np.maximum.reduce(states)))[None],
            "chances": np.concatenate((acts, chances), dtype=np.float32)[None],
            "rows": np.array([self._rows(turn)], np.int32),
        }

    def _rows(self, turn: TurnView) -> list[int]:
        rows = _count_rows(turn.words[-_MOST_WORDS:])
        ending = rows[-1]
        prompt, _ = find_prompt(turn.context, turn.turn, self._passed_over)
        if prompt is None:
            rows.append(_NO_PROMPT)
        else:
            rows.append(self._acts.get(str(prompt.act), _PROMPT_ACTS))
            if ending < _ENDS_IN_WORD:
                # Five digits are all of a zip code, and half of a phone number.
                asked = filter(None, self._prompt.word_rows(self._prompt.shown(prompt)))
                rows += [_CROSSED + (w + ending * _CROSSING_STEP) % _CROSSED_ROWS for w in asked]
        return rows + [NOTHING] * (self._slots - len(rows))


def _count_rows(words: Sequence[str]) -> list[int]:
    """The length, the digits, the digits at the end, and how much it has of what it ends in."""
    digits = list(map(count_digits, words))
    total = min(sum(digits), _MOST_DIGITS)
    closing = min(sum(takewhile(bool, reversed(digits))), _MOST_DIGITS)
    if closing:
        ending = _ENDS_IN_DIGIT + total
    elif _is_letter(words[-1]):
        ending = _ENDS_IN_LETTER + min(sum(map(_is_letter, words)), _MOST_LETTERS)
    else:
        ending = _ENDS_IN_WORD + min(len(words), _SHORT)
    length = _LENGTHS + (len(words) ** 2).bit_length()
    return [length, _DIGITS + total, _CLOSING_DIGITS + closing, ending]


def _spells_letter(word: str) -> bool:
    core = split_word(word)[0]
    return len(core) == 1 and core.isascii() and core.isalpha()


_is_letter = WordCache(_spells_letter).__getitem__
