"""Train the end-of-turn head on a model's frozen English network, and add it to the model's folder.

    python -m recipes.en_general.end_of_turn MODEL_FOLDER

It takes a minute and a half on one core, and changes nothing but `complete` and `wait`.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from msgspec.structs import replace

from da_builtins.neural.end_of_turn import COMPLETE, END_OF_TURN, EndingFeatures
from da_builtins.neural.network import Network
from da_component import Model, Turn, load_model
from da_component.plugin import PartFiles, TurnView
from da_component.tagging.decoding import cut_at
from da_component.tagging.manifest import digests, read_folder, write_folder
from da_component.tagging.pipeline import Conversation, NewTurn
from recipes import corpora
from recipes.en_general import endings
from recipes.en_general.dictation import dictations
from recipes.en_general.end_of_turn_head import head_graph, train_head
from recipes.en_general.endings import Ending
from recipes.en_general.live_templates import templated_moments
from recipes.en_general.mixture import LEFT_OUT
from recipes.en_general.written_text import without_held_out, written_scenes

_WRITTEN_REPEATS, _TEMPLATED, _DICTATIONS, _MEETING_PAUSES = 10, 14_000, 4000, 50_000
_SENTENCES = {"sgd": 22_000, "clinc150": 8000, "multidogo": 3000}
_AT_ONCE, _LONGEST_PROMPT = 256, 300


def sources(draw: Random) -> Iterator[tuple[Iterable[Ending], float]]:
    """Each with its weight."""
    yield endings.written_endings(_WRITTEN_REPEATS, draw), 2.0
    templated = [*templated_moments(_TEMPLATED, draw), *dictations(_DICTATIONS, draw)]
    yield endings.labelled_endings(templated), 0.7
    scenes = [scene for scene in without_held_out(written_scenes()) if "_spoken_" in str(scene.id)]
    yield endings.scene_endings(scenes), 2.0
    # These have no prompt, since after a question a few words are more often the whole answer.
    texts = {name: _customers_turns(name) for name in _SENTENCES}
    cutter = endings.Cutter(text for each in texts.values() for text in each)
    for name, count in _SENTENCES.items():
        yield cutter.whole_and_cut(draw.sample(texts[name], count), draw), 0.5
    meetings = (d for name in ("ami", "mrda") for d in corpora.load(name, "train", "default"))
    pauses = [pause for meeting in meetings for pause in endings.meeting_endings(meeting)]
    yield draw.sample(pauses, _MEETING_PAUSES), 0.7


def _customers_turns(corpus: str) -> list[str]:
    """Each text once, so that stock phrases do not outweigh the rest."""
    dialogs = corpora.load(corpus, "train", "default")
    turns = (turn for d in dialogs if not str(d.id).startswith(LEFT_OUT) for turn in d.turns)
    return sorted({turn.text for turn in turns if turn.speaker != "system" and turn.text.strip()})


def observed(
    model: Model, network: Network, moments: Sequence[Ending], draw: Random
) -> dict[str, torch.Tensor]:
    """The head's inputs, as `peek` would make them."""
    features, threshold = EndingFeatures(network.spec), model.manifest.settings.threshold
    contexts = _tagged(model, sorted({moment.prompt for moment in moments} - {""}))
    found = []
    for start in range(0, len(moments), _AT_ONCE):
        views = []
        for prompt, text, done in moments[start : start + _AT_ONCE]:
            views.append(view := TurnView.of(Turn(text, "B")))
            view.context = [contexts[prompt]] if prompt else []
            view.silence = 0.0 if draw.random() < 0.25 else draw.expovariate(2.2 if done else 2.6)
        encoded = network.encode(views)
        for view, (boundaries, _) in zip(views, encoded):
            view.spans = cut_at(boundaries, threshold)
        for view, own, scores in zip(views, encoded, network.classify(views)):
            found.append(features.inputs(view, own, scores.acts[-1], scores.cues[-1]))
    return {name: torch.from_numpy(np.concatenate([f[name] for f in found])) for name in found[0]}


def _tagged(model: Model, prompts: Sequence[str]) -> dict[str, Turn]:
    tagged: list[Turn] = []
    for start in range(0, len(prompts), _AT_ONCE):
        turns = [Turn(p[-_LONGEST_PROMPT:], "A", language="en") for p in prompts[start:][:_AT_ONCE]]
        steps = model.pipeline.tag([Conversation([NewTurn(turn)]) for turn in turns])
        tagged += (step.turn for [step] in steps)
    return dict(zip(prompts, tagged))


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    manifest, contents = read_folder(folder)
    files = PartFiles(contents).common("neural")
    contents.pop(files.prefix + END_OF_TURN, None)  # The head must see the network's own cue.
    model = Model(replace(manifest, plugins=replace(manifest.plugins, annotators=[])), contents)
    network, draw = Network(files), Random(0)
    weighted = [(each, weight) for source, weight in sources(draw) for each in source]
    moments = [endings.as_recognised(each, draw) for each, _ in weighted]
    inputs = observed(model, network, moments, draw)
    done = torch.tensor([float(moment.done) for moment in moments])
    weights = torch.tensor([weight for _, weight in weighted])
    head = train_head(inputs, done, weights, EndingFeatures(network.spec).table_rows)
    cue_column = len(network.spec.labels) + network.spec.cues.index(COMPLETE)
    files.write_bytes(END_OF_TURN, head_graph(head, inputs, cue_column))
    write_folder(folder, replace(manifest, files=digests(contents)), contents)
    print(f"Added the end-of-turn head to {load_model(folder).id}, from {len(moments):,} moments.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
