"""When a user's turn starts, which stops the bot."""

import asyncio
import time

from pipecat.frames.frames import (
    BotStoppedSpeakingFrame,
    Frame,
    InterimTranscriptionFrame,
    TranscriptionFrame,
    UserBackchannelFrame,
    VADUserStartedSpeakingFrame,
)
from pipecat.turns.user_start import BaseUserTurnStartStrategy

from da_component.pipecat.speech import Speech
from da_component.tagging.live_call import LiveCall

_Transcript = TranscriptionFrame | InterimTranscriptionFrame
_LONGEST_BACKCHANNEL_SECONDS = 1.5
"""Some recognisers give no words before a pause, and speech this long stops the bot unread."""


class DialogActUserTurnStartStrategy(BaseUserTurnStartStrategy):
    """While the bot is silent any speech starts a turn. While it speaks, an interruption does."""

    def __init__(self, call: LiveCall, speech: Speech) -> None:
        super().__init__()
        self._call, self._speech = call, speech
        self._in_turn = False
        self._voice_began = 0.0
        self._backchannel: TranscriptionFrame | None = None
        self._judging: set[asyncio.Task[None]] = set()

    async def cleanup(self) -> None:
        await super().cleanup()
        for task in list(self._judging):
            await self.cancel_task(task)

    async def handle_user_turn_started(self) -> None:
        self._in_turn = True

    async def handle_user_turn_stopped(self) -> None:
        self._in_turn = False
        self._speech.clear_user_text()

    async def process_frame(self, frame: Frame) -> None:
        speech = self._speech
        speech.follow(frame)
        if isinstance(frame, _Transcript):
            self._call.note_language(frame.language)
        elif isinstance(frame, VADUserStartedSpeakingFrame):
            self._voice_began = time.monotonic()
        if self._in_turn:
            return
        if not speech.bot_speaking:
            if speech.user_speaking or (isinstance(frame, _Transcript) and speech.user_text):
                await self.report_user_turn_started()
            elif isinstance(frame, BotStoppedSpeakingFrame):
                await self._take_up_early_answer()
        elif isinstance(frame, TranscriptionFrame) and speech.user_text:
            await self._judge_final(frame)
        elif isinstance(frame, InterimTranscriptionFrame) and speech.user_text:
            self._judge_interim(speech.user_text, speech.bot_text)
        elif speech.user_speaking and not speech.user_text and self._voice_has_lasted():
            await self.report_user_turn_started()

    def _voice_has_lasted(self) -> bool:
        return time.monotonic() - self._voice_began > _LONGEST_BACKCHANNEL_SECONDS

    def _judge_interim(self, text: str, spoken: str) -> None:
        """In a task, since an interruption drops the frames that wait, the final transcript too."""

        async def judge() -> None:
            talk_on = await self._call.is_backchannel(text, spoken, final=False)
            if not talk_on and self._speech.user_text and not self._in_turn:
                await self.report_user_turn_started()

        self._judging.add(task := self.create_task(judge()))
        task.add_done_callback(self._judging.discard)

    async def _judge_final(self, frame: TranscriptionFrame) -> None:
        speech = self._speech
        talk_on = await self._call.is_backchannel(speech.user_text, speech.bot_text, final=True)
        if self._in_turn:
            return
        if not talk_on:
            await self.report_user_turn_started()
        else:
            self._backchannel, self._voice_began = frame, time.monotonic()
            speech.clear_user_text()
            await self.trigger_reset_aggregation()
            await self.push_frame(UserBackchannelFrame(frame.text, frame.user_id, frame.timestamp))

    async def _take_up_early_answer(self) -> None:
        """A "yes" may come before the question's last words have been reported."""
        if (heard := self._backchannel) and await self._call.early_answer(self._speech.bot_text):
            await self.push_frame(
                TranscriptionFrame(heard.text, heard.user_id, heard.timestamp, finalized=True)
            )
