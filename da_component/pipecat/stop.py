"""When a user's turn stops, which lets the bot answer."""

import asyncio
from typing import Any

from pipecat.audio.turn.base_turn_analyzer import BaseTurnAnalyzer
from pipecat.frames.frames import (
    Frame,
    InputAudioRawFrame,
    InterimTranscriptionFrame,
    VADUserStartedSpeakingFrame,
    VADUserStoppedSpeakingFrame,
)
from pipecat.processors.frame_processor import FrameProcessorSetup
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy

from da_component.pipecat.speech import Speech
from da_component.tagging.live_call import LiveCall
from da_component.tagging.turn_taking import seconds_to_wait, with_audio_evidence

_PLAIN_TIMEOUT_SECONDS = 0.6
"""That of Pipecat's own timer, which decides after a fault."""


class DialogActUserTurnStopStrategy(SpeechTimeoutUserTurnStopStrategy):
    """Pipecat's timer tells when the transcript is in. The turn's `wait` is then added to it."""

    def __init__(self, call: LiveCall, speech: Speech, analyzer: BaseTurnAnalyzer | None) -> None:
        super().__init__(user_speech_timeout=0.0, wait_for_transcript=False)
        self._call, self._speech, self._analyzer = call, speech, analyzer
        self._complete_by_audio: float | None = None
        self._waiting: asyncio.Task[None] | None = None

    @property
    def decision_scheduled(self) -> bool:
        return self._waiting is not None

    async def setup(self, setup: FrameProcessorSetup) -> None:  # type: ignore[override]
        await super().setup(setup)
        if self._analyzer:
            self._analyzer.set_sample_rate(setup.audio_in_sample_rate)

    async def cleanup(self) -> None:
        await super().cleanup()
        self._stop_waiting()
        if self._analyzer:
            await self._analyzer.cleanup()

    async def handle_user_turn_stopped(self) -> None:
        await super().handle_user_turn_stopped()
        self._stop_waiting()
        self._complete_by_audio = self._speech.silent_since = None
        if self._analyzer:
            self._analyzer.clear()

    async def process_frame(self, frame: Frame) -> None:
        if isinstance(frame, VADUserStartedSpeakingFrame):
            self._stop_waiting()
        elif isinstance(frame, InterimTranscriptionFrame) and self._waiting and frame.text.strip():
            await self.report_user_turn_stopped()
        if self._analyzer:
            await self._listen(self._analyzer, frame)
        await super().process_frame(frame)

    async def report_user_turn_stopped(self, **options: Any) -> None:
        self._stop_waiting()
        self._waiting = self.create_task(self._wait_and_report())

    async def _listen(self, analyzer: BaseTurnAnalyzer, frame: Frame) -> None:
        if isinstance(frame, InputAudioRawFrame):
            analyzer.append_audio(frame.audio, self._speech.user_speaking)
        elif isinstance(frame, VADUserStartedSpeakingFrame):
            analyzer.update_vad_start_secs(frame.start_secs)
        elif isinstance(frame, VADUserStoppedSpeakingFrame):
            self._complete_by_audio = None
            _, metrics = await analyzer.analyze_end_of_turn()
            self._complete_by_audio = getattr(metrics, "probability", None)

    async def _wait_and_report(self) -> None:
        await asyncio.sleep(await self._seconds_to_wait())
        self._waiting = None
        await super().report_user_turn_stopped()

    async def _seconds_to_wait(self) -> float:
        speech = self._speech
        # Pipecat hands only final transcripts to the LLM, so an interim one is worth waiting out.
        turn = await self._call.peek("" if speech.interim else speech.user_text, speech.silence)
        if turn is None or turn.complete is None:
            return _PLAIN_TIMEOUT_SECONDS - speech.silence
        complete = turn.complete
        if self._complete_by_audio is not None:
            complete = with_audio_evidence(complete, self._complete_by_audio)
        return seconds_to_wait(complete, turn.units, speech.silence)

    def _stop_waiting(self) -> None:
        if self._waiting:
            self._waiting.cancel()
            self._waiting = None
