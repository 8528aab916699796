"""Scripted calls through LiveKit's own `AgentSession`."""

import asyncio

import pytest

pytest.importorskip("livekit.agents")

from livekit.agents import ChatContext

from da_component import DialogActTracker, Model, Turn
from da_component.livekit import DialogActTurnDetector
from tests.voice_agents.livekit_stage import Stage


def test_alone_it_predicts_from_the_chat():
    detector, chat = DialogActTurnDetector(), ChatContext()
    assert asyncio.run(detector.predict_end_of_turn(chat)) == 0
    chat.add_message(role="system", content="Be brief.")
    chat.add_message(role="assistant", content="What's your phone number?")
    chat.add_message(role="user", content="it's four one five")
    context = [Turn("What's your phone number?", "bot")]
    direct = DialogActTracker().peek("it's four one five", None, "me", context=context, silence=0.3)
    assert asyncio.run(detector.predict_end_of_turn(chat)) == pytest.approx(direct.complete)
    assert asyncio.run(detector.unlikely_threshold("en")) == 0.5


@pytest.mark.parametrize(
    ("language", "supported"), [("en-GB", True), (None, True), ("multi", True), ("sw", False)]
)
def test_it_supports_the_languages_of_its_model(monkeypatch, language, supported):
    monkeypatch.setattr(Model, "languages", ["en"])
    assert asyncio.run(DialogActTurnDetector().supports_language(language)) == supported


@pytest.mark.parametrize("mode", ["fixed", "dynamic"])
def test_a_hesitation_is_waited_out_and_an_answer_is_not(mode):
    async def call():
        turns = []
        async with Stage(DialogActTurnDetector(on_turn=turns.append), mode=mode) as stage:
            await stage.agent_begins("How can I help?")
            await stage.agent_ends()
            await stage.user_says("I'd like to book a table for", 0.7)
            after_hesitation = stage.session.options.endpointing["max_delay"]
            await stage.user_says("four people tonight.")
            await stage.until_messages(2)
            await stage.agent_begins("Shall I book it for eight?")
            await stage.agent_ends()
            await stage.user_says("Yes please.")
            await stage.until_messages(4)
            after_answer = stage.session.options.endpointing["max_delay"]
            assert stage.messages == [
                "How can I help?",
                "I'd like to book a table for four people tonight.",
                "Shall I book it for eight?",
                "Yes please.",
            ]
        assert (after_answer < after_hesitation < 5) == (mode == "fixed")
        assert turns == await stage.detector.history()
        assert [turn.text for turn in turns] == stage.messages
        assert [turn.speaker for turn in turns] == ["assistant", "user"] * 2
        assert turns[-1].act == "accept"

    asyncio.run(call())


def test_the_agent_talks_through_a_backchannel_and_stops_for_an_objection():
    async def call():
        async with Stage(DialogActTurnDetector()) as stage:
            heard = "Your order left on Monday,"
            await stage.agent_begins(f"{heard} and is unpaid. Shall I charge your card?", heard)
            await stage.user_says("Mm-hm.", 0.3)
            assert not stage.speech.interrupted
            await stage.user_says("No, that's wrong.")
            await stage.until_messages(2)
            assert stage.speech.interrupted
            assert stage.messages == [heard, "No, that's wrong."]
            assert [turn.text for turn in await stage.detector.history()] == stage.messages
            assert not (await stage.detector.state()).open  # The question was never heard.

    asyncio.run(call())


def test_a_yes_just_before_its_question_is_reported_is_answered():
    async def call():
        async with Stage(DialogActTurnDetector()) as stage:
            heard = "Your order left on Monday."
            await stage.agent_begins(f"{heard} Shall I send you the link?", heard)
            await stage.user_says("Yeah.")
            await stage.agent_ends()
            await stage.until_messages(2)
            assert stage.messages[1:] == ["Yeah."] and not stage.speech.interrupted

    asyncio.run(call())


def test_after_a_fault_any_words_interrupt_and_a_timer_ends_the_turn(monkeypatch, caplog):
    async def call():
        async with Stage(DialogActTurnDetector()) as stage:
            await stage.agent_begins("Your order left on Monday,")
            await stage.user_says("Mm-hm.")
            await stage.until_messages(2)
            assert stage.messages[1:] == ["Mm-hm."] and stage.speech.interrupted

    monkeypatch.setattr(DialogActTracker, "peek", lambda *_, **__: 1 / 0)
    asyncio.run(call())
    assert "ZeroDivisionError" in caplog.text
