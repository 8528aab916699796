"""What each side is saying, as Pipecat's frames and aggregators tell it."""

import time
from dataclasses import dataclass, field

from pipecat.frames.frames import (
    BotStartedSpeakingFrame,
    BotStoppedSpeakingFrame,
    Frame,
    InterimTranscriptionFrame,
    TranscriptionFrame,
    VADUserStartedSpeakingFrame,
    VADUserStoppedSpeakingFrame,
)
from pipecat.processors.aggregators.llm_response_universal import LLMAssistantAggregator


@dataclass
class Speech:
    """Both strategies share it, because a turn may start well after its first words."""

    assistant: LLMAssistantAggregator | None = None
    last_bot_turn: str = ""
    bot_speaking: bool = False
    user_speaking: bool = False
    finals: list[str] = field(default_factory=list)
    interim: str = ""
    silent_since: float | None = None

    @property
    def user_text(self) -> str:
        return " ".join([*self.finals, self.interim]).strip()

    @property
    def bot_text(self) -> str:
        """The assistant aggregator follows the output, so it has only the words already played."""
        return (self.assistant and self.assistant.aggregation_string()) or self.last_bot_turn

    @property
    def silence(self) -> float:
        return max(0.0, time.time() - self.silent_since) if self.silent_since else 0.0

    def follow(self, frame: Frame) -> None:
        match frame:
            case BotStartedSpeakingFrame():
                self.bot_speaking, self.last_bot_turn = True, ""
            case BotStoppedSpeakingFrame():
                self.bot_speaking = False
            case VADUserStartedSpeakingFrame():
                self.user_speaking, self.silent_since = True, None
            case VADUserStoppedSpeakingFrame():
                self.user_speaking, self.silent_since = False, frame.timestamp - frame.stop_secs
            case InterimTranscriptionFrame():
                self.interim = frame.text.strip()
            case TranscriptionFrame():
                self.interim = ""
                self.finals += [frame.text.strip()] if frame.text.strip() else []

    def clear_user_text(self) -> None:
        self.finals, self.interim = [], ""
