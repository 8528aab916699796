"""What the spaCy and Rasa adapters add to the model's time, on Switchboard's development turns.

    python -m benchmarks.adapters [MODEL]

Run it with the Python of the Rasa environment (.ci/rasa-env) to include Rasa. The rivals take turns
on the same text, so that a busy machine slows them alike.
"""

import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.timing import milliseconds_each, seconds
from da_component import DialogActTracker, Message, Turn, read_dialogs
from recipes.corpora import data_folder

TURNS = 2000


def development_turns() -> list[Message]:
    dialogs = read_dialogs(data_folder() / "swda", split="dev")
    messages = (Message(Turn(t.text, t.speaker), d.id) for d in dialogs for t in d.turns)
    return list(islice(messages, TURNS))


def spacy_doc(nlp: Any, message: Message) -> Any:
    doc = nlp.make_doc(message.turn.text)
    doc._.conversation_id, doc._.speaker = message.conversation, message.turn.speaker
    return doc


class RasaBot:
    """The component, and the events that Rasa would record around it."""

    def __init__(self, model: str) -> None:
        from rasa.engine.graph import ExecutionContext, GraphSchema
        from rasa.engine.storage.local_model_storage import LocalModelStorage
        from rasa.engine.storage.resource import Resource
        from rasa.shared.core import events, trackers
        from rasa.shared.nlu.training_data.message import Message as RasaMessage
        from rasa.shared.nlu.training_data.training_data import TrainingData

        from da_component.rasa import DialogActTagger

        with tempfile.TemporaryDirectory() as folder:
            place = LocalModelStorage(Path(folder)), Resource("acts")
            context = ExecutionContext(GraphSchema({}))
            self._tagger = DialogActTagger.create({"model": model}, *place, context)
            self._tagger.train(TrainingData())
        self._events, self._message = events, RasaMessage
        self.new_conversation = partial(trackers.DialogueStateTracker.from_events, "a", [])

    def say(self, text: str, conversation: Any) -> None:
        action, said = self._events.ActionExecuted, self._events.BotUttered(text)
        conversation.events.extend((action("utter_answer"), said, action("action_listen")))

    def hear(self, text: str, conversation: Any) -> None:
        [message] = self._tagger.process([self._message({"text": text})], conversation)
        conversation.events.append(self._events.UserUttered(text, parse_data=message.as_dict(True)))


def in_spacy(model: str, messages: list[Message]) -> None:
    import spacy

    nlp = spacy.blank("en")
    component = nlp.add_pipe("dialog_acts", config={"model": model})
    tracker = DialogActTracker(component.tracker.model)

    doc_of = partial(spacy_doc, nlp)
    rows = []
    for number, message in enumerate(messages):
        rivals = [
            (tracker.track, message.turn.text, message.conversation, message.turn.speaker),
            (nlp, doc_of(message)),
        ]
        tracker.peek(*rivals[0][1:])  # A model may cache its words.
        rows.append(in_turn(rivals, number))
    plain, added = median(row[0] for row in rows), median(row[1] - row[0] for row in rows)
    print(f"spaCy, median turn: track {plain:.3f} ms, nlp(doc) {added:+.3f} ms")

    def batched(work: Callable[[], Any]) -> float:
        return seconds(work) * 1000 / len(messages)

    rounds = []
    for _ in range(3):
        docs: list[Any] = []
        tokenizer = batched(lambda docs=docs: docs.extend(map(doc_of, messages)))
        adapted = batched(lambda docs=docs: list(nlp.pipe(docs)))
        rounds.append((tokenizer, adapted, batched(lambda: tracker.track_many(messages))))
    tokenizer, adapted, plain = map(min, zip(*rounds))
    print(
        f"spaCy, a turn in a batch: track_many {plain:.3f} ms, nlp.pipe {adapted - plain:+.3f} ms, "
        f"making the Doc {tokenizer:+.3f} ms"
    )


def in_turn(rivals: list[tuple[Any, ...]], seed: int) -> list[float]:
    """In a shuffled order, since the later ones find the processor's caches warm."""
    order = random.Random(seed).sample(range(len(rivals)), len(rivals))
    calls = [partial(*rivals[place]) for place in order]
    times = dict(zip(order, milliseconds_each(lambda call: call(), calls)))
    return [times[place] for place in range(len(rivals))]


def in_rasa(model: str, messages: list[Message]) -> None:
    bot, tracker = RasaBot(model), DialogActTracker(model)

    def by_tracker(answer: str, text: str) -> None:
        tracker.track_many([Message(Turn(answer, "bot"), "a"), Message(Turn(text, "user"), "a")])

    def by_rasa(answer: str, text: str, conversation: Any) -> None:
        bot.say(answer, conversation)
        bot.hear(text, conversation)

    long = bot.new_conversation()
    for _ in range(2500):
        by_rasa("Go on.", "Okay.", long)
    rows = []
    for number, exchange in enumerate(islice(exchanges(messages), TURNS // 2)):
        short = bot.new_conversation()
        short.events.extendleft(islice(reversed(long.events), 100))  # The same last 50 turns.
        tracker.track_many([Message(Turn(text)) for text in exchange])  # A model may cache words.
        rivals = [(by_rasa, *exchange, short), (by_tracker, *exchange), (by_rasa, *exchange, long)]
        rows.append(in_turn(rivals, number))
    plain = median(plain for _, plain, _ in rows)
    added = median(early - plain for early, plain, _ in rows)
    growth = median(late / early for early, _, late in rows)
    print(
        f"Rasa, a bot's turn and a user's: track_many {plain:.3f} ms, process "
        f"{added:+.3f} ms; turn 5,000 costs {growth:.2f} of turn 50"
    )


def exchanges(messages: list[Message]) -> Iterator[tuple[str, str]]:
    texts = cycle(message.turn.text for message in messages)
    return zip(texts, texts)


if __name__ == "__main__":
    arguments = (sys.argv[1] if len(sys.argv) > 1 else "en-general", development_turns())
    in_spacy(*arguments)
    if find_spec("rasa"):
        in_rasa(*arguments)
