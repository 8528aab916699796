"""A voice agent in LiveKit.

pip install ".[livekit]" "livekit-agents[deepgram,openai]"
Set LIVEKIT_URL, LIVEKIT_API_KEY, LIVEKIT_API_SECRET, DEEPGRAM_API_KEY and OPENAI_API_KEY.
python examples/livekit_agent.py dev
"""

from collections.abc import AsyncIterable

from livekit import rtc
from livekit.agents import Agent, AgentServer, AgentSession, JobContext, ModelSettings, cli, stt
from livekit.agents.voice.room_io import RoomOptions, TextOutputOptions
from livekit.plugins import deepgram, openai

from da_component import Turn
from da_component.livekit import DialogActTurnDetector

server = AgentServer()


class Assistant(Agent):
    def __init__(self, acts: DialogActTurnDetector) -> None:
        super().__init__(instructions="You book tables. Speak briefly.")
        self.acts = acts

    def stt_node(
        self, audio: AsyncIterable[rtc.AudioFrame], model_settings: ModelSettings
    ) -> AsyncIterable[stt.SpeechEvent]:
        return self.acts.without_backchannels(Agent.default.stt_node(self, audio, model_settings))


def show(turn: Turn) -> None:
    print(turn.speaker, [(unit.text, unit.act) for unit in turn.units])


@server.rtc_session()
async def answer(job: JobContext) -> None:
    acts = DialogActTurnDetector(on_turn=show)
    session = AgentSession(
        stt=deepgram.STT(),
        llm=openai.LLM(),
        tts=deepgram.TTS(),
        turn_handling={
            "turn_detection": acts,
            "endpointing": {"min_delay": 0.2, "max_delay": 5.0},
            "interruption": {"mode": "vad", "min_words": 1},
        },
    )
    acts.attach(session)
    job.add_shutdown_callback(acts.flush)
    options = RoomOptions(text_output=TextOutputOptions(next_in_chain=acts.spoken_words))
    await session.start(Assistant(acts), room=job.room, room_options=options)


if __name__ == "__main__":
    cli.run_app(server)
