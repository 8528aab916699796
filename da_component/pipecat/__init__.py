"""Turn-taking and dialog acts for a Pipecat pipeline."""

from typing import Any

from da_component.errors import needs_extra
from da_component.records.turn_input import ConversationId
from da_component.tagging.async_tracker import AsyncDialogActTracker
from da_component.tagging.live_call import ASSISTANT, USER, LiveCall, TurnHandler

with needs_extra("pipecat", "The Pipecat adapter"):
    from pipecat.audio.turn.base_turn_analyzer import BaseTurnAnalyzer
    from pipecat.processors.aggregators.llm_response_universal import LLMContextAggregatorPair
    from pipecat.turns.user_turn_strategies import UserTurnStrategies

    from da_component.pipecat.speech import Speech
    from da_component.pipecat.start import DialogActUserTurnStartStrategy
    from da_component.pipecat.stop import DialogActUserTurnStopStrategy

__all__ = ["DialogActTurnTaking"]


class DialogActTurnTaking(LiveCall):
    """Give its `strategies` to the user aggregator, and `attach` the pair. One serves one call."""

    def __init__(
        self,
        tracker: AsyncDialogActTracker | None = None,
        conversation: ConversationId | None = None,
        *,
        on_turn: TurnHandler | None = None,
        turn_analyzer: BaseTurnAnalyzer | None = None,
    ) -> None:
        """`turn_analyzer` is a model of the audio, such as Smart Turn, to judge each pause too."""
        super().__init__(tracker, conversation, on_turn=on_turn)
        self._speech = Speech()
        self.strategies = UserTurnStrategies(
            start=[DialogActUserTurnStartStrategy(self, self._speech)],
            stop=[DialogActUserTurnStopStrategy(self, self._speech, turn_analyzer)],
        )

    def attach(self, aggregators: LLMContextAggregatorPair) -> None:
        """Keep the call's history, and follow the bot's words as they are played."""
        user, assistant = aggregators.user(), aggregators.assistant()
        self._speech.assistant = assistant
        user.add_event_handler("on_user_turn_stopped", self._on_user_turn)
        assistant.add_event_handler("on_assistant_turn_stopped", self._on_assistant_turn)

    async def _on_user_turn(self, aggregator: Any, strategy: Any, message: Any) -> None:
        self.record(message.content, USER)
        await self.flush()  # Pipecat waits for its event handlers before it shuts down.

    async def _on_assistant_turn(self, aggregator: Any, message: Any) -> None:
        self._speech.last_bot_turn = message.content
        self.record(message.content, ASSISTANT)
        await self.flush()
