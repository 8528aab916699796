"""What the head is told of the prompt: the other speaker's latest unit with content.

A filler in between does not hide it. Its words say what kind of reply is wanted, and a unit that
repeats them, as "checking" does after "Checking or savings?", is likely to be that reply.
"""

from collections.abc import Container, Sequence
from zlib import crc32

from da_builtins.neural.context import CONTEXT_TURNS, NOTHING, SAME_SPEAKER, relation
from da_builtins.neural.lexicon import split_word
from da_builtins.word_cache import WordCache
from da_component.plugin import Turn, Unit, split_words

_WORD_ROWS = 4093
_MOST_DIGITS = 20
_ECHO_WORDS = 4
_LONGEST_TEXT = 300
# How many digits a word adds to a number that is read out. A unit mostly follows "twenty".
_ONE_DIGIT = (
    "zero oh one two three four five six seven eight nine double "
    "twenty thirty forty fifty sixty seventy eighty ninety"
)
_TWO_DIGITS = (
    "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen hundred triple"
)
_SPOKEN_DIGITS = dict.fromkeys(_ONE_DIGIT.split(), 1) | dict.fromkeys(_TWO_DIGITS.split(), 2)

# The rows, counted from the end of the context's.
_ECHOES = 0
_DIGITS = _ECHOES + _ECHO_WORDS * (_ECHO_WORDS + 1)
_ENDS = _DIGITS + _MOST_DIGITS + 1
_WORDS = _ENDS + _WORD_ROWS
_ACTS = _WORDS + _WORD_ROWS


def find_prompt(
    context: Sequence[Turn], turn: Turn, passed_over: Container[object]
) -> tuple[Unit | None, bool]:
    """The prompt, and whether this speaker has said something with content since."""
    replied = False
    for earlier in context[: -CONTEXT_TURNS - 1 : -1]:
        for unit in reversed(earlier.units):
            act = unit.act
            if (act[0] if type(act) is list else act) in passed_over:
                continue
            if relation(earlier, turn) != SAME_SPEAKER:
                return unit, replied
            replied = True
            break
    return None, False


class PromptRows:
    """Rows of the head's table, from `start` on. Each unit has `slots` of them."""

    def __init__(self, start: int, words: int, labels: int) -> None:
        self._start, self._words, self._labels = start, words, labels
        self.slots = words + 4
        self.stop = start + _ACTS + 2 * (labels + 1)
        self._row = WordCache(self._word_row).__getitem__

    def act_row(self, replied: bool) -> int:
        """The row for a prompt with the first label. The row after the last is for no act."""
        return self._start + _ACTS + replied * (self._labels + 1)

    def shown(self, prompt: Unit) -> list[str]:
        """Of a long prompt, how it opens and closes."""
        text = prompt.text
        if len(text) > _LONGEST_TEXT:
            text = f"{text[: _LONGEST_TEXT // 2]} {text[-_LONGEST_TEXT // 2 :]}"
        words = split_words(text, "marks")
        if len(words) > self._words:
            opening = self._words // 3
            words[opening : opening - self._words] = ()
        return words

    def word_rows(self, shown: Sequence[str]) -> list[int]:
        """A row for each word, and one more for the last."""
        rows = list(map(self._row, shown))
        if rows:
            rows.append(rows[-1] - _WORDS + _ENDS)
        return rows + [NOTHING] * (self._words + 1 - len(rows))

    def reply_rows(self, words: Sequence[str], word_rows: list[int]) -> tuple[int, int]:
        """How much of a short unit repeats the prompt, and how many digits the unit has."""
        echo = NOTHING
        if len(words) <= _ECHO_WORDS:
            repeated = sum(map(word_rows.__contains__, map(self._row, words)))
            echo = self._start + _ECHOES + (len(words) - 1) * (_ECHO_WORDS + 1) + repeated
        return echo, self._start + _DIGITS + min(sum(map(count_digits, words)), _MOST_DIGITS)

    def _word_row(self, word: str) -> int:
        return self._start + _WORDS + crc32(split_word(word)[0].encode()) % _WORD_ROWS


def _count_digits(word: str) -> int:
    parts = split_word(word)[0].split("-")
    return sum(map(str.isdigit, word)) + sum(_SPOKEN_DIGITS.get(part, 0) for part in parts)


count_digits = WordCache(_count_digits).__getitem__
"""How many digits a word adds to a number, in figures or spelt out."""
