"""Turn-taking and dialog acts for a LiveKit `AgentSession`."""

from collections.abc import AsyncIterable, AsyncIterator

from da_component.errors import ModelError, needs_extra
from da_component.records.dialog import Turn
from da_component.records.turn_input import ConversationId
from da_component.tagging.async_tracker import AsyncDialogActTracker
from da_component.tagging.live_call import ASSISTANT, USER, LiveCall, TurnHandler

with needs_extra("livekit", "The LiveKit adapter"):
    from livekit.agents import AgentSession, ConversationItemAddedEvent
    from livekit.agents.llm import ChatContext, ChatMessage
    from livekit.agents.stt import SpeechEvent, SpeechEventType
    from livekit.agents.utils import is_given
    from livekit.agents.voice.io import TextOutput

__all__ = ["DialogActTurnDetector"]

_SILENCE_SECONDS = 0.3
"""About how long the user has been silent when LiveKit asks, which it does not tell."""
_TRANSCRIPTS = (
    SpeechEventType.INTERIM_TRANSCRIPT,
    SpeechEventType.PREFLIGHT_TRANSCRIPT,
    SpeechEventType.FINAL_TRANSCRIPT,
)


class SpokenWords(TextOutput):
    """Gathers the agent's words as they are played."""

    def __init__(self) -> None:
        super().__init__(label="da-component", next_in_chain=None)
        self.text = ""
        self._ended = False

    async def capture_text(self, text: str) -> None:
        self.text = text if self._ended else self.text + text
        self._ended = False

    def flush(self) -> None:
        self._ended = True


class DialogActTurnDetector(LiveCall):
    """A session's `turn_detection`. Make one for each session. docs/live.md shows the rest."""

    provider = "da-component"

    def __init__(
        self,
        tracker: AsyncDialogActTracker | None = None,
        conversation: ConversationId | None = None,
        *,
        on_turn: TurnHandler | None = None,
    ) -> None:
        super().__init__(tracker, conversation, on_turn=on_turn)
        self.model = self.tracker.model.id
        self.spoken_words = SpokenWords()
        """The `next_in_chain` of the room's text output."""
        self._session: AgentSession | None = None
        self._threshold = 0.5
        self._longest_delay = self._chosen_delay = 0.0

    def attach(self, session: AgentSession) -> None:
        """Keep the session's history, and fit each delay to the turn, up to its `max_delay`."""
        self._session = session
        session.on("conversation_item_added", self._on_item)

    async def supports_language(self, language: str | None) -> bool:
        self.note_language(language)
        return self.knows(self._language)

    async def unlikely_threshold(self, language: str | None) -> float:
        return self._threshold

    async def predict_end_of_turn(
        self, chat_ctx: ChatContext, *, timeout: float | None = None
    ) -> float:
        """The probability that the user, whose words end `chat_ctx`, expects a reply."""
        turns = [
            Turn(item.text_content, item.role, role=item.role)
            for item in chat_ctx.items
            if isinstance(item, ChatMessage) and item.role in (USER, ASSISTANT)
            if item.text_content
        ]
        text = turns.pop().text if turns and turns[-1].speaker == USER else ""
        turn = await self._peek(text, turns, _SILENCE_SECONDS)
        if turn is None or turn.complete is None or turn.wait is None:
            # LiveKit then waits its min_delay.
            raise ModelError("there is no prediction for this turn.")
        self._threshold = 1.0 if self._set_delay(_SILENCE_SECONDS + turn.wait) else 0.5
        return turn.complete

    async def without_backchannels(
        self, events: AsyncIterable[SpeechEvent]
    ) -> AsyncIterator[SpeechEvent]:
        """For an agent's `stt_node`: its events, less the transcripts to talk through."""
        interrupting = False
        async for event in events:
            if not self._agent_is_interruptible():
                interrupting = False
            elif not interrupting and event.type in _TRANSCRIPTS and event.alternatives:
                final, text = event.type == _TRANSCRIPTS[-1], event.alternatives[0].text
                if text.strip():
                    self.note_language(event.alternatives[0].language)
                    if await self.is_backchannel(text, self.spoken_words.text, final=final):
                        continue
                    interrupting = True
            yield event

    def _agent_is_interruptible(self) -> bool:
        session = self._session
        speech = session and session.agent_state == "speaking" and session.current_speech
        return bool(speech and speech.allow_interruptions and not speech.interrupted)

    def _set_delay(self, seconds: float) -> bool:
        """LiveKit knows only `min_delay` and `max_delay`, and reads them after each prediction."""
        if self._session is None:
            return False
        options, agent = self._session.options.endpointing, self._session.current_agent
        own = is_given(agent.min_endpointing_delay) or is_given(agent.max_endpointing_delay)
        if own or options["mode"] != "fixed":
            return False
        if options["max_delay"] != self._chosen_delay:  # The application has set it.
            self._longest_delay = options["max_delay"]
        self._chosen_delay = max(options["min_delay"], min(seconds, self._longest_delay))
        self._session.update_options(endpointing_opts={"max_delay": self._chosen_delay})
        return True

    def _on_item(self, event: ConversationItemAddedEvent) -> None:
        item = event.item
        if isinstance(item, ChatMessage) and item.role in (USER, ASSISTANT):
            self.record(item.text_content, item.role, item.id)
            if item.role == ASSISTANT and not item.interrupted:
                self._in_background(self._reply_to_early_answer(item.text_content or ""))

    async def _reply_to_early_answer(self, spoken: str) -> None:
        if self._session and (answer := await self.early_answer(spoken)):
            self._session.generate_reply(user_input=answer, input_modality="audio")
