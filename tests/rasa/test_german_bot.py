"""A German bot on the default model, trained and run by Rasa itself. Its rules go by acts alone."""

import asyncio
import json
from pathlib import Path

import pytest
from rasa.core.agent import Agent
from rasa.model_training import train

SAID = {
    "greeting": "Möchten Sie eine Karte für heute Abend?",
    "accept": "Ihre Karte ist gebucht.",
    "reject": "Dann ein andermal.",
    "wh_question": "Eine Karte kostet 12 Euro.",
}
CONFIG = {
    "recipe": "default.v1",
    "assistant_id": "kasse",
    "language": "de",
    "pipeline": [
        {"name": "KeywordIntentClassifier"},
        {"name": "FallbackClassifier"},
        {"name": "da_component.rasa.DialogActTagger", "act_entity": "dialog_act"},
    ],
    "policies": [{"name": "RulePolicy"}],
}
DOMAIN = {
    "intents": ["hilfe"],
    "entities": [{"dialog_act": {"influence_conversation": False}}],
    "slots": {
        "dialog_act": {
            "type": "categorical",
            "values": list(SAID),
            "mappings": [{"type": "from_entity", "entity": "dialog_act"}],
        }
    },
    "responses": {f"utter_{act}": [{"text": text}] for act, text in SAID.items()},
}
RULES = [
    {
        "rule": act,
        "steps": [
            {"intent": "nlu_fallback"},
            {"slot_was_set": [{"dialog_act": act}]},
            {"action": f"utter_{act}"},
        ],
    }
    for act in SAID
]


@pytest.fixture(scope="module")
def agent(tmp_path_factory):
    data = {"nlu": [{"intent": "hilfe", "examples": "- Hilfe\n"}], "rules": RULES}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("kasse"))
        for name, content in {"config": CONFIG, "domain": DOMAIN, "data": data}.items():
            # JSON is YAML, but Rasa looks for its keys at the starts of lines.
            keys = {"version": "3.1", **content}.items()
            Path(f"{name}.yml").write_text("".join(f"{k}: {json.dumps(v)}\n" for k, v in keys))
        return Agent.load(train("domain.yml", "config.yml", "data.yml").model)


@pytest.mark.parametrize(
    ("message", "act"),
    [
        ("Ja, gern.", "accept"),
        ("nee lieber nicht", "reject"),
        ("Danke. Was kostet das denn?", "wh_question"),
        ("Oui, volontiers.", "accept"),
    ],
)
def test_the_acts_drive_its_rules(agent, message, act):
    def say(text):
        return [reply["text"] for reply in asyncio.run(agent.handle_text(text, sender_id=message))]

    assert say("Guten Abend!") == [SAID["greeting"]]
    assert say(message) == [SAID[act]]


@pytest.mark.parametrize(
    ("message", "language", "has_act"),
    [
        ("12", "de", True),
        ("Where is my ticket?", "en", True),
        ("Gdzie jest mój bilet?", "pl", False),
    ],
)
def test_its_config_decides_doubtful_messages_only(agent, message, language, has_act):
    parse = asyncio.run(agent.parse_message(message))
    assert parse["dialog_history"][-1]["language"] == language
    assert bool(parse.get("dialog_act")) == has_act
