"""Smart Turn v3, the model of audio in Pipecat's wheel, alone and together with ours."""

import time
from collections.abc import Sequence

import numpy as np
import soundfile
from loguru import logger
from pipecat.audio.turn.smart_turn.local_smart_turn_v3 import LocalSmartTurnAnalyzerV3

from da_component import DialogActTracker
from da_component.tagging.turn_taking import with_audio_evidence
from recipes.en_general.live_figures.calls import ASKED_AFTER, Pause
from recipes.en_general.live_figures.waiting import Outcomes, auc

# As Pipecat runs it.
_SECONDS_BEFORE_SPEECH = 0.7
_SECONDS_IF_INCOMPLETE = 3.0


def compare(tracker: DialogActTracker, outcomes: Outcomes) -> None:
    logger.disable("pipecat")
    by_audio, its_time = _predictions(outcomes.pauses)
    by_text = [pause.turn.complete for pause in outcomes.pauses]
    its_deadlines = outcomes.deadlines(by_audio)
    systems = {
        "Smart Turn": by_audio,
        "ours": by_text,
        "together": list(map(with_audio_evidence, by_text, by_audio)),
    }
    shipped = np.where(np.array(by_audio) > 0.5, ASKED_AFTER, _SECONDS_IF_INCOMPLETE)
    waits = (0.3, 0.6, outcomes.mean_wait(shipped))
    print(f"  Smart Turn by Pipecat's rule: {outcomes.cut_off(shipped):.1%} at {waits[-1]:.2f} s")
    for name, chances in systems.items():
        print(f"  {name}: AUC {auc(chances, outcomes.shift):.3f}")
        deadlines = outcomes.deadlines(chances)
        for wait in waits:
            print(
                f"    at {wait:.2f} s: {outcomes.cut_off(deadlines, wait):.1%} "
                f"({outcomes.interval(deadlines, wait)}); minus Smart Turn's: "
                f"{outcomes.interval(deadlines, wait, its_deadlines)}"
            )
    began = time.process_time()
    for earlier, pause in zip(outcomes.pauses, outcomes.pauses[1:]):
        tracker.peek(pause.turn.text, context=[earlier.turn], silence=ASKED_AFTER)
    our_time = (time.process_time() - began) / (len(by_text) - 1)
    print(f"  CPU time a pause: Smart Turn {its_time * 1000:.1f} ms, ours {our_time * 1000:.2f} ms")


def _predictions(pauses: Sequence[Pause]) -> tuple[list[float], float]:
    """It hears the speaker's own channel, from before the turn until the pause is reported."""
    analyzer, chances, spent = LocalSmartTurnAnalyzerV3(), [], 0.0
    for pause in pauses:
        first, last = pause.stretches[0], pause.stretches[-1]
        samples, rate = soundfile.read(last.recording, dtype="float32")
        start = max(0.0, first.start + first.clock_offset - _SECONDS_BEFORE_SPEECH)
        end = last.end + last.clock_offset + ASKED_AFTER
        analyzer.set_sample_rate(rate)
        began = time.process_time()
        heard = samples[int(start * rate) : int(end * rate)]
        chances.append(analyzer._predict_endpoint(heard)["probability"])
        spent += time.process_time() - began
    return chances, spent / len(pauses)
