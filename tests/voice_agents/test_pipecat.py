"""Scripted calls through Pipecat's own aggregators and turn controller."""

import asyncio
from types import SimpleNamespace

import pytest

pytest.importorskip("pipecat")

from pipecat.audio.turn.smart_turn.local_smart_turn_v3 import LocalSmartTurnAnalyzerV3
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.tests.utils import SleepFrame, run_test
from pipecat.transcriptions.language import Language

from da_component import AsyncDialogActTracker, DialogActTracker, Model
from da_component.pipecat import DialogActTurnTaking, start, stop

STEP = 0.03
"""Pipecat passes some frames ahead of others, so each is given time to arrive."""
ANSWERED = object()
"""In a script: silence until the user's turn has ended."""


def bot_begins(text):
    return [
        frames.LLMFullResponseStartFrame(),
        frames.BotStartedSpeakingFrame(),
        *bot_goes_on(text),
    ]


def bot_goes_on(text):
    return [frames.TTSTextFrame(text, "word")]


def bot_ends():
    return [frames.LLMFullResponseEndFrame(), frames.BotStoppedSpeakingFrame()]


def user_says(text, then_silence=0.0, language=None):
    return [
        frames.VADUserStartedSpeakingFrame(),
        frames.InterimTranscriptionFrame(text.split()[0], "caller", "", language),
        lambda: frames.VADUserStoppedSpeakingFrame(stop_secs=0.2),
        frames.TranscriptionFrame(text, "caller", "", language, finalized=True),
        then_silence if then_silence is ANSWERED else SleepFrame(then_silence),
    ]


def play(*script, **options):
    """What the application and the LLM were given, and whether the bot was stopped."""
    seen = SimpleNamespace(turns=[], backchannels=[], interrupted=[], stopped_by=[])

    def timed():
        answers = 0
        for frame in (frame for part in script for frame in part):
            if frame is not ANSWERED:
                yield frame() if callable(frame) else frame
            else:
                answers += 1
                for _ in range(300):
                    if len(seen.stopped_by) < answers:
                        yield SleepFrame(STEP)
            yield SleepFrame(STEP)

    async def call():
        acts, context = DialogActTurnTaking(on_turn=seen.turns.append, **options), LLMContext()
        parameters = LLMUserAggregatorParams(user_turn_strategies=acts.strategies)
        user, assistant = pair = LLMContextAggregatorPair(context, user_params=parameters)
        acts.attach(pair)
        user.add_event_handler(
            "on_user_backchannel", lambda _, message: seen.backchannels.append(message.content)
        )
        user.add_event_handler(
            "on_user_turn_stopped", lambda _, strategy, message: seen.stopped_by.append(strategy)
        )
        assistant.add_event_handler(
            "on_assistant_turn_stopped", lambda _, said: seen.interrupted.append(said.interrupted)
        )
        await run_test(Pipeline([user, assistant]), frames_to_send=timed(), start_timeout=30)
        seen.messages, seen.acts = [message["content"] for message in context.messages], acts
        assert None not in seen.stopped_by, "a turn ended by a timeout of Pipecat, or with the call"

    asyncio.run(call())
    return seen


def test_a_hesitation_is_waited_out_and_the_turns_are_kept():
    seen = play(
        bot_begins("How can I help?") + bot_ends(),
        user_says("I'd like to book a table for", 0.7)
        + user_says("four people tonight.", ANSWERED),
        bot_begins("Shall I book it for eight?") + bot_ends(),
        user_says("Yes please.", ANSWERED),
    )
    assert seen.messages == [
        "How can I help?",
        "I'd like to book a table for four people tonight.",
        "Shall I book it for eight?",
        "Yes please.",
    ]
    assert seen.turns == asyncio.run(seen.acts.history())
    assert [turn.text for turn in seen.turns] == seen.messages
    assert [turn.speaker for turn in seen.turns] == ["assistant", "user"] * 2
    assert seen.turns[-1].act == "accept"


def test_the_state_has_the_question_that_is_still_open():
    seen = play(
        bot_begins("What is your name?") + bot_ends(),
        user_says("It's Ann Smith. When will my order arrive?", ANSWERED),
    )
    assert [item.text for item in asyncio.run(seen.acts.state()).open] == [
        "When will my order arrive?"
    ]


