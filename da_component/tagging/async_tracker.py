"""The tracker for an event loop."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, TypeVar

from da_component.contracts.parts import Explanation
from da_component.contracts.settings_check import store_scheme
from da_component.records.dialog import Turn
from da_component.records.state import State
from da_component.records.turn_input import ConversationId, store_key
from da_component.settings import DEFAULT_MODEL, IN_PROCESS
from da_component.tagging.attempt import Message, checked_message
from da_component.tagging.model import Model, as_model
from da_component.tagging.tracker import DialogActTracker

T = TypeVar("T")

_THREADS = 32
_QUICK_CHARACTERS = 1000
"""So much text is tagged in a few milliseconds, and the loop does better to spare the thread."""


class AsyncDialogActTracker:
    """`DialogActTracker` with coroutines for methods, which take the same arguments.

    Whatever may wait for a store or take long runs in a thread. The calls on one conversation take
    effect in the order in which they began, and a change is made even if its caller is cancelled.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Model = DEFAULT_MODEL,
        store: str | None = None,
        **settings: Any,
    ) -> None:
        """It loads the model now, and opens the store at the first call or `async with`."""
        self.model = model = as_model(model, settings)
        self._address = model.settings.store if store is None else store
        self._in_process = store_scheme(self._address) == IN_PROCESS
        self._storeless = DialogActTracker(model, IN_PROCESS)
        if language := model.settings.language or model.settings.expected_language:
            # What the model loads at a language's first turn would otherwise delay a caller.
            self._storeless.peek("0", language=language)
        self._tracker = DialogActTracker(model, self._address) if self._in_process else None
        self._opening = threading.Lock()
        self._threads = ThreadPoolExecutor(_THREADS, "da-component")
        # A stalled store may hold all of those.
        self._storeless_threads = ThreadPoolExecutor(2, "da-component")
        self._last_change: dict[str, Future[Any]] = {}
        self._reads: dict[Future[Any], set[str]] = {}
        self._scheduling = threading.RLock()

    async def track(
        self,
        text: str,
        conversation: ConversationId | None = None,
        speaker: str | int | None = None,
        **details: Any,
    ) -> Turn:
        """Tag a turn and add it to the conversation."""
        return await self._run(
            lambda tracker: tracker.track(text, conversation, speaker, **details),
            [conversation],
            quick=_is_quick(self.model, text, details),
            changes=True,
        )

    async def track_many(self, messages: Iterable[Message]) -> list[Turn]:
        """As `track` for each message in order, but in one batch."""
        batch = list(map(checked_message, messages))
        conversations = [message.conversation for message in batch]
        return await self._run(lambda t: t.track_many(batch), conversations, changes=True)

    async def peek(
        self,
        text: str,
        conversation: ConversationId | None = None,
        speaker: str | int | None = None,
        **details: Any,
    ) -> Turn:
        """Tag a turn in progress, and store nothing."""
        if isinstance(details.get("context"), Iterable):
            details["context"] = list(details["context"])  # The caller's list may grow meanwhile.
        return await self._run(
            lambda tracker: tracker.peek(text, conversation, speaker, **details),
            [conversation],
            quick=_is_quick(self.model, text, details),
        )

    async def amend(
        self,
        conversation: ConversationId,
        turn_id: str | int | None = None,
        text: str | None = None,
        **details: Any,
    ) -> Turn:
        """Change a stored turn's text, and tag it and the later turns again."""
        return await self._run(
            lambda tracker: tracker.amend(conversation, turn_id, text, **details),
            [conversation],
            changes=True,
        )

    async def history(
        self, conversation: ConversationId | None, last: int | None = None
    ) -> list[Turn]:
        """The retained turns, or the `last` so many of them, oldest first."""
        return await self._run(lambda t: t.history(conversation, last), [conversation])

    async def state(self, conversation: ConversationId | None) -> State:
        """What awaits a reply, what was promised, and the recent repairs."""
        return await self._run(lambda t: t.state(conversation), [conversation], quick=True)

    async def predict_next(
        self, conversation: ConversationId | None, speaker: str | int | None = None
    ) -> dict[str, float]:
        """The probability of each act for the next unit, likeliest first."""
        return await self._run(
            lambda tracker: tracker.predict_next(conversation, speaker), [conversation], quick=True
        )

    async def explain(
        self, turn: Turn, conversation: ConversationId | None = None
    ) -> list[Explanation]:
        """Why each unit of a turn that `track` returned got its act."""
        return await self._run(lambda t: t.explain(turn, conversation), [conversation])

    async def forget(self, conversation: ConversationId) -> None:
        """Delete the conversation's history."""
        await self._run(lambda t: t.forget(conversation), [conversation], quick=True, changes=True)

    async def close(self) -> None:
        """Finish the changes that are under way, and release the store's files and connections."""
        with self._scheduling:
            unfinished = list(self._last_change.values())

        def close() -> None:
            wait(unfinished)
            with self._opening:
                if self._tracker:
                    self._tracker.close()

        await asyncio.wrap_future(self._threads.submit(close))

    async def __aenter__(self) -> "AsyncDialogActTracker":
        await asyncio.wrap_future(self._threads.submit(self._opened))
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def _run(
        self,
        work: Callable[[DialogActTracker], T],
        conversations: Sequence[ConversationId | None],
        *,
        quick: bool = False,
        changes: bool = False,
    ) -> T:
        keys = {store_key(name) for name in conversations if name is not None}

        def run() -> T:
            if earlier:
                wait(earlier)  # They were given their threads first, so this cannot deadlock.
            return work(self._opened() if keys else self._storeless)

        def done(future: Future[T]) -> None:
            with self._scheduling:
                self._reads.pop(future, None)
                for key in keys:
                    if self._last_change.get(key) is future:
                        del self._last_change[key]

        with self._scheduling:
            earlier = [self._last_change[key] for key in keys if key in self._last_change]
            if changes:  # A read that began before must not see the change.
                earlier += [read for read, own in self._reads.items() if own & keys]
            if quick and not earlier and (self._in_process or not keys):
                return run()
            future = (self._threads if keys else self._storeless_threads).submit(run)
            if changes:
                self._last_change.update(dict.fromkeys(keys, future))
            else:
                self._reads[future] = keys
            future.add_done_callback(done)
        result = asyncio.wrap_future(future)
        return await (asyncio.shield(result) if changes else result)

    def _opened(self) -> DialogActTracker:
        with self._opening:
            self._tracker = self._tracker or DialogActTracker(self.model, self._address)
            return self._tracker


def _is_quick(model: Model, text: object, details: dict[str, Any]) -> bool:
    context = details.get("context")
    held = context if isinstance(context, list) else ()
    untagged = [turn.text for turn in held if isinstance(turn, Turn) and turn.model is None]
    texts = [each for each in (text, *untagged) if isinstance(each, str)]
    if sum(map(len, texts)) > _QUICK_CHARACTERS or details.get("audio") is not None:
        return False
    # Another language may need a slower network, which may first have to be loaded.
    languages, during = model.pipeline.languages, details.get("during")
    texts += [during] if isinstance(during, str) else []
    return not languages or languages.are_plain(texts, details.get("language"))
