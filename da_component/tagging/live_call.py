"""One call of a voice agent, as the adapters of voice frameworks follow it."""

import asyncio
import inspect
import logging
import time
import uuid
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import cache
from typing import Any

from da_component.records.dialog import Turn
from da_component.records.language import UNDETERMINED, language_code
from da_component.records.state import State
from da_component.records.turn_input import ConversationId, store_key
from da_component.settings import IN_PROCESS
from da_component.tagging.async_tracker import AsyncDialogActTracker
from da_component.tagging.model import load_model

log = logging.getLogger("da_component")

USER, ASSISTANT = "user", "assistant"
TurnHandler = Callable[[Turn], Awaitable[None] | None]

_PEEK_TIMEOUT_SECONDS = 1.0
_EARLY_ANSWER_SECONDS = 1.0
"""People begin to answer this long before a question ends."""
_default_model = cache(load_model)


class LiveCall:
    """Keeps the history, and judges the user's words without ever waiting for the store.

    A fault is logged and not raised, so that the call goes on.
    """

    def __init__(
        self,
        tracker: AsyncDialogActTracker | None = None,
        conversation: ConversationId | None = None,
        *,
        on_turn: TurnHandler | None = None,
    ) -> None:
        """
        Args:
            tracker: One for all calls, if you choose the model or the store. By default the call
                has the default model, and a history that lasts as long as this object.
            conversation: The id under which the tracker keeps the call. By default a new one.
            on_turn: A function or coroutine that is given each finished turn of either side.
        """
        if not isinstance(tracker, AsyncDialogActTracker | None):
            raise TypeError(f"tracker is an AsyncDialogActTracker, not a {type(tracker).__name__}.")
        self.tracker = tracker or AsyncDialogActTracker(_default_model(), IN_PROCESS)
        self.conversation = store_key(uuid.uuid4() if conversation is None else conversation)
        self._on_turn = on_turn
        self._language: str | None = None
        self._recent: list[Turn] = []
        self._backchannel: tuple[str, float] | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    async def peek(self, text: str, silence: float = 0.0, during: str | None = None) -> Turn | None:
        """The user's turn in progress, tagged in the call's context.

        It is None after a fault, and in a language that the model does not know.
        """
        return await self._peek(text, self._recent, silence, during)

    async def history(self, last: int | None = None) -> list[Turn]:
        """The call's finished turns, of the speakers "user" and "assistant"."""
        await asyncio.sleep(0)  # A turn that has just ended is handed to the tracker first.
        return await self.tracker.history(self.conversation, last)

    async def state(self) -> State:
        """What awaits a reply, what was promised, and the recent repairs."""
        await asyncio.sleep(0)
        return await self.tracker.state(self.conversation)

    def note_language(self, reported: str | None) -> None:
        """The recogniser knows the user's language better than a word or two can show it."""
        code = language_code(reported)
        if code not in (None, UNDETERMINED) and not self.tracker.model.settings.language:
            self._language = code

    def knows(self, language: str | None) -> bool:
        listed = self.tracker.model.languages
        return not (language and listed) or language_code(language) in listed

    async def is_backchannel(self, text: str, during: str, *, final: bool) -> bool:
        """Whether the assistant, having said `during`, should talk on through these words."""
        turn = await self.peek(text, during=during)
        talk_on = turn is not None and (turn.interrupts or 0.0) < 0.5
        self._backchannel = (text, time.monotonic()) if talk_on and final else None
        return talk_on

    async def early_answer(self, spoken: str) -> str | None:
        """What passed for a backchannel just now, if it answers the assistant's finished turn."""
        (text, heard), self._backchannel = self._backchannel or ("", 0.0), None
        if not text or time.monotonic() - heard > _EARLY_ANSWER_SECONDS:
            return None
        return None if await self.is_backchannel(text, spoken, final=False) else text

    def record(self, text: str | None, speaker: str, turn_id: str | None = None) -> None:
        """Add a finished turn. It is context at once, and is stored in the background."""
        if text and text.strip():
            language = self._language if speaker == USER else None
            turn = Turn(text, speaker, turn_id, role=speaker, language=language)
            self._recent = [*self._recent[-self.tracker.model.context_turns - 1 :], turn]
            self._in_background(self._track(turn))

    async def flush(self) -> None:
        """Wait until every finished turn is stored and has been given to `on_turn`."""
        while unfinished := self._tasks - {asyncio.current_task()}:
            await asyncio.wait(unfinished)

    async def _peek(
        self, text: str, context: Sequence[Turn], silence: float, during: str | None = None
    ) -> Turn | None:
        moment = {"context": context, "silence": silence, "during": during}
        peeking = self.tracker.peek(text, None, USER, role=USER, language=self._language, **moment)
        try:
            turn = await asyncio.wait_for(peeking, _PEEK_TIMEOUT_SECONDS)
        except Exception:
            log.exception("A turn in progress could not be tagged, so the framework decides alone.")
            return None
        return turn if self.knows(turn.language) else None

    async def _track(self, turn: Turn) -> None:
        details = {"role": turn.role, "turn_id": turn.id, "language": turn.language}
        tagged = await self.tracker.track(turn.text, self.conversation, turn.speaker, **details)
        self._recent = [tagged if each is turn else each for each in self._recent]
        if self._on_turn and inspect.isawaitable(handled := self._on_turn(tagged)):
            await handled

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        def done(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled() and (error := task.exception()):
                log.error("A finished turn could not be stored or handled.", exc_info=error)

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(done)
