"""The component in this process, on Rasa's own events, trackers and model storage."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from rasa.engine.graph import ExecutionContext, GraphSchema
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.engine.storage.resource import Resource
from rasa.engine.validation import validate
from rasa.shared.core.events import (
    ActiveLoop,
    BotUttered,
    Restarted,
    SessionStarted,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.training_data.formats.rasa_yaml import RasaYAMLReader
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData
from rasa.shared.utils.io import read_yaml_file

from da_component import DialogActTracker, State, load_model, train
from da_component.plugin import encode_dialog
from da_component.rasa import DialogActTagger
from tests.echo_model import Echo, echo  # noqa: F401
from tests.linker.desk import CANCEL, CHATTER, desk_dialogs
from tests.toy import toy_dialogs

# ruff: noqa: F811


@pytest.fixture
def build(tmp_path):
    """Train, and load what was stored, as `rasa train` and `rasa run` do."""

    def build(examples=None, **config):
        (folder := tmp_path / "storage").mkdir(exist_ok=True)
        parts = (LocalModelStorage(folder), Resource("acts"), ExecutionContext(GraphSchema({})))
        DialogActTagger.create(config, *parts).train(examples or TrainingData())
        shutil.rmtree(tmp_path / "model", ignore_errors=True)
        return DialogActTagger.load(config, *parts)

    return build


@pytest.fixture
def chat(build, echo, tmp_path):
    def chat(**config):
        echo.save(tmp_path / "model")
        return Chat(build(model=str(tmp_path / "model"), **config))

    return chat


class Chat:
    def __init__(self, tagger):
        self.tagger, self.tracker = tagger, DialogueStateTracker.from_events("a", [])

    def add(self, *events):
        self.tracker.events.extend(events)

    def say(self, text, **data):
        message = Message({"text": text, **data}, output_properties=set(data))
        self.tagger.process([message], self.tracker)
        # Through JSON, as a tracker store would keep it.
        parse = json.loads(json.dumps(message.as_dict(only_output_properties=True)))
        self.add(UserUttered(text, parse_data=parse))
        return parse


def texts(parse):
    return [turn["text"] for turn in parse["dialog_history"]]


@pytest.mark.parametrize("history_turns", [0, 1, 3, 10])
def test_the_acts_are_the_trackers_whatever_history_is_shown(chat, echo, history_turns):
    bot, tracker = chat(history_turns=history_turns), DialogActTracker(echo)
    for number in range(12):
        parse = bot.say(f"Yes. Number {number}?")
        turn = tracker.track(f"Yes. Number {number}?", "a", "user")
        assert [u["scores"] for u in parse["dialog_acts"]] == [u.scores for u in turn.units]
        assert parse["dialog_act"] == turn.act
        assert [(t["index"], t["main_act"]) for t in parse["dialog_history"]] == [
            (t.index, t.act) for t in tracker.history("a", history_turns)
        ]
        for _ in range(number % 5):
            bot.add(BotUttered("Noted. And then?"))
            tracker.track("Noted. And then?", "a", "bot")


def test_only_what_follows_the_newest_history_is_tagged(chat, monkeypatch):
    bot = chat()
    for number in range(20):
        bot.say(f"Turn {number}.")
    bot.add(BotUttered("Go on."))
    seen, classify = [], Echo.classify

    def spy(self, turns):
        seen.extend(turn.turn.text for turn in turns)
        return classify(self, turns)

    monkeypatch.setattr(Echo, "classify", spy)
    history = bot.say("Done.")["dialog_history"]
    assert seen == ["Go on.", "Done."]
    assert ["scores" in turn["units"][0] for turn in history] == [False] * 7 + [True] * 3


@pytest.mark.parametrize("boundary", [SessionStarted, Restarted])
def test_the_history_begins_with_the_session(chat, boundary):
    bot = chat()
    bot.say("Old.")
    bot.add(BotUttered("Older."), boundary(), BotUttered("Welcome."))
    assert texts(bot.say("New.")) == ["Welcome.", "New."]


def test_all_that_was_said_is_history_and_nothing_else(chat):
    bot = chat()
    bot.add(UserUttered("From before the component."), ActiveLoop("form"))
    bot.say("Rewound.")
    bot.add(
        UserUtteranceReverted(),
        BotUttered(None, {"image": "a.png"}),
        BotUttered("Tea?", {"buttons": [{"title": "Yes, tea.", "payload": '/order{"a": "b c"}'}]}),
        UserUttered('/order{"a": "b c"}'),
        UserUttered.create_external("reminder"),
        ActiveLoop(None),
    )
    assert bot.say("/unlisted")["dialog_acts"] == []
    parse = bot.say("/usr is full.")
    assert texts(parse) == [
        "From before the component.",
        "Rewound.",
        "Tea?",
        "Yes, tea.",
        "/unlisted",
        "/usr is full.",
    ]
    assert [bool(turn["units"]) for turn in parse["dialog_history"][-3:]] == [True, False, True]


def test_a_response_may_name_its_act(chat, caplog):
    bot = chat()
    bot.add(
        BotUttered("One. Two.", metadata={"metadata": {"dialog_act": "thanks"}}),
        BotUttered("One. Two.", metadata={"dialog_act": "goodbye", "metadata": "other use"}),
        BotUttered("One. Two.", metadata={"dialog_act": "no_such_act"}),
    )
    history = bot.say("Hi.")["dialog_history"][:3]
    assert [(t.get("act"), len(t["units"])) for t in history] == [
        ("thanks", 1),
        ("goodbye", 1),
        (None, 2),
    ]
    assert "no_such_act" in caplog.text


def test_without_a_tracker_nothing_is_remembered(chat):
    messages = [Message({"text": "Hi."}), Message({"text": "Hi."}), Message({})]
    first, second, textless = chat().tagger.process(messages)
    assert len(first.get("dialog_history")) == 1
    assert first.get("dialog_history") == second.get("dialog_history")
    assert textless.get("dialog_acts") == []


def test_whatever_goes_wrong_the_message_goes_on(chat, caplog, monkeypatch):
    bot = chat()
    bot.say("First.")
    assert bot.say("secret \ud800")["dialog_acts"] == []
    assert "surrogate" in caplog.text
    with monkeypatch.context() as patch:
        patch.setattr(Echo, "classify", lambda self, turns: 1 / 0)
        assert bot.say("Unlucky secret.")["dialog_acts"] == []
    assert "ZeroDivisionError" in caplog.text
    bot.add(UserUttered("Damaged.", parse_data={"dialog_history": [{"text": 1}]}))
    assert texts(bot.say("Last.")) == ["First.", "Unlucky secret.", "Damaged.", "Last."]
    assert "secret" not in caplog.text


def test_the_entity_is_opt_in(chat):
    given = {"intent": {"name": "greet"}, "entities": [{"entity": "day", "value": "Monday"}]}
    parse = chat().say("Hi.", **given)
    assert {key: parse[key] for key in given} == given
    ours = {"dialog_acts", "dialog_act", "dialog_history", "dialog_state"}
    assert parse.keys() - given.keys() == {"text", *ours}
    parse = chat(act_entity="act").say("Hi.", **given)
    assert [(entity["entity"], entity["value"]) for entity in parse["entities"]] == [
        ("day", "Monday"),
        ("act", parse["dialog_act"]),
    ]
    assert chat(act_entity="act", reject_below=0.99).say("Hi.")["dialog_acts"][0]["act"] is None


def test_a_corpus_is_trained_on_and_fingerprinted(build, tmp_path):
    corpus = tmp_path / "toy.jsonl"
    corpus.write_bytes(b"\n".join(map(encode_dialog, toy_dialogs())))
    config = {"corpus": str(corpus)}
    parse = Chat(build(**config)).say("Thanks. Please cancel my order.")
    assert [unit["act"] for unit in parse["dialog_acts"]] == ["thanks", "request"]
    before = DialogActTagger.fingerprint_addon(config)
    assert DialogActTagger.fingerprint_addon(config) == before
    corpus.write_bytes(corpus.read_bytes().replace(b"Monday", b"Sunday"))
    assert DialogActTagger.fingerprint_addon(config) != before


def test_a_changed_model_folder_is_fingerprinted(echo, toy_model_folder, tmp_path):
    config = {"model": str(tmp_path / "model")}
    echo.save(config["model"])
    before = DialogActTagger.fingerprint_addon(config)
    load_model(toy_model_folder).save(config["model"])
    assert DialogActTagger.fingerprint_addon(config) != before


NLU = """
nlu:
  - intent: order
    metadata: {dialog_act: wish}
    examples:
      - text: I want [tea](drink)
      - text: I want coffee
      - text: I want some cake
      - text: is there tea
        metadata: {dialog_act: query}
      - text: is there cake
        metadata: {dialog_act: query}
      - text: hello I want soup
        metadata:
          dialog_acts: [{text: hello, act: salute}, {text: I want soup, act: wish}]
  - intent: unlabelled
    metadata: some other use
    examples: |
      - whatever
