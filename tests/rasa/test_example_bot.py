"""The example bot as its users run it: trained, served, and talked to over REST."""

import json
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
import requests
import spacy

from da_component import DialogActTracker
from tests.servers import free_port, wait_for_port

EXAMPLE = Path(__file__).parents[2] / "examples" / "rasa_bot"
QUESTION = "Would you like a ticket for tonight?"
PRICE = "A ticket costs 12 euros."
BOOKED = "Your ticket is booked."
HAND_OVER = "I am passing you to a colleague."
FALLBACK = "I can only help with tickets for tonight."


class Bot:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.running = ExitStack()
        self.http = requests.Session()
        self.http.trust_env = False

    @contextmanager
    def serve(self, port, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [sys.executable, "-m", *arguments, "--port", str(port)]
            with subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log) as server:
                try:
                    wait_for_port(port, server, seconds=300)
                    yield
                finally:
                    server.kill()

    def restart(self):
        self.running.close()
        command = ("rasa", "run", "--enable-api", "--interface", "127.0.0.1")
        self.running.enter_context(self.serve(self.port, *command))

    def call(self, path, **body):
        url = f"http://127.0.0.1:{self.port}/{path}"
        reply = self.http.request("POST" if body else "GET", url, json=body or None, timeout=300)
        reply.raise_for_status()
        return reply.json()

    def send(self, sender, message):
        return self.call("webhooks/rest/webhook", sender=sender, message=message)

    def say(self, sender, message):
        return [reply["text"] for reply in self.send(sender, message)]

    def tracker(self, sender):
        return self.call(f"conversations/{sender}/tracker?include_events=ALL")

    def history(self, sender):
        said = [event for event in self.tracker(sender)["events"] if event["event"] == "user"]
        return said[-1]["parse_data"]["dialog_history"]


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    bot = Bot(shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("rasa") / "bot"))
    action_port = free_port()
    endpoints = bot.folder / "endpoints.yml"
    endpoints.write_text(endpoints.read_text().replace("5055", str(action_port)))
    subprocess.run([sys.executable, "-m", "rasa", "train"], cwd=bot.folder, check=True)
    # The archive must be all that the server needs.
    shutil.rmtree(bot.folder / ".rasa")
    with pytest.MonkeyPatch.context() as patch, bot.running:
        patch.setenv("SANIC_HOST", "127.0.0.1")
        with bot.serve(action_port, "rasa_sdk", "--actions", "actions"):
            bot.restart()
            yield bot


def test_two_senders_go_on_across_a_restart(bot):
    [question] = bot.send("ann", "hello")
    assert bot.say("bob", "how much is a ticket?") == [PRICE]
    assert bot.send("ann", "sorry, what?") == [question]
    assert bot.say("bob", "uh-huh") == []
    bot.restart()
    assert bot.send("ann", "sorry, what?") == [question]
    assert bot.say("bob", "sorry, what?") == [PRICE]
    assert bot.say("ann", "Yes. How much is it?") == [BOOKED, PRICE]
    assert [(turn["index"], turn["text"], turn["main_act"]) for turn in bot.history("ann")] == [
        (0, "hello", "greeting"),
        (1, QUESTION, "yes_no_question"),
        (2, "sorry, what?", "not_understood"),
        (3, QUESTION, "yes_no_question"),
        (4, "sorry, what?", "not_understood"),
        (5, QUESTION, "yes_no_question"),
        (6, "Yes. How much is it?", "wh_question"),
    ]
    assert [turn["speaker"] for turn in bot.history("bob")] == ["user", "bot", "user", "user"]


def test_the_bot_waits_when_asked_for_time(bot):
    assert bot.say("gus", "hello") == [QUESTION]
    assert bot.say("gus", "one second") == []
    assert bot.say("gus", "sorry, what?") == [QUESTION]
    assert bot.say("gus", "Yes. How much is it?") == [BOOKED, PRICE]
    assert bot.say("gus", "uh-huh") == []


