"""Tell a turn's language: plain English by one list of words, and the rest by all evidence."""

from collections import Counter
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

from msgspec import Struct

from da_builtins.language_identifiers.tokens import prose_of, quick_words, words_of
from da_builtins.language_identifiers.word_lists import WordList, english_votes
from da_component.plugin import PartFiles, TrainingJob, TurnView

if TYPE_CHECKING:
    from da_builtins.language_identifiers.evidence import Evidence

_CONTENTS = "contents.json"
_FEWEST_USES, _MOST_OWN_WORDS = 2, 5000
_AGAINST = repeat(-1)


class _Contents(Struct):
    languages: list[str]
    words: dict[str, WordList] = {}
    """Those of the corpus that the model was trained on."""


class CommonWords:
    context_turns = 4

    def __init__(self, files: PartFiles) -> None:
        self._contents = files.read_json(_CONTENTS, _Contents)
        self._vote = english_votes().get if "en" in self._contents.languages else None

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        """Learn the corpus's words, so that its own jargon or language is never refused."""
        languages = job.settings.languages
        job.files.write_json(_CONTENTS, _Contents(languages))
        untrained = cls(job.files)
        counts: dict[str, Counter[str]] = {language: Counter() for language in languages}
        for view in job.train:
            if len(languages) == 1:
                language = view.language or languages[0]
            else:
                language = view.language or untrained.identify(view, None) or ""
            if language in counts:
                counts[language].update(map(str.lower, words_of(prose_of(view.turn.text))))
        words = {
            language: WordList.of(found, _FEWEST_USES, _MOST_OWN_WORDS)
            for language, found in counts.items()
            if found
        }
        job.files.write_json(_CONTENTS, _Contents(languages, words))

    def identify(self, turn: TurnView, expected: str | None) -> str | None:
        text = turn.turn.text
        if (expected is None or expected == "en") and (lead := self._english_lead(text)) >= 0:
            return "en" if lead else expected
        return self._evidence.language(text, expected)

    def is_plain(self, text: str) -> bool:
        return self._contents.languages[0] == "en" and self._english_lead(text) >= 0

    def _english_lead(self, text: str) -> int:
        """Above 0 for English, 0 if no word tells, and below 0 if more evidence is needed."""
        if self._vote is None:
            return -1
        votes = list(map(self._vote, quick_words(text), _AGAINST))
        return sum(votes) or -any(votes)

    @cached_property
    def _evidence(self) -> "Evidence":
        from da_builtins.language_identifiers.evidence import Evidence

        return Evidence(self._contents.languages, self._contents.words)