"""


def test_the_acts_of_nlu_examples_are_trained_on(build):
    examples = RasaYAMLReader().reads(NLU)
    examples.training_examples.append(Message({"action_name": "utter_hello"}))
    parse = Chat(build(examples)).say("I want tea")
    assert parse["dialog_act"] == "wish"
    assert set(parse["dialog_acts"][0]["scores"]) == {"wish", "query", "salute"}
    named = Chat(build(examples, model="en-general")).say("I want tea")
    assert named["dialog_history"][0]["model"].startswith("en-general@")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"treshold": 0.5}, "did you mean 'threshold'"),
        ({"model": "en-generol"}, "did you mean 'en-general'"),
        ({"corpus": "missing.jsonl"}, "missing.jsonl"),
        ({"store": "redis://:secret@127.0.0.1"}, "remove 'store'"),
    ],
)
def test_a_mistake_in_the_config_stops_the_training(build, config, message):
    with pytest.raises(InvalidConfigException, match=message):
        build(**config)


def test_rasa_accepts_the_top_level_config():
    config = read_yaml_file(Path(__file__).parents[2] / "config.yml")
    graph = DefaultV1Recipe().graph_config_for_recipe(config, {})
    validate(graph)
    [node] = [n for n in graph.predict_schema.nodes.values() if n.uses is DialogActTagger]
    assert node.needs["tracker"] == "__tracker__"


def test_rasa_pros_slot_payload_is_no_words(chat):
    bot, payload = chat(), "/SetSlots(a=1, b=two words)"
    bot.add(BotUttered("Tea?", {"buttons": [{"title": "Yes, tea.", "payload": payload}]}))
    assert bot.say(payload)["dialog_acts"] == []
    assert texts(bot.say("Thanks.")) == ["Tea?", "Yes, tea.", "Thanks."]


def test_the_archive_holds_the_model_that_is_fused(build, toy_model_folder, tmp_path):
    # `build` removes this folder between training and loading.
    load_model("acoustic").save(tmp_path / "model")
    config = {"model": str(toy_model_folder), "fuse_with": str(tmp_path / "model")}
    parse = Chat(build(**config)).say("Hello.")
    assert parse["dialog_act"] == "greeting"
    assert parse["dialog_history"][0]["model"] == load_model(toy_model_folder).id


def test_an_unknown_plugin_stops_the_training(build):
    with pytest.raises(InvalidConfigException, match="no classifier named 'nonsense'"):
        build(classifier="nonsense")


@pytest.mark.parametrize("history_turns", [0, 10])
def test_links_and_the_state_are_the_trackers(build, tmp_path, history_turns):
    model = train(desk_dialogs(30), output=tmp_path / "model", annotators=["linker"])
    bot = Chat(build(model=str(tmp_path / "model"), history_turns=history_turns))
    tracker = DialogActTracker(model)
    for asked, said in [(CANCEL, CHATTER), *[(CHATTER, CHATTER)] * 3, (CHATTER, "Yes.")]:
        bot.add(BotUttered(asked))
        parse = bot.say(said)
        tracker.track(asked, "a", "bot"), tracker.track(said, "a", "user")
        assert msgspec.convert(parse["dialog_state"], State) == tracker.state("a")
    assert parse["dialog_acts"][0]["replies_to"] == {"turn": 0, "unit": 0}
    assert [item["text"] for item in parse["dialog_state"]["promises"]] == [CANCEL]