def test_the_bot_returns_to_its_question_after_a_digression(bot):
    [question] = bot.send("ida", "hello")
    assert bot.send("ida", "how much is it?")[1:] == [question]
    assert bot.say("ida", "yes please") == [BOOKED]
    assert bot.say("ida", "how much is it?") == [PRICE]


@pytest.mark.parametrize(
    ("message", "reply"), [("sorry, what?", QUESTION), ("My dog has fleas.", FALLBACK)]
)
def test_the_bot_hands_over_after_repeated_trouble(bot, message, reply):
    sender = f"jo{len(message)}"
    bot.say(sender, "hello")
    assert [bot.say(sender, message) for _ in range(4)] == [[reply], [reply], [HAND_OVER], []]


def test_uh_huh_after_a_question_is_a_yes_or_a_backchannel(bot):
    bot.say("hal", "hello")
    assert bot.say("hal", "uh-huh") in ([], [BOOKED])


def test_other_messages_still_fall_back_and_stay_in_the_history(bot):
    assert bot.say("cat", "My dog has fleas.") == [FALLBACK]
    assert bot.say("cat", "hello") == [QUESTION]
    assert [turn["text"] for turn in bot.history("cat")] == ["My dog has fleas.", FALLBACK, "hello"]


def test_a_button_empties_the_slot_and_enters_the_history(bot):
    bot.say("dan", "hello")
    bot.call("conversations/dan/tracker/events", event="slot", name="dialog_act", value="hold")
    assert bot.say("dan", "/affirm") == [BOOKED]
    assert bot.tracker("dan")["slots"]["dialog_act"] is None
    assert bot.say("dan", "how much is it?") == [PRICE]
    assert [turn["text"] for turn in bot.history("dan")][2:4] == ["Yes, please.", BOOKED]


def test_parses_and_restarted_conversations_have_no_past(bot):
    first, second = (bot.call("model/parse", text="Yes. How much is it?") for _ in range(2))
    assert first["dialog_history"] == second["dialog_history"]
    assert (len(first["dialog_history"]), len(first["dialog_acts"])) == (1, 2)
    for message in ("hello", "/restart", "hi"):
        bot.say("eve", message)
    assert [turn["text"] for turn in bot.history("eve")] == ["hi"]


def test_python_the_command_line_spacy_and_rasa_agree(bot):
    for message in (
        "Hi there.",
        "um okay well how much is it",
        "Okay.",
        "Right.",
        "No thanks, bye",
    ):
        bot.say("fay", message)
    history = bot.history("fay")
    assert len(history) > 6 and history[0]["index"] == 0
    turns = [{key: t[key] for key in ("text", "speaker", "act") if key in t} for t in history]

    tracker = DialogActTracker()
    python = [tracker.track(conversation="fay", **turn).units for turn in turns]
    expected = [
        [(u.start_char, u.end_char, u.act, u.confidence) for u in units] for units in python
    ]

    command = [Path(sys.executable).parent / "da-component", "tag", "-", "--format", "jsonl"]
    line = subprocess.check_output(command, input=json.dumps({"turns": turns}), text=True)
    keys = ("start_char", "end_char", "act", "confidence")
    results = [
        [[tuple(unit[key] for key in keys) for unit in turn["units"]] for turn in tagged]
        for tagged in (history, json.loads(line)["turns"])
    ]

    nlp = spacy.blank("en")
    nlp.add_pipe("dialog_acts")
    docs = [nlp.make_doc(turn["text"]) for turn in turns]
    for doc, turn in zip(docs, turns):
        doc._.conversation_id, doc._.speaker = "fay", turn["speaker"]
        doc._.turn_details = {"act": turn.get("act")}
    results.append(
        [
            [(s.start_char, s.end_char, s.label_, s._.confidence) for s in doc.spans["dialog_acts"]]
            for doc in nlp.pipe(docs)
        ]
    )
    close = [[(*u[:3], pytest.approx(u[3], abs=1e-4)) for u in units] for units in expected]
    assert results == [close] * 3