def test_the_bot_talks_through_a_backchannel_and_stops_for_an_objection():
    seen = play(
        bot_begins("Your order left on Monday,") + user_says("Mm-hm."),
        bot_goes_on("and it goes to") + user_says("No, that's wrong.", ANSWERED),
    )
    assert seen.messages == ["Your order left on Monday, and it goes to", "No, that's wrong."]
    assert [turn.text for turn in seen.turns] == seen.messages
    assert (seen.backchannels, seen.interrupted) == (["Mm-hm."], [True])


def test_a_yes_just_before_its_question_is_reported_is_answered():
    seen = play(
        bot_begins("Your order left on Monday.") + user_says("Yeah."),
        bot_goes_on("Shall I send you the link?") + bot_ends() + [ANSWERED],
    )
    assert (seen.messages[1:], seen.interrupted) == (["Yeah."], [False])


def test_no_words_are_lost_to_a_slow_judgement(monkeypatch):
    peek = AsyncDialogActTracker.peek

    async def slowly(*arguments, **details):
        await asyncio.sleep(10 * STEP)
        return await peek(*arguments, **details)

    monkeypatch.setattr(AsyncDialogActTracker, "peek", slowly)
    seen = play(bot_begins("Your order left on Monday,") + user_says("No, it did not.", ANSWERED))
    assert (seen.messages[1:], seen.interrupted) == (["No, it did not."], [True])


def test_interim_words_stop_the_bot():
    words = [frames.VADUserStartedSpeakingFrame(), frames.InterimTranscriptionFrame("no", "", "")]
    assert play(bot_begins("Your order"), words, [SleepFrame(0.3)], bot_ends()).interrupted[0]


def test_long_speech_stops_the_bot_before_any_transcript(monkeypatch):
    monkeypatch.setattr(start, "_LONGEST_BACKCHANNEL_SECONDS", 0.1)
    voice = [SleepFrame(0.2), frames.InputAudioRawFrame(bytes(640), 16000, 1)]
    seen = play(bot_begins("Your order"), [frames.VADUserStartedSpeakingFrame(), *voice])
    assert seen.interrupted == [True]


def test_after_a_fault_any_words_interrupt_and_a_timer_ends_the_turn(monkeypatch, caplog):
    monkeypatch.setattr(DialogActTracker, "peek", lambda *_, **__: 1 / 0)
    seen = play(bot_begins("Your order left on Monday,") + user_says("Mm-hm.", ANSWERED))
    assert (seen.messages[1:], seen.interrupted) == (["Mm-hm."], [True])
    assert "ZeroDivisionError" in caplog.text


def test_in_a_language_that_the_model_lacks_any_words_interrupt(monkeypatch):
    monkeypatch.setattr(Model, "languages", ["en"])
    seen = play(bot_begins("Oda yako imetumwa,") + user_says("Mm-hm.", ANSWERED, Language.SW_KE))
    assert (seen.messages[1:], seen.interrupted) == (["Mm-hm."], [True])
    assert seen.turns[-1].language == "sw"


def test_turn_taking_goes_on_without_the_store(tmp_path, caplog):
    tracker = AsyncDialogActTracker(store=f"sqlite:///{tmp_path}/missing/history.db")
    seen = play(
        bot_begins("Your order left on Monday,") + user_says("Mm-hm.") + bot_ends(),
        user_says("When will it arrive?", ANSWERED),
        tracker=tracker,
    )
    assert seen.messages == ["Your order left on Monday,", "When will it arrive?"]
    assert "could not be stored" in caplog.text


def test_a_model_of_the_audio_weighs_in(monkeypatch):
    analyzer, heard, judged = LocalSmartTurnAnalyzerV3(), [], []

    def predict(samples):
        heard.append(len(samples))
        return {"prediction": 0, "probability": 0.01}

    monkeypatch.setattr(analyzer, "_predict_endpoint", predict)
    monkeypatch.setattr(
        stop, "seconds_to_wait", lambda complete, *_: judged.append(complete) or 0.2
    )
    first, *rest = user_says("Can you block my card?", ANSWERED)
    script = [first, frames.InputAudioRawFrame(bytes(6400), 16000, 1), *rest]
    play(script, turn_analyzer=analyzer)
    together = judged[-1]
    play(user_says("Can you block my card?", ANSWERED))
    assert heard == [3200] and together < judged[-1]
