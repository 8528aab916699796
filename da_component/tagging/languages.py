"""Settle each turn's language, and hold back the turns that the model cannot read."""

import logging
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from da_component.contracts.parts import LanguageIdentifier, Prescreens
from da_component.records.dialog import Dialog, Turn
from da_component.records.language import UNDETERMINED, language_code, language_name
from da_component.records.view import TurnView
from da_component.settings import Settings

if TYPE_CHECKING:
    from da_component.tagging.pipeline import Step

log = logging.getLogger("da_component")


class Languages:
    """The turn's own word comes first, then the `language` setting, then the identifier."""

    def __init__(
        self,
        model_name: str,
        listed: Sequence[str],
        identifier: LanguageIdentifier | None,
        settings: Settings,
    ) -> None:
        self._model_name, self._listed, self.identifier = model_name, listed, identifier
        self._told_as, self._told = settings.language, _determined(settings.language)
        self._expected = _determined(settings.expected_language)
        self._is_plain = identifier.is_plain if isinstance(identifier, Prescreens) else None
        self.has_warned = False

    def settle(self, steps: Sequence["Step"], context: Sequence[Turn], usual: str | None) -> None:
        """Give consecutive turns their languages. It needs no acts, so it comes before all else."""
        earlier = [*context]
        expected = (usual and _determined(usual)) or self._expected
        for step in steps:
            view = step.view
            if view.language is None:
                self._find(view, earlier, expected)
            earlier.append(view.turn)
            if not self.reads(view.language) and view.words:
                step.unreadable = True
                if view.turn.known_act is None:
                    self.warn(view.language)

    def of(self, view: TurnView) -> str | None:
        """The language of a turn that stands alone."""
        if view.language is None:
            self._find(view, (), self._expected)
        return view.language

    def first_unread(self, dialogs: Iterable[Dialog]) -> str | None:
        """The language of the first of the tagged turns that was held back."""
        for dialog in dialogs:
            for turn in dialog.turns:
                if turn.act is None and turn.units and not self.reads(language_code(turn.language)):
                    return language_code(turn.language)
        return None

    def warn(self, language: str | None) -> None:
        if not self.has_warned:
            self.has_warned = True
            log.warning("%s This is said only once.", self.refusal(language))

    def are_plain(self, texts: Iterable[str], told: object) -> bool:
        """Whether all are sure to be in the first listed language, and need nothing loaded."""
        if self._is_plain is None:
            return True
        if known := _determined(told) or self._told:
            return known == self._listed[0]
        return self._expected in (None, self._listed[0]) and all(map(self._is_plain, texts))

    def reads(self, language: str | None) -> bool:
        return language is None or language in self._listed or not self._listed

    def refusal(self, language: str | None) -> str:
        """Why a turn's units have no act, and what to do about it."""
        return (
            f"A turn in {language_name(language or UNDETERMINED)} gets no acts, since the model "
            f"{self._model_name} knows only {', '.join(self._listed)}. Translate such turns, or "
            "train a model on that language. If the turn is in one of these after all, give it as "
            f"the turn's `language` or as the setting, such as language='{self._listed[0]}'."
        )

    def _find(self, view: TurnView, earlier: Sequence[Turn], expected: str | None) -> None:
        shown = None
        if self._told:
            view.language, shown = self._told, self._told_as
        elif (identifier := self.identifier) and view.words:
            if earlier and (seen := identifier.context_turns):
                expected = _latest_language(earlier[-seen:], view.turn.speaker) or expected
            view.language = shown = identifier.identify(view, expected)
        view.turn = replace(view.turn, language=shown)


def _determined(name: object) -> str | None:
    return None if (code := language_code(name)) == UNDETERMINED else code


def _latest_language(turns: Sequence[Turn], speaker: str | None) -> str | None:
    """The speaker's own if they have one, since two sides may each keep to theirs."""
    latest = None
    for turn in reversed(turns):
        if turn.language:
            if turn.speaker == speaker:
                return language_code(turn.language)
            latest = latest or turn.language
    return latest and language_code(latest)
