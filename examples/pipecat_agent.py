"""A voice agent in Pipecat, on this computer's microphone and loudspeaker. Wear headphones.

pip install ".[pipecat]" "pipecat-ai[local,deepgram,openai]"
DEEPGRAM_API_KEY=... OPENAI_API_KEY=... python examples/pipecat_agent.py
"""

import asyncio
import os

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.deepgram.stt import DeepgramSTTService
from pipecat.services.deepgram.tts import DeepgramTTSService
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.transports.local.audio import LocalAudioTransport, LocalAudioTransportParams
from pipecat.workers.runner import WorkerRunner

from da_component import Turn
from da_component.pipecat import DialogActTurnTaking


def show(turn: Turn) -> None:
    print(turn.speaker, [(unit.text, unit.act) for unit in turn.units])


async def main() -> None:
    acts = DialogActTurnTaking(on_turn=show)
    context = LLMContext([{"role": "system", "content": "You book tables. Speak briefly."}])
    aggregators = LLMContextAggregatorPair(
        context,
        user_params=LLMUserAggregatorParams(
            vad_analyzer=SileroVADAnalyzer(), user_turn_strategies=acts.strategies
        ),
    )
    acts.attach(aggregators)

    transport = LocalAudioTransport(
        LocalAudioTransportParams(audio_in_enabled=True, audio_out_enabled=True)
    )
    pipeline = Pipeline(
        [
            transport.input(),
            DeepgramSTTService(api_key=os.environ["DEEPGRAM_API_KEY"]),
            aggregators.user(),
            OpenAILLMService(api_key=os.environ["OPENAI_API_KEY"]),
            DeepgramTTSService(api_key=os.environ["DEEPGRAM_API_KEY"]),
            transport.output(),
            aggregators.assistant(),
        ]
    )
    runner = WorkerRunner()
    await runner.add_workers(PipelineWorker(pipeline))
    await runner.run()


if __name__ == "__main__":
    asyncio.run(main())
