"""A LiveKit session without a room or a network: a test speaks for the user and the agent."""

import asyncio

from livekit import rtc
from livekit.agents import Agent, AgentSession, llm, stt, vad
from livekit.agents.voice import io

STEP = 0.05
RATE = 16000


def silent_frame():
    return rtc.AudioFrame(bytes(320), RATE, 1, 160)


class Microphone(io.AudioInput):
    async def __anext__(self):
        await asyncio.sleep(0.01)
        return silent_frame()


class Loudspeaker(io.AudioOutput):
    """It plays until it is cleared, or the test ends the speech."""

    def __init__(self, words):
        super().__init__(label="test", capabilities=io.AudioOutputCapabilities(pause=False))
        self.words, self.playing = words, False

    async def capture_frame(self, frame):
        await super().capture_frame(frame)
        if not self.playing:
            self.playing = True
            self.on_playback_started(created_at=0.0)

    def flush(self):
        super().flush()

    def clear_buffer(self):
        self.finish(interrupted=True)

    def finish(self, interrupted=False):
        if self.playing:
            self.playing = False
            self.words.flush()
            self.on_playback_finished(
                playback_position=1.0,
                interrupted=interrupted,
                synchronized_transcript=self.words.text,
            )


class ScriptedVad(vad.VAD):
    def __init__(self):
        super().__init__(capabilities=vad.VADCapabilities(update_interval=0.1))
        self.events = asyncio.Queue()

    def stream(self):
        return ScriptedVadStream(self)


class ScriptedVadStream(vad.VADStream):
    async def _main_task(self):
        while True:
            self._event_ch.send_nowait(await self._vad.events.get())


class ScriptedStt(stt.STT):
    def __init__(self):
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.events = asyncio.Queue()

    async def _recognize_impl(self, *arguments, **options):
        raise NotImplementedError

    def stream(self, *, conn_options, **options):
        return ScriptedSttStream(stt=self, conn_options=conn_options)


class ScriptedSttStream(stt.RecognizeStream):
    async def _run(self):
        while True:
            self._event_ch.send_nowait(await self._stt.events.get())


class SilentLlm(llm.LLM):
    def chat(self, *, chat_ctx, conn_options, tools=None, **options):
        return SilentLlmStream(self, chat_ctx=chat_ctx, tools=[], conn_options=conn_options)


class SilentLlmStream(llm.LLMStream):
    async def _run(self):
        pass


class Stage:
    """Set up as docs/live.md shows."""

    def __init__(self, detector, **endpointing):
        self.detector, self.speaker = detector, Loudspeaker(detector.spoken_words)
        self.session = AgentSession(
            vad=ScriptedVad(),
            stt=ScriptedStt(),
            llm=SilentLlm(),
            aec_warmup_duration=None,
            session_close_transcript_timeout=0.0,
            turn_handling={
                "turn_detection": detector,
                "endpointing": {"min_delay": 0.2, "max_delay": 5.0, **endpointing},
                "interruption": {"mode": "vad", "min_words": 1},
            },
        )
        self.session.input.audio, self.session.output.audio = Microphone(label="test"), self.speaker
        detector.attach(self.session)

    async def __aenter__(self):
        detector = self.detector

        class Assistant(Agent):
            def stt_node(self, audio, model_settings):
                return detector.without_backchannels(super().stt_node(audio, model_settings))

        await self.session.start(Assistant(instructions="Help."), record=False)
        return self

    async def __aexit__(self, *exception):
        await self.session.aclose()
        await self.detector.flush()

    @property
    def messages(self):
        return [item.text_content for item in self.session.history.items if item.type == "message"]

    async def agent_begins(self, text, played=None):
        async def audio():
            yield silent_frame()

        self.speech = self.session.say(text, audio=audio())
        while not self.speaker.playing:
            await asyncio.sleep(STEP)
        await self.detector.spoken_words.capture_text(played or text)

    async def agent_ends(self):
        self.speaker.finish()
        await self.speech

    async def until_messages(self, count):
        for _ in range(200):
            if len(self.messages) < count:
                await asyncio.sleep(STEP)

    async def user_says(self, text, then_silence=0.0):
        def voice(kind, silence=0.0):
            return self.session.vad, vad.VADEvent(kind, 0, 0.0, 0.6, silence)

        def words(kind, text):
            return self.session.stt, stt.SpeechEvent(
                kind, alternatives=[stt.SpeechData("en", text)]
            )

        for source, event in (
            voice(vad.VADEventType.START_OF_SPEECH),
            words(stt.SpeechEventType.INTERIM_TRANSCRIPT, text.split()[0]),
            voice(vad.VADEventType.INFERENCE_DONE),
            words(stt.SpeechEventType.FINAL_TRANSCRIPT, text),
            voice(vad.VADEventType.END_OF_SPEECH, 0.2),
        ):
            source.events.put_nowait(event)
            await asyncio.sleep(STEP)
        await asyncio.sleep(then_silence)
