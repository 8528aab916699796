"""The `prosodic` classifier: any other, with its scores weighed by how each unit was said."""

from collections.abc import Sequence

from msgspec import Struct

from da_builtins.prosody.acts import Expert, unit_features, weighed
from da_builtins.prosody.features import Tier, features_of
from da_builtins.prosody.fusion import with_context
from da_builtins.prosody.network import Network
from da_builtins.prosody.speaker import CONTEXT_TURNS
from da_component.plugin import (
    Classifier,
    PartFiles,
    SettingsError,
    TrainingJob,
    TurnView,
    UnitScores,
    load_part,
)


class Options(Struct):
    text: str = "polygram"
    """The classifier that reads the words."""


class ProsodicClassifier:
    def __init__(self, files: PartFiles) -> None:
        name = files.read_json("text.json", str)
        self._text: Classifier = load_part("classifier", name, files.folder("text"))
        self._experts = files.read_json("experts.json", dict[Tier, Expert])
        self._networks = {tier: Network(files, tier) for tier in self._experts}
        self.labels = self._text.labels
        self.context_turns = max(self._text.context_turns, CONTEXT_TURNS if self._experts else 0)

    @classmethod
    def train(cls, job: TrainingJob) -> None:
        from da_builtins.prosody.act_training import train_experts

        name = job.options(Options).text
        if name == job.name:
            raise SettingsError(f"option text of {name}: name another classifier, like polygram.")
        text = job.train_part("classifier", name, "text")
        job.files.write_json("text.json", name)
        job.files.write_json("experts.json", train_experts(job, text))

    def classify(self, turns: Sequence[TurnView]) -> list[UnitScores]:
        results = self._text.classify([with_context(t, self._text.context_turns) for t in turns])
        return list(map(self._weighed, turns, results)) if self._experts else results

    def describe(self) -> list[str]:
        kept = [f"{tier}: weight {expert.weight:.2f}" for tier, expert in self._experts.items()]
        return kept or ["Prosody did not help on the development data, so it is not used."]

    def _weighed(self, turn: TurnView, result: UnitScores) -> UnitScores:
        features = features_of(turn, "acoustic" if "acoustic" in self._experts else "timing")
        if features is None:
            return result
        tier = features.tier
        if tier not in self._experts:
            return result
        expert, logits = (
            self._experts[tier],
            self._networks[tier](unit_features(features, turn.spans, tier)),
        )
        evidence = expert.evidence(logits, len(self.labels))
        return UnitScores(weighed(result.acts, expert.weight * evidence), result.dimensions)
